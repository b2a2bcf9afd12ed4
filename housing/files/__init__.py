"""Turns files into register and lease facts, and those into a tool result."""
