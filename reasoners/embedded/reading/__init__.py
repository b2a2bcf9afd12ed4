"""Reads the facts of a calculation out of what a person wrote, with no model."""
