"""Takes concrete facts about the user from their own words, by rule."""

import re
from collections.abc import Sequence
from string import Template

from core.evidence import Json
from core.reasoning import Fact
from core.wordlists import beside
from housing.money import find_money, format_won
from housing.regions import find_region

_MAX_CHARS = 1000


def may_hold_facts(text: str) -> bool:
    """Long texts are pasted documents, whose words are not the user's."""
    return len(text) <= _MAX_CHARS and bool(re.search(beside(__file__)["cue"], text))


def label_of(key: str) -> str:
    rules = beside(__file__)
    own = next((rule.get("label") for rule in rules["fact"] if rule["key"] == key), None)
    field = key.partition(".")[0]
    return str(own or rules["labels"].get(field, field))


def known_keys() -> list[str]:
    return list(dict.fromkeys(rule["key"] for rule in beside(__file__)["fact"]))


def extract(text: str) -> list[Fact]:
    rules = beside(__file__)
    found: dict[str, Fact] = {}
    if not may_hold_facts(text):
        return []
    about_another = False
    for clause in filter(None, map(str.strip, re.split(rules["clause"], text))):
        # Korean drops the subject, so another person stays the subject until the user returns to themselves.
        own = re.match(
            r"(?:저는|제|저희|나는|내|전|난|우리)\s?(?!친구|동생|부모|엄마|아빠|형|누나|언니|오빠)", clause
        )
        about_another = bool(re.search(rules["not_own"], clause)) or (about_another and not own)
        if about_another or re.search(rules["asking"], clause):
            continue
        for rule in rules["fact"]:
            if (value := _value(rule, clause.rstrip(".!~ "))) is not None:
                key = rule["key"]
                found[key] = Fact(key=key, field=key.partition(".")[0], label=label_of(key), value=value)
    return list(found.values())


def _value(rule: Json, clause: str) -> str | None:
    corrected = re.sub(beside(__file__)["correction"], "", clause)
    match = re.search(rule["pattern"], corrected) or re.search(rule["pattern"], clause)
    if match is None:
        return None
    if "withdrawn" in rule and re.search(rule["withdrawn"], clause):
        return ""
    if rule["value"] == "$won":
        tail = corrected if corrected != clause else clause[match.start() :]
        amounts = find_money(tail) or find_money(clause)
        changed = re.search("올렸|늘[렸었]|줄[였었]|낮[췄춰]|바[꿨뀌]|변경", tail)
        return format_won(amounts[-1 if changed else 0].won) if amounts else None
    if rule["value"] == "$places":
        parts = re.split(r",|이나\s|나\s|이랑\s|랑\s|또는|혹은|하고\s|[와과]\s", corrected)
        return ", ".join(dict.fromkeys(region.label for region in map(find_region, parts) if region)) or None
    return match.expand(rule["value"])


def described(facts: Sequence[Fact]) -> str:
    return ", ".join(f"{fact.label} {fact.value}" for fact in facts)


def reminder(question: str, facts: Sequence[Fact]) -> str | None:
    """A line that brings remembered facts to a question on which they bear."""
    rule = beside(__file__)["bearing"]
    if not facts or not re.search(rule["pattern"], question):
        return None
    return Template(rule["line"]).substitute(facts=described(facts[:4]))
