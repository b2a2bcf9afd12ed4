"""The parts of the `counsel` and `law_lookup` skills."""
