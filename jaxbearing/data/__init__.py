"""Recordings: reading them, gathering them into data sets, and dividing those for testing."""
