"""What follows from the stated facts. It is worked out each turn and never kept."""

from contextlib import suppress
from datetime import date
from typing import Any

from core.case import UNKNOWN, Value
from korean.dates import Span
from korean.places import find_region

_DONE_ON = {
    "resident_report": "registered",
    "fixed_date": "has_fixed_date",
    "leave_date": "moved_out",
    "contract_date": "contract_signed",
}


def with_derived(known: dict[str, Value], today: date) -> dict[str, Value]:
    facts = {key: one.value for key, one in known.items() if one.value != UNKNOWN}
    found: dict[str, Any] = {}
    for day, flag in _DONE_ON.items():
        if (span := _span(facts.get(day))) and span.last < today:
            found[flag] = "yes"
    if (end := _span(facts.get("lease_end"))) and end.first > today:
        found["lease_ended"] = "no"
    elif end and end.last < today and facts.get("renewed", "first") == "first":
        found["lease_ended"] = "yes"
    if "months_left" in facts:
        found["lease_ended"] = "no"
    if facts.get("senior_claims") or "mortgage_date" in facts:
        found["has_mortgage"] = "yes"
    for base, rise in (("deposit", "deposit_rise"), ("monthly_rent", "rent_rise")):
        if base in facts and rise in facts:
            found[f"new_{base}"] = facts[base] + facts[rise]
    if facts.get("renewed") == "requested":
        found["renewal_used"] = "yes"
    if facts.get("recovered") and facts["recovered"] < facts.get("deposit", 0):
        found["deposit_returned"] = "part"
    if "address" in facts and (region := find_region(facts["address"])):
        found["region"] = region.label
    if facts.keys() & {"marriage_date", "married_months", "spouse_account_date", "spouse_account_months"}:
        found["married"] = "yes"
    if "homes_owned" in facts:
        found["owns_home"] = "yes" if facts["homes_owned"] else "no"
    return {key: Value(value=value, source="derived") for key, value in found.items()} | known


def _span(value: str | None) -> Span | None:
    with suppress(ValueError):
        return Span.parse(value) if value else None
    return None
