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
_GAP, _PARTICLES = "·", "은는이가을를에의도만로요랑"
TROUBLE = "오류"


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
    left = rule("quantity").sub(lambda match: _GAP * len(match[0]), "".join(rest))
    for piece in re.finditer(r"[가-힣]+|[a-z][a-z0-9]*|\d+[a-z]+", left):
        start = piece.start()
        is_tail = start > 0 and left[start - 1] != " "
        if is_tail and rule("suffix").fullmatch(rule("ending").sub("", piece[0]) or piece[0]):
            found.append(_literal(text[max(0, start - 2) : start + 1].strip(), "subject"))
        else:
            found += _words(piece[0], manual, is_tail=is_tail)
    return list(dict.fromkeys(found))


def reports_trouble(text: str) -> bool:
    return any(idea.pattern.search(text) for idea in _ideas() if idea.name in (TROUBLE, "why"))


def _words(piece: str, manual: str, *, is_tail: bool) -> Iterator[Term]:
    """`is_tail` when the piece is what is left of a word after an idea or a figure."""
    if piece.isascii():
        yield from [_literal(piece, "subject")] if len(piece) > 1 else []
        return
    if rule("filler").fullmatch(piece) or (is_tail and rule("ending").fullmatch(piece)):
        return
    ending = rule("ending").search(piece, min(2, len(piece) - 1))
    if ending and len(piece) == 2 and ending[0] not in _PARTICLES:
        ending = None
    stem = piece[: ending.start()] if ending else piece
    if len(stem) < 2 or rule("filler").fullmatch(stem):
        return
    if is_tail and rule("ending").fullmatch(piece[1:]) and not _is_known(stem, manual):
        return
    if _is_noun(stem, manual):
        yield _literal(stem, "subject")
    elif not rule("verb").search(piece if ending and ending[0] == "요" else stem):
        yield from _compound(stem, manual)
    elif len(stem) > 3 and (size := _known_start(stem[:-2], manual)) and _is_noun(stem[:size], manual):
        yield _literal(stem[:size], "subject")  # A noun with its verb typed onto it.
    elif not is_tail:
        yield _literal(stem[:2], "stray")


def _compound(stem: str, manual: str) -> Iterator[Term]:
    """It falls apart into the longest words that the manual has, and what is left over."""
    whole = stem
    if rule("suffix").fullmatch(stem[2:]):
        yield _literal(stem, "subject")  # 번호판 is no kind of 번호.
        return
    while len(stem) > 1:
        size = _known_start(stem, manual)
        size = size or next((n for n in range(2, len(stem) - 1) if _is_known(stem[n:], manual)), len(stem))
        if not rule("filler").fullmatch(stem[:size]):
            yield _literal(stem[:size], "subject")
        stem = "" if rule("ending").fullmatch(stem[size:]) else stem[size:]
    if stem:
        yield _literal(whole, "action")  # One more syllable can make another word.


def _known_start(word: str, manual: str) -> int:
    return next((size for size in range(len(word), 1, -1) if _is_known(word[:size], manual)), 0)


def _is_known(word: str, manual: str) -> bool:
    """Whether some word of the manual begins with it, or holds it if it is long."""
    return word in manual if len(word) > 2 else f" {word}" in manual


def _is_noun(word: str, manual: str) -> bool:
    after = [*"을를이가의에", *([""] if len(word) > 3 else [])]
    return word in manual and any(f"{word}{particle} " in manual for particle in after)
