"""The embedded reasoner's skills. Skill `x` is the module `x` here, and answers the topics `x.*`.

One that goes by hard evidence, such as a file or a cited article, also has `sees(turn)`, a score from 0 to 1.
"""

import importlib
import importlib.util
from collections.abc import Sequence
from typing import Protocol, cast

from core.errors import SetupError
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn


class Skill(Protocol):
    def plan(self, turn: Turn) -> Plan | None:
        """The calls that answer the routed topic. None passes the question to the guides."""

    def compose(self, turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft | list[ToolCall]:
        """Write the answer from the results of the plan's calls, in order, or ask for more."""


def load(name: str) -> Skill:
    module = f"{__name__}.{name}"
    if not name.isidentifier() or importlib.util.find_spec(module) is None:
        raise SetupError(f"There is no skill named {name!r}. Correct the profile's `skills` list.")
    return cast(Skill, importlib.import_module(module))


def evidence(turn: Turn) -> dict[str, float]:
    """Scores from hard evidence, such as a file or a cited article. The profile's order breaks ties."""
    seen = {name: sees(turn) for name in turn.profile.skills if (sees := getattr(load(name), "sees", None))}
    return dict(sorted(((name, score) for name, score in seen.items() if score), key=lambda pair: -pair[1]))
