"""Tools, clients of outside services and the answer checks. Internal."""
