"""Settings, shared types, storage and errors. Internal."""
