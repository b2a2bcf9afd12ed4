"""Tool files: arguments in, one call down, evidence out. Internal."""
