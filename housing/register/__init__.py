"""Reads a 등기사항전부증명서 from ruled pages or pasted text."""
