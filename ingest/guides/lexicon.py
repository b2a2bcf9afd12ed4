"""Reads a text through `lexicon.toml`: 복비 is 중개보수, and 안 돌려줘요 is 미반환."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, product
from pathlib import Path

from core.wordlists import shipped

PATH = Path(__file__).with_suffix(".toml")
_CHOICE = re.compile(r"\(([^()]*)\)")
_GOING = re.compile(r"가게(?=\s?(?:[됐돼되된될됨]|생겼|해\s?[주줘준달]))|(?<=이사 )가게")
"""이사 가게 됐어요 is about no shop."""
_NOT_A_LETTER = re.compile(r"[^가-힣a-z0-9%+]")


def expand(phrases: str) -> Iterator[str]:
    """Every spelling of a space-separated list of phrases with `(a|b|)` choices."""
    for phrase in phrases.split():
        yield from map("".join, product(*(part.split("|") for part in _CHOICE.split(phrase))))


def letters(text: str) -> str:
    """Without spaces and marks, since people type them anywhere or not at all."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text).lower())


@cache
def _by_opening() -> dict[str, list[tuple[str, str, bool]]]:
    table: dict[str, list[tuple[str, str, bool]]] = {}
    for group in shipped(PATH).values():
        for term, phrases in group.items():
            for written in (term.replace(" ", ""), *expand(phrases)):
                phrase = written.removeprefix("^")
                table.setdefault(phrase[:2], []).append((phrase, term, phrase != written))
    return table


def terms(text: str) -> list[str]:
    """The legal terms that a text speaks of, in order and once each."""
    return list(_terms(text))


@lru_cache(maxsize=1 << 12)
def _terms(text: str) -> tuple[str, ...]:
    words = [letters(word) for word in _GOING.sub("가", text).split()]
    table, text, openings = _by_opening(), "".join(words), {0, *accumulate(map(len, words))}
    found = (
        term
        for start in range(len(text))
        for phrase, term, opens_a_word in table.get(text[start : start + 2], ())
        if text.startswith(phrase, start) and (start in openings or not opens_a_word)
    )
    return tuple(dict.fromkeys(found))
