"""Spreadsheets as offices keep them, read into typed columns."""
