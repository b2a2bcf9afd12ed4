"""The news providers."""
