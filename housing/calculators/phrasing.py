"""Fills the Korean templates of `wording.toml`."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from string import Formatter
from typing import Any

from core.evidence import Json
from core.wordlists import beside
from housing.case.facts import declared
from korean.dates import Span, format_date, format_months
from korean.money import MAN, format_percent, format_won
from korean.places import find_region


class _Korean(Formatter):
    """A date and a Decimal percentage need no format; the others are named after a colon."""

    def format_field(self, value: Any, format_spec: str) -> str:
        match format_spec:
            case "won":
                return format_won(value) if value % MAN == 0 else f"{value:,}원"
            case "digits":
                return f"{value:,}원"
            case "weekday":
                return format_date(value, weekday=True)
            case "day":
                return str(Span.parse(value))
            case "months":
                return format_months(value)
            case "place":
                return region.label if (region := find_region(value)) else "미상"
            case "" if isinstance(value, date):
                return format_date(value)
            case "" if isinstance(value, Decimal):
                return format_percent(value)
        return format(value, format_spec)


def fill(template: str, values: Mapping[str, Any]) -> str:
    return _Korean().vformat(template, (), values)


def wording(name: str = ".") -> Json:
    """A calculator's own, or by default what they all share."""
    return beside(__file__, f"{name}/wording")


def describe(facts: Mapping[str, Any], own_labels: Json) -> list[str]:
    """Arguments as they are repeated to the user: `보증금 1,000만 원`."""
    labels = wording()["labels"] | own_labels
    described = []
    for field, value in facts.items():
        label = labels[field] if field in labels else _as_declared(field)
        described.append(
            label.get(str(value).lower()) if isinstance(label, dict) else fill(label, {"v": value})
        )
    return [text for text in described if text]


def _as_declared(field: str) -> str | dict[str, str]:
    fact = declared()[field]
    if fact.choices:
        return fact.choices | {"true": fact.choices.get("yes", ""), "false": fact.choices.get("no", "")}
    return f"{fact.label} {wording()['kinds'][fact.kind]}"
