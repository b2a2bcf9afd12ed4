"""One fact's value from a form field or an argument, which holds that value and nothing else."""

from contextlib import suppress
from datetime import date
from typing import Any

from core.case import UNKNOWN
from core.errors import InputError
from core.privacy import mask
from core.wordlists import beside
from housing.case.facts import Declared
from korean import spoken_dates
from korean.dates import Span
from korean.mentions import Mention, find_mentions
from korean.places import find_regions
from korean.quantities import normalise

Given = str | bool | int | float
_MAX_CHARS = 200
# Without a unit, 70000 may be won or 만 원, and 7.5 may be 만 원 or 억.
_UNCLEAR_AMOUNTS = range(10_000, 100_000)


def value_of(fact: Declared, given: Given, today: date) -> Any:
    """Text is read as it is in a message. A number is already in the fact's unit, such as won or months."""
    words = beside(__file__)
    text = " ".join(str(given).split())
    if text in words["unknown"]:
        return UNKNOWN
    if len(text) > _MAX_CHARS:
        raise InputError(words["too_long"].format(most=_MAX_CHARS))
    if fact.choices:
        return _choice(fact, ("yes" if given else "no") if isinstance(given, bool) else text)
    most = words["most"].get(fact.kind)
    value: Any = None
    if isinstance(given, str):
        value = _read(fact, text, today) if text and text.isprintable() else None
    elif most and not isinstance(given, bool) and 0 <= given <= most:
        value = float(given) if fact.kind in ("percent", "area") else None if given % 1 else int(given)
    if value is None or (most and value > most):
        raise InputError(words["unread"].format(label=fact.label, how=words["how"][fact.kind]))
    return value


def _choice(fact: Declared, text: str) -> str:
    for name, label in fact.choices.items():
        if text in (name, label):
            return name
    listed = ", ".join(f"'{label}'" for label in fact.choices.values())
    raise InputError(beside(__file__)["not_a_choice"].format(label=fact.label, choices=listed))


def _read(fact: Declared, text: str, today: date) -> Any:
    if fact.kind in ("name", "address"):
        if mask(text) != text:
            raise InputError(beside(__file__)["private"])
        return text
    if fact.kind == "place":
        places = list(dict.fromkeys(found.region.label for found in find_regions(text)))
        return ", ".join(places) if len(places) == 1 or (places and fact.key == "areas") else None
    if fact.kind == "date":
        return _date(fact, text, today)
    return _only_value(fact, normalise(text), today)


def _only_value(fact: Declared, text: str, today: date) -> Any:
    match find_mentions(text, today):
        case [mention] if fact.takes(mention) and _is_all(mention, text):
            if (fact.kind, mention.kind) == ("money", "number") and int(mention.value) in _UNCLEAR_AMOUNTS:
                return None
            if mention.kind == "number" and mention.value % 1 and fact.kind not in ("percent", "area"):
                return None
            return fact.value_of(mention, text[mention.start : mention.end], today)
    return None


def _is_all(mention: Mention, text: str) -> bool:
    beside_it = f"{text[: mention.start]} {text[mention.end :]}".split()
    return set(beside_it) <= set(beside(__file__)["fillers"])


def _date(fact: Declared, text: str, today: date) -> str | None:
    with suppress(ValueError):
        Span.parse(text)
        return "-".join(part.zfill(2) for part in text.split("-"))
    written = spoken_dates.terse(text, today) or _only_value(fact, normalise(text), today)
    day = written and spoken_dates.complete(written, today, tense=fact.tense)
    if not day:
        return None
    try:
        Span.parse(day)
    except ValueError as error:
        raise InputError(f"{error}. {beside(__file__)['how']['date']}") from None
    return str(day)
