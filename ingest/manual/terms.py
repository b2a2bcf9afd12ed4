"""Reads a question as terms: ideas from `terms.toml`, the manual's own words, and words that it lacks."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from core.wordlists import beside

Kind = Literal["subject", "action", "ask", "stray"]
_WORD_END = r"(?=(?:[은는이가을를에의도만로과와랑]|에서|에선|으로|이랑|에는|인데|까지|마다)?(?![가-힣]))"
_GAP = "·"


@dataclass(frozen=True)
class Term:
    name: str
    kind: Kind
    pattern: re.Pattern[str]
    """Finds it, in any of its wordings, in a normalised text."""


def normalised(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower()
    return " ".join(re.sub(r"[^\w%+]|_", " ", text).split())


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(" ", " ?").replace("~", _WORD_END))


@cache
def rule(name: str) -> re.Pattern[str]:
    return re.compile(beside(__file__)[name], re.VERBOSE)


@cache
def _ideas() -> list[Term]:
    words = beside(__file__)
    tables: list[tuple[Kind, dict[str, str]]] = [("ask", words["asks"]), ("action", words["actions"])]
    tables += [("subject", table) for table in words["subjects"].values()]
    return [
        Term(name, kind, _compiled(pattern if kind == "ask" else f"{name}|{pattern}"))
        for kind, table in tables
        for name, pattern in table.items()
    ]


@lru_cache(maxsize=4096)
def _literal(word: str, kind: Kind) -> Term:
    # A longer word may be spaced differently; two syllables across a space are usually chance.
    body = (" ?" if len(word) > 2 else "").join(map(re.escape, word))
    if word.isascii():
        body = rf"(?<![a-z]){body}(?![a-z])"
    return Term(word, kind, re.compile(body))


def read(text: str, manual: str) -> list[Term]:
    """The terms of a normalised text. `manual` is the whole manual, normalised too."""
    found, rest = list[Term](), list(text)
    for idea in _ideas():
        spans = [match.span() for match in idea.pattern.finditer(text)]
        found += [idea] if spans else []
        for start, end in spans:
            rest[start:end] = (" " if letter == " " else _GAP for letter in text[start:end])
    for word in rule("quantity").sub(lambda m: _GAP * len(m[0]), "".join(rest)).split():
        for piece in re.finditer(r"[가-힣]+|[a-z][a-z0-9]*|\d+[a-z]+", word):
            found += _words(piece[0], manual, is_tail=piece.start() > 0)
    return list(dict.fromkeys(found))


def _words(piece: str, manual: str, *, is_tail: bool) -> Iterator[Term]:
    """A compound falls apart into the longest words that the manual has."""
    if piece.isascii():
        if len(piece) > 1:
            yield _literal(piece, "subject")
        return
    if rule("filler").fullmatch(piece) or (is_tail and rule("ending").fullmatch(piece)):
        return
    ending = rule("ending").search(piece, min(2, len(piece) - 1))
    stem = piece[: ending.start()] if ending else piece
    if rule("filler").fullmatch(stem):
        return
    is_verb = bool(rule("verb").search(stem))
    while len(stem) > 1:
        size = next((n for n in range(len(stem), 1, -1) if _is_known(stem[:n], manual)), 0)
        if not size or (is_verb and size == len(stem)):
            start = next((n for n in range(2, len(stem) - 1) if _is_known(stem[n:], manual)), len(stem))
            yield _literal(stem[:start], "stray" if is_verb else "subject")
            stem = "" if is_verb else stem[start:]
            continue
        if not rule("filler").fullmatch(stem[:size]):
            yield _literal(stem[:size], "subject")
        stem = "" if rule("ending").fullmatch(stem[size:]) else stem[size:]


def _is_known(word: str, manual: str) -> bool:
    """Whether some word of the manual begins with it, or holds it if it is long."""
    return word in manual if len(word) > 2 else f" {word}" in manual
