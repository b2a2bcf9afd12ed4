"""Verdicts: what the law means for this person. A subject is a module of functions and its wording.

A table `[name]` in `<subject>.toml` belongs to the function `name` in `<subject>.py`.
"""

import importlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from core.case import Home
from core.evidence import Json
from core.wordlists import shipped
from housing.verdicts.engine import Logic


@dataclass(frozen=True)
class Rule:
    subject: str
    name: str
    guides: list[str]
    """The topics that it decides."""
    outcomes: Json
    home: Home | None = None
    """The home that the topic is always about."""

    @property
    def logic(self) -> Logic:
        found: Logic = getattr(importlib.import_module(f"{__name__}.{self.subject}"), self.name)
        return found


@cache
def all_rules() -> list[Rule]:
    files = (path for path in sorted(Path(__file__).parent.glob("*.toml")) if path.stem != "applying")
    return [
        Rule(
            path.stem,
            name,
            **table | {"outcomes": shipped(path).get("shared", {}) | table.get("outcomes", {})},
        )
        for path in files
        for name, table in shipped(path).items()
        if name != "shared"
    ]


@cache
def for_guide(guide_id: str) -> Rule | None:
    return next((rule for rule in all_rules() if guide_id in rule.guides), None)
