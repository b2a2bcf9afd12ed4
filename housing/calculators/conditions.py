"""Conditions that pass, fail or are unknown, and the facts about a person that several schemes test."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from core.evidence import Json
from housing.calculators.phrasing import wording
from housing.calculators.sheet import Sheet
from korean.dates import Span, full_months

Tests = Mapping[str, bool | None]
"""By the key of its name under `[words]`. None when a fact that it needs is unknown."""


def named(sheet: Sheet, tests: Tests, outcome: bool | None) -> str:
    return ", ".join(sheet.word(key) for key, passed in tests.items() if passed is outcome)


def listed(sheet: Sheet, tests: Tests) -> str:
    outcomes = wording()["outcome"]
    return ", ".join(f"{sheet.word(key)} {outcomes[str(passed).lower()]}" for key, passed in tests.items())


def at_most(value: float | Decimal | None, limit: float) -> bool | None:
    return None if value is None else value <= limit


def opposite(value: bool | None) -> bool | None:
    return None if value is None else not value


def months_since(text: str, today: date) -> tuple[int, int]:
    """The least and the most, for a date that may be only a month or a year."""
    span = Span.parse(text)
    return full_months(span.last, today), full_months(span.first, today)


def age_on(age: int | None, birth_date: str | None, today: date) -> int | None:
    """From a birth year alone, the age after this year's birthday."""
    return months_since(birth_date, today)[1] // 12 if age is None and birth_date else age


def yearly_income(facts: Json) -> int | None:
    if "annual_income" in facts:
        return int(facts["annual_income"])
    return 12 * (facts.get("household_income") or facts.get("monthly_wage", 0)) or None


def is_newlywed(
    stated: bool | None, months: int | None, wedding: str | None, today: date, limit_months: int
) -> bool | None:
    if months is not None:
        return months <= limit_months
    if wedding:
        least, most = months_since(wedding, today)
        if most < limit_months or least >= limit_months:
            return most < limit_months
    return stated
