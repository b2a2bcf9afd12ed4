"""Measurements that are too long or too noisy for the tests. `python -m bench` runs them."""

from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
