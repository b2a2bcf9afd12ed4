"""Takes concrete facts about the user from their own words, by rule."""

import re
from collections.abc import Iterator, Sequence
from string import Template

from core.evidence import Json
from core.reasoning import Fact
from core.wordlists import beside
from korean.money import MAN, find_money, format_won
from korean.places import find_region

_MAX_CHARS = 1000


def may_hold_facts(text: str) -> bool:
    """Long texts are pasted documents, whose words are not the user's."""
    return len(text) <= _MAX_CHARS and bool(_has("cue", text) or _has("forget", text) or extract(text))


def label_of(key: str) -> str:
    rules = beside(__file__)
    own = next((rule.get("label") for rule in rules["fact"] if rule["key"] == key), None)
    field = key.partition(".")[0]
    return str(own or rules["labels"].get(field, field))


def known_keys() -> list[str]:
    return list(dict.fromkeys(rule["key"] for rule in beside(__file__)["fact"]))


def extract(text: str, known: Sequence[Fact] = ()) -> list[Fact]:
    """What the text states or changes. A fact with an empty value is withdrawn."""
    values = {fact.key: fact.value for fact in known}
    keys: list[str] = []
    for clause, is_own in _clauses(text):
        for rule in beside(__file__)["fact"] if is_own else ():
            if (value := _updated(rule, clause, values.get(rule["key"], ""))) is not None:
                values[rule["key"]] = value
                keys.append(rule["key"])
    return [
        Fact(key=key, field=key.partition(".")[0], label=label_of(key), value=values[key])
        for key in dict.fromkeys(keys)
    ]


def only_tells(text: str) -> bool:
    """Whether a message has facts and no matter beside them, as `신혼부부인데 전세대출` has."""
    return bool(extract(text)) and all(
        is_own and (extract(clause) or _has("aside", clause)) for clause, is_own in _clauses(text)
    )


def _has(rule: str, text: str) -> bool:
    return bool(re.search(beside(__file__)[rule], text))


def _clauses(text: str) -> Iterator[tuple[str, bool]]:
    """Each clause, and whether it is a statement about the user."""
    rules = beside(__file__)
    about_another = False
    parts = re.split(rules["clause"], text) if len(text) <= _MAX_CHARS else []
    for clause in filter(None, map(str.strip, parts)):
        # Korean drops the subject, so another person stays the subject until the user returns to themselves.
        about_another = _has("not_own", clause) or (about_another and not re.match(rules["own"], clause))
        yield clause.rstrip(".!~ "), not (about_another or _has("asking", clause))


def _updated(rule: Json, clause: str, old: str) -> str | None:
    """The fact's value after a clause, or None if the clause does not speak of it."""
    if _has("forget", clause):
        return "" if "name" in rule and re.search(rule["name"], clause) else None
    corrected = re.sub(beside(__file__)["correction"], "", clause)
    match = re.search(rule["pattern"], corrected) or re.search(rule["pattern"], clause)
    if match is None or ("unless" in rule and re.search(rule["unless"], clause)):
        return None
    if rule["value"] == "$won":
        named = _amounts(corrected if corrected != clause else clause[match.start() :]) or _amounts(clause)
    elif rule["value"] == "$places":
        named = _places(corrected)
    else:
        named = [match.expand(rule["value"])]
    if not named:
        return None
    kept = old.split(", ") if old else []
    if "withdrawn" in rule and re.search(rule["withdrawn"], clause):
        return ""
    if _has("denied", corrected) and not rule.get("is_a_dislike"):
        return ", ".join(value for value in kept if value not in named)
    adds = rule["value"] == "$places" and _has("addition", clause)
    return ", ".join(dict.fromkeys([*kept, *named] if adds else named))


def _amounts(text: str) -> list[str]:
    rules = beside(__file__)
    # People leave out 만 원: 연봉 4500.
    amounts = find_money(re.sub(rules["bare_amount"], r"\g<0>만", text))
    if not amounts:
        return []
    first, last = format_won(amounts[0].won), format_won(amounts[-1].won)
    if re.search(rules["changed"], text):
        return [last]
    if len(amounts) == 2 and re.search(rules["with_rent"], text):
        return [f"보증금 {first}에 월세 {last}"]
    if len(amounts) == 2 and amounts[0].won < amounts[1].won and re.search(rules["range"], text):
        return [f"{first}~{last}"]
    return [f"월 {first}" if re.search(rules["monthly"], text) and amounts[0].won < 1000 * MAN else first]


def _places(text: str) -> list[str]:
    rules = beside(__file__)
    parts = re.split(rules["between_places"], re.sub(rules["not_a_place"], "", text))
    return [region.label for region in map(find_region, parts) if region]


def described(facts: Sequence[Fact]) -> str:
    return ", ".join(f"{fact.label} {fact.value}" for fact in facts)


def reminder(question: str, facts: Sequence[Fact]) -> str | None:
    """A line that brings remembered facts to a question on which they bear."""
    rule = beside(__file__)["bearing"]
    restated = {fact.key for fact in extract(question)}
    facts = [fact for fact in facts if fact.key not in restated]
    if not facts or not re.search(rule["pattern"], question):
        return None
    return Template(rule["line"]).substitute(facts=described(facts[:4]))
