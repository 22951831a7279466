"""Transforms of vibration signals: pure JAX functions of arrays."""
