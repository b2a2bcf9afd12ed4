"""Fills the Korean templates in `wording/`."""

import tomllib
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from core.evidence import Json
from housing.money import MAN, format_percent, format_won
from housing.periods import Span, format_date, format_months
from housing.regions import find_region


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


@cache
def wording(name: str) -> Json:
    return tomllib.loads((Path(__file__).parent / "wording" / f"{name}.toml").read_text("utf-8"))


def describe(facts: Mapping[str, Any], own_labels: Json) -> list[str]:
    """Arguments as they are repeated to the user: `보증금 1,000만 원`."""
    labels = wording("common")["labels"] | own_labels
    described = []
    for field, value in facts.items():
        label = labels[field]
        described.append(
            label.get(str(value).lower()) if isinstance(label, dict) else fill(label, {"v": value})
        )
    return [text for text in described if text]
