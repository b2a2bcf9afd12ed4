"""집사부: a Korean housing counsellor whose articles and figures are checked by code.

`build_graph` and `JipsabuError` are the public Python API. Every other name, here and in the packages
installed beside this one, is internal.
"""

from typing import TYPE_CHECKING, Any

from jipsabu.shadowing import refuse_shadowed_packages

refuse_shadowed_packages()

if TYPE_CHECKING:
    from core.errors import JipsabuError
    from graph import build_graph

__all__ = ["JipsabuError", "build_graph"]
_HOMES = {"build_graph": "graph", "JipsabuError": "core.errors"}


def __getattr__(name: str) -> Any:
    # Deferred, so that `jipsabu --help` does not import LangGraph.
    if name in _HOMES:
        return getattr(__import__(_HOMES[name], fromlist=[name]), name)
    raise AttributeError(f"module 'jipsabu' has no attribute {name!r}")
