"""The project's folders install as top-level packages, so a user's own `tools.py` can hide one."""

import importlib.util
import sys
from pathlib import Path

_PACKAGES = (
    *("graph", "nodes", "reasoners", "tools", "services", "housing", "analytics", "checks"),
    *("ingest", "prompts", "korean", "core"),
)


def refuse_shadowed_packages() -> None:
    root = Path(__file__).resolve().parent.parent
    for name in _PACKAGES:
        if name in sys.modules:
            origin = getattr(sys.modules[name], "__file__", None)
        else:
            origin = getattr(importlib.util.find_spec(name), "origin", None)
        if origin and Path(origin).resolve().parent != root / name:
            raise ImportError(f"{origin} hides jipsabu's own `{name}` package. Rename it or move it away.")
