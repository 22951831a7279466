"""Scoring methods over splits, and checking what the scores mean."""
