"""Reads what format 1 kept before there was a case: memory in words, and each thread's own facts."""

from collections.abc import Mapping
from typing import Any

from core.case import Open, Value
from core.evidence import Json
from housing.case.facts import declared
from korean.money import parse_won

MEMORY_KEYS = {
    "budget": "budget",
    "budget.cash": "cash",
    "areas": "areas",
    "goals": "goal",
    "constraints.pet": "pet",
    "constraints.parking": "parking",
    "constraints.station": "station",
    "constraints.floor": "floor",
    "constraints.lift": "lift",
    "constraints.commute": "commute",
    "situation.homes": "owns_home",
    "situation.work": "work",
    "situation.income": "annual_income",
    "situation.lives": "lives",
}
"""A fact's key in `memory show` and `/api/memory`, where it is not its slot."""
_RENAMED_ARGS = {
    "calc_subscription": {"notice_date": "announced_date"},
    "calc_severance": {"start": "work_start"},
}
_NOTE = "note:"


def from_memory(record: Json) -> tuple[str, Value]:
    """Words that are no value of a declared fact, such as a range, stay as a note."""
    fact, words = declared().get(MEMORY_KEYS.get(record["key"], "")), record["value"]
    value: Any = None
    if fact and fact.choices:
        value = next((name for name, label in fact.choices.items() if label == words), None)
    elif fact:
        value = parse_won(words) if fact.kind == "money" else words
    if fact and value is not None:
        return fact.key, Value(value=value, on=record.get("said_on", ""))
    return _NOTE + record["key"], Value(value=words, on=record.get("said_on", ""), label=record["label"])


def memory_key(slot: str) -> str:
    return next((old for old, new in MEMORY_KEYS.items() if new == slot), slot.removeprefix(_NOTE))


def from_thread(facts: Mapping[str, Any]) -> dict[str, list[Value]]:
    found = {}
    for name, value in facts.items():
        if fact := declared().get(name.removeprefix("purchase_")):
            found[fact.slot("next" if name.startswith("purchase_") else "now")] = [
                Value(value=as_fact(value))
            ]
    return found


def as_fact(argument: Any) -> Any:
    return ("yes" if argument else "no") if isinstance(argument, bool) else argument


def opened(pending: Json | None) -> Open | None:
    """The thread's waiting work, in today's shape or in any of the earlier ones."""
    if not pending:
        return None
    if "topic" in pending:
        return Open.model_validate(pending)
    tool, args = pending.get("tool", ""), pending.get("args", {})
    if tool == "draft_letter":
        return Open(topic=f"letters.{args.get('kind', 'any')}", supposed=_facts(args))
    if tool:
        names = _RENAMED_ARGS.get(tool, {})
        supposed = _facts({names.get(name, name): value for name, value in args.items()})
        needs = names.get(pending.get("needs") or "", pending.get("needs"))
        return Open(topic=f"calculator.{tool.removeprefix('calc_')}", needs=needs, supposed=supposed)
    if pending.get("skill") == "house_check":
        return Open(topic="house_check", needs=pending.get("needs"))
    return (
        Open(topic="prices", args=pending["prices"]) if "prices" in pending else Open(topic="", args=pending)
    )


def _facts(args: Json) -> Json:
    return {key: as_fact(value) for key, value in args.items() if key in declared()}
