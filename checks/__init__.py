"""The code checks that every draft must pass."""
