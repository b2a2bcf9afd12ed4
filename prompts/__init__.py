"""Prompt files and profiles. Internal."""
