"""The reasoner that asks an OpenAI-compatible endpoint."""
