"""Runs a rule on a case. A fact that is missing is asked for only if it would change the outcome."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, TypeVar

from core.case import UNKNOWN
from housing.case.facts import declared
from housing.rules import Rules
from housing.rules.rows import Row
from korean.dates import Span

R = TypeVar("R", bound=Row)
_MOST_OPEN_FACTS = 2


@dataclass
class Outcome:
    """A name in the rule's wording, and the values for its template."""

    name: str
    values: dict[str, Any] = field(default_factory=dict)


def outcome(name: str, /, **values: Any) -> Outcome:
    return Outcome(name, values)


class _MissingError(Exception):
    pass


class Facts:
    """The case as a rule reads it. Reading a missing fact stops the rule, unless it says what to assume."""

    def __init__(self, known: Mapping[str, Any], today: date, rules: Rules) -> None:
        self._known, self.today, self.rules = known, today, rules
        self.read: list[str] = []
        self.assumed: dict[str, str] = {}

    def rule(self, kind: type[R], day: date | None = None) -> R:
        return self.rules.on(kind, day or self.today)

    def has(self, key: str) -> bool:
        if declared()[key].key not in self.read:
            self.read.append(key)
        return bool(self._known.get(key, UNKNOWN) != UNKNOWN)

    def says(self, key: str, *values: str) -> bool:
        """Whether the user has said one of these. It never asks."""
        assert declared()[key].choices.keys() >= set(values), (key, values)
        return self.has(key) and self._known[key] in values

    def choice(self, key: str, *, assume: str | None = None) -> str:
        """An assumption is said in the answer. It does not stand in for "I don't know"."""
        if not self.has(key) and assume and key not in self._known:
            self.assumed[key] = assume
            return assume
        return str(self._need(key))

    def flag(self, key: str, *, assume: bool | None = None) -> bool:
        return self.choice(key, assume=None if assume is None else "yes" if assume else "no") == "yes"

    def number(self, key: str) -> int:
        """Won, months or a count."""
        return int(self._need(key))

    def measure(self, key: str) -> float:
        """A percentage or an area."""
        return float(self._need(key))

    def text(self, key: str) -> str:
        return str(self._need(key))

    def span(self, key: str) -> Span:
        """A date that may be known only to the month or the year."""
        try:
            return Span.parse(self._need(key))
        except ValueError:
            raise _MissingError(key) from None

    def day(self, key: str) -> date:
        if exact := self.span(key).exact:
            return exact
        raise _MissingError(key)

    def day_if_known(self, key: str) -> date | None:
        try:
            return self.day(key)
        except _MissingError:
            return None

    def _need(self, key: str) -> Any:
        if not self.has(key):
            raise _MissingError(key)
        return self._known[key]


Logic = Callable[[Facts], Outcome | None]
"""None means that the rule has nothing to add to its guide in this case."""


@dataclass
class Branch:
    given: dict[str, list[str]]
    """The values of missing facts under which it holds."""
    outcome: Outcome | None
    needs: str | None = None
    """An amount or a date without which it cannot go on."""


@dataclass
class Decision:
    branches: list[Branch]
    read: list[str]
    assumed: dict[str, str]

    @property
    def settled(self) -> Outcome | None:
        return self.branches[0].outcome if len(self.branches) == 1 else None

    @property
    def needs(self) -> str | None:
        """The first fact that would change the outcome."""
        return next(iter(self.branches[0].given), self.branches[0].needs)


def decide(logic: Logic, known: Mapping[str, Any], today: date, rules: Rules) -> Decision:
    decision = Decision([], [], {})

    def explore(facts: Mapping[str, Any], depth: int) -> list[Branch]:
        case = Facts(facts, today, rules)
        try:
            return [Branch({}, logic(case))]
        except _MissingError as error:
            key = error.args[0]
        finally:
            decision.read += [key for key in case.read if key not in decision.read]
            decision.assumed |= case.assumed
        if not declared()[key].choices or depth == _MOST_OPEN_FACTS:
            return [Branch({}, None, key)]
        alike: list[tuple[list[str], list[Branch]]] = []
        for value in declared()[key].choices:
            found = explore({**facts, key: value}, depth + 1)
            same = next((values for values, branches in alike if branches == found), None)
            alike.append(([value], found)) if same is None else same.append(value)
        if len(alike) == 1:
            return alike[0][1]
        return [Branch({key: values} | b.given, b.outcome, b.needs) for values, found in alike for b in found]

    decision.branches = explore(known, 0)
    return decision
