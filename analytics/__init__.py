"""The analyst's databases: registering, describing and querying them, read-only."""
