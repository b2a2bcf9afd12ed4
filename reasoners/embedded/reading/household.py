"""Counts that people give in words: dependants, homes and age."""

import re

from reasoners.embedded.reading.quantities import NATIVE_NUMBERS
from reasoners.embedded.reading.vocabulary import pattern, words

_COUNT = rf"(\d\d?(?!\d)|{'|'.join(sorted(NATIVE_NUMBERS, key=len, reverse=True))})"


def _pattern(name: str) -> re.Pattern[str]:
    return pattern(words("household")[name].replace("#", _COUNT))


def _find(name: str, text: str) -> list[re.Match[str]]:
    return list(_pattern(name).finditer(text))


def _count(match: re.Match[str]) -> int | None:
    word = next((group for group in match.groups() if group), None)
    return None if word is None else NATIVE_NUMBERS.get(word) or int(word)


def bare_count(text: str) -> int | None:
    """The reply to "how many?"."""
    found = _find("bare_count", text)
    return _count(found[0]) if found else None


def people(text: str) -> int | None:
    """The one head count in a correction: 둘째가 태어나서 3명이에요."""
    found = _find("people", text)
    if len(found) != 1 or _find("not_the_total", text):
        return None
    return max(0, (_count(found[0]) or 0) - bool(_find("with_self", text)))


def dependants_in_doubt(text: str) -> bool:
    """Relatives were counted one by one, and something is said that the count cannot have weighed."""
    if _find("dependants", text) or _find("no_dependants", text) or (counted := dependants(text)) is None:
        return False
    return bool(_find("may_not_count", text)) or any(
        (_count(match) or 0) - 1 > counted for match in _find("people", text)
    )


def homes_in_doubt(text: str) -> bool:
    """Homes are counted more than once, or some are gone or someone else's."""
    text = _pattern("not_mine").sub(" ", text)
    if _find("homes_after", text):
        return False
    owned = _find("homes_owned", text)
    counts = _find("homes_counted", text)
    return len(counts) > 1 or bool((owned or counts) and _find("homes_may_not_count", text))


def age(text: str) -> int | None:
    ages = [years for match in _find("age", text) if (years := _count(match) or 0) >= 19]
    return ages[0] if len(set(ages)) == 1 else None


def dependants(text: str) -> int | None:
    """None when the message does not settle it, as with parents who may not have lived in for three years."""
    if stated := _find("dependants", text):
        return max(0, (_count(stated[-1]) or 0) - bool(_find("with_self", text)))
    if _find("no_dependants", text):
        return 0
    parents = [] if _find("lives_apart", text) else _find("parents", text)
    if (parents and not _find("parents_count", text)) or _find("doubtful", text):
        return None
    if (size := _find("household_size", text)) and (people := _count(size[0])):
        return people - 1
    kinds = {match[0][0]: _count(match) for match in _find("children", text)}
    by_sex = [kinds[initial] or 1 for initial in kinds if initial in "딸"] + [
        _count(match) or 1 for match in _find("sons", text)[:1]
    ]
    counted = [count for initial, count in kinds.items() if count and initial != "딸"]
    if _find("twins", text):
        counted = counted or [2]
    if kinds and not counted and not by_sex:
        return None
    children = counted[0] if counted else sum(by_sex)
    spouse = bool(_find("spouse", text))
    if not (children or parents or _find("alone", text) or (spouse and _find("childless", text))):
        return None
    if children and not spouse and not _find("no_spouse", text):
        return None
    elders = max((2 if match[0].startswith(("부모", "양친")) else 1 for match in parents), default=0)
    return spouse + children + max(elders, min(2, len({match[0][0] for match in parents})))


def homes_after(text: str) -> int | None:
    """How many homes the household will own with the new one."""
    text = _pattern("not_mine").sub(" ", text)
    if found := _find("homes_after", text):
        return _count(found[-1]) or None
    if found := _find("homes_owned", text):
        return (1 if (owned := _count(found[0])) is None else owned) + 1
    if found := _find("homes_stated", text):
        return _count(found[-1]) or 1
    return 2 if _find("one_more", text) else None
