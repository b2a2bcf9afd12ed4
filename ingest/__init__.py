"""Readers, chunking and indexes. Internal."""
