"""The state machine. Only `build_graph` is public."""

from graph.builder import build_graph

__all__ = ["build_graph"]
