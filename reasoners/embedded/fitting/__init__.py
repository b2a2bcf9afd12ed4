"""Refits every learned part of the embedded reasoner: `python -m reasoners.embedded.fitting`."""
