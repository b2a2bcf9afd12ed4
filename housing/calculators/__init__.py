"""One folder per calculator: `calc_<folder>` in its `__init__.py`, and its `wording.toml`."""

import importlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from core.wordlists import shipped

if TYPE_CHECKING:
    from housing.calculators.sheet import Calculator


@cache
def names(*, family_only: bool = False) -> tuple[str, ...]:
    """In the order in which they are listed. A profile's `calc_*` takes the family."""
    found = {path.parent.name: shipped(path) for path in Path(__file__).parent.glob("*/wording.toml")}
    wanted = (name for name, words in found.items() if words.get("in_family", True) or not family_only)
    return tuple(sorted(wanted, key=lambda name: (found[name].get("order", 1000), name)))


def load(name: str) -> "Calculator":
    found: Calculator = getattr(importlib.import_module(f"{__name__}.{name}"), f"calc_{name}")
    return found
