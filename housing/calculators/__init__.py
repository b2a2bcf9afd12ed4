"""One folder per calculator: `calc_<folder>` in its `__init__.py`, its `wording.toml` and its `examples.txt`.

An argument takes the case's fact of the same name. `[topic.facts]` renames one, and a function `from_case`
may override any.
"""

import importlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from core.evidence import Json
from core.wordlists import beside, shipped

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


def topic(name: str) -> Json:
    """`guides` whose question it answers in figures, the `anchors` of which it needs one, and its `home`."""
    found: Json = beside(__file__, f"{name}/wording").get("topic", {})
    return found


def fact_names(name: str) -> dict[str, str]:
    return dict(topic(name).get("facts", {}))


def arguments(name: str, facts: Json) -> Json:
    names, fields = fact_names(name), load(name).args.model_fields
    found = {field: facts.get(names.get(field, field)) for field in fields}
    found = {
        key: {"yes": True, "no": False}.get(v, v) if isinstance(v, str) else v for key, v in found.items()
    }
    if own := getattr(importlib.import_module(f"{__name__}.{name}"), "from_case", None):
        found |= own(facts)
    return {key: value for key, value in found.items() if value is not None}


def uses(name: str) -> set[str]:
    """The facts that it takes."""
    names = fact_names(name)
    return {names.get(field, field) for field in load(name).args.model_fields} | {
        *topic(name).get("also", ())
    }
