"""The model reasoner and the embedded reasoner. Internal."""
