"""Reported deals (실거래가): reading them, and choosing those that compare with a home."""
