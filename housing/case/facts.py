"""The facts that a case can hold, as `facts.toml` declares them, and their values in words."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from core.case import UNKNOWN, Home
from core.wordlists import beside
from korean import spoken_dates
from korean.dates import Span, format_months
from korean.mentions import Mention
from korean.money import format_percent, format_won
from korean.quantities import as_won

HOMES: dict[Home, str] = {"now": "지금 집", "next": "알아보는 집"}
_FROM_A_NUMBER = ("money", "percent", "area", "count", "age", "date")


@dataclass(frozen=True)
class Declared:
    key: str
    kind: str
    label: str
    ask: str
    about: str
    scope: str = "home"
    choices: dict[str, str] = field(default_factory=dict)
    tense: spoken_dates.Tense = None
    adds: bool = False
    """Several in one message are added up."""
    earliest: bool = False
    event: bool = False
    field: str = "situation"

    def slot(self, home: Home) -> str:
        return f"{home}.{self.key}" if self.scope == "home" else self.key

    def takes(self, mention: Mention) -> bool:
        if mention.kind == "number":
            return self.kind in _FROM_A_NUMBER
        return mention.kind == self.kind or (mention.kind, self.key) == ("count", "arrears_months")

    def value_of(self, mention: Mention, words: str, today: date) -> Any:
        """A date stays as it was written, for the reader to complete."""
        number = mention.value
        if not isinstance(number, Decimal):
            return number
        match self.kind:
            case "money":
                return as_won(number)
            case "date":
                return spoken_dates.terse(words, today)
            case "count" | "age":
                return int(number)
        return float(number)

    def show(self, value: Any) -> str:
        if value == UNKNOWN:
            return "모름"
        if self.choices or isinstance(value, str):
            return _day(value) if self.kind == "date" else self.choices.get(value, str(value))
        match self.kind:
            case "money":
                return format_won(value)
            case "percent":
                return format_percent(Decimal(str(value)))
            case "months":
                return f"{value}개월" if self.key == "arrears_months" else format_months(value)
        return f"{value:g}" + {"area": "㎡", "age": "세"}.get(self.kind, "")

    def phrase(self, value: Any) -> str:
        """As it is repeated to the user: `보증금 1,000만 원`, `확정일자 받음`."""
        return self.choices.get(value) or f"{self.label} {self.show(value)}"


def _day(value: str) -> str:
    try:
        return str(Span.parse(value))
    except ValueError:
        return value


@cache
def declared() -> dict[str, Declared]:
    return {key: Declared(key, **entry) for key, entry in beside(__file__).items()}


def of_slot(slot: str) -> Declared | None:
    home, _, key = slot.rpartition(".")
    fact = declared().get(key)
    return fact if fact and (home in HOMES if fact.scope == "home" else not home) else None
