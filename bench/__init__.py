"""Measurements that are too long or too noisy for the tests. `python -m bench` runs them."""
