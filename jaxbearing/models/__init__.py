"""Flax modules, and the fast layers they share."""
