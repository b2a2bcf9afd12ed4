"""Turns a Korean question into SQL with no model: every word is placed, or it asks."""
