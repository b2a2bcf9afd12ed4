"""Reads a lease and judges its 특약."""
