"""Reads a question as terms: its words, each with the wordings that a manual may have for it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from core.wordlists import beside
from korean import conjugation
from korean.morphemes import Morpheme, analyse

Kind = Literal["subject", "action", "ask", "stray"]
_WORD_END = r"(?=(?:[은는이가을를에의도만로과와랑]|에서|에선|으로|이랑|이나|에는|인데|까지|마다|입니다)?(?![가-힣]))"
_NOUNS, _VERBS = ("NNG", "NNP", "XR", "SL"), ("VV", "VA")
TROUBLE = "오류"


@dataclass(frozen=True)
class Term:
    name: str
    kind: Kind
    pattern: re.Pattern[str]
    """Finds it, in any of its wordings, in a normalised text."""
    near: re.Pattern[str] | None = None
    """Finds what a manual may file it under."""
    is_listed: bool = False
    """The word list has it, so a manual that lacks it is unlikely to say it in other words."""
    span: tuple[int, int] = (0, 0)


class _Idea(NamedTuple):
    name: str
    kind: Kind
    asked: re.Pattern[str]
    near: re.Pattern[str] | None = None


def normalised(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower()
    return " ".join(re.sub(r"[^\w%+]|_", " ", text).split())


def _compiled(pattern: str) -> re.Pattern[str]:
    pattern = pattern.replace(" ?", " ").replace(" ", " ?").replace("~", _WORD_END)
    return re.compile(re.sub(r"([가-힣]+)-(?=[|)]|$)", lambda verb: conjugation.pattern(verb[1]), pattern))


@cache
def rule(name: str) -> re.Pattern[str]:
    return re.compile(beside(__file__)[name], re.VERBOSE)


@cache
def _fillers() -> frozenset[str]:
    return frozenset(beside(__file__)["fillers"].split())


@cache
def _ideas() -> list[_Idea]:
    words = beside(__file__)
    tables: list[tuple[Kind, dict[str, str]]] = [("ask", words["asks"]), ("action", words["actions"])]
    tables += [("subject", table) for table in words["subjects"].values()]
    ideas = [
        _Idea(name, kind, _compiled(pattern if kind == "ask" else f"{name}|{pattern}"))
        for kind, table in tables
        for name, pattern in table.items()
    ]
    return ideas + [_Idea("", "stray", _compiled(said), _compiled(filed)) for said, filed in words["near"]]


@lru_cache(maxsize=4096)
def _either(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(dict.fromkeys(patterns)))


def _literal(word: str) -> str:
    if word.isascii():
        return rf"(?<![a-z]){' ?'.join(map(re.escape, word))}(?![a-z])"
    # A longer word may be spaced differently; two syllables across a space are usually chance.
    return rf"\b{word}{_WORD_END}" if len(word) == 1 else (" ?" if len(word) > 2 else "").join(word)


@lru_cache(maxsize=4096)
def _senses(text: str) -> dict[tuple[int, int], list[_Idea]]:
    """The listed ideas by the stretch of whole morphemes that says them."""
    morphemes, found = analyse(text).morphemes, dict[tuple[int, int], list[_Idea]]()
    for idea in _ideas():
        for match in idea.asked.finditer(text):
            inside = [m for m in morphemes if m.start < match.end() and m.end > match.start()]
            if not inside or (inside[0].start < match.start() and len(match[0]) < 2):
                continue
            words = [m for m in inside if m.tag[0] not in "EJ" and m.tag not in ("XSV", "VX")] or inside
            found.setdefault((words[0].start, words[-1].end), []).append(idea)
    return found


def read(text: str, manual: str) -> list[Term]:
    """The terms of a normalised text, in order. `manual` is the whole manual, normalised too."""
    morphemes, found, taken = analyse(text).morphemes, list[Term](), set[int]()
    for (start, end), senses in _senses(text).items():
        found += [Term(i.name, "ask", i.asked) for i in senses if i.kind == "ask"]
        same, near = [i for i in senses if i.name and i.kind != "ask"], [i.near for i in senses if i.near]
        if not same and not near:
            continue
        inside = [m for m in morphemes if start <= m.start and m.end <= end]
        is_noun = any(m.tag in _NOUNS and m.form not in _fillers() for m in inside)
        is_subject = any(idea.kind == "subject" for idea in same) or (is_noun and not same)
        is_verb = len(inside) > 0 and inside[0].tag in _VERBS and inside[0].end == end
        own = conjugation.pattern(inside[0].form) if is_verb else _literal(text[start:end].replace(" ", ""))
        found.append(
            Term(
                same[0].name if same else text[start:end],
                "subject" if is_subject else "action",
                _either((*(idea.asked.pattern for idea in same), own.replace("+", r"\+"))),
                _either(tuple(each.pattern for each in near)) if near else None,
                is_listed=is_subject,
                span=(start, end),
            )
        )
        taken.update(range(start, end))
    for figure in rule("quantity").finditer(text):
        taken.update(range(*figure.span()))
    found += _unlisted([m for m in morphemes if m.start not in taken], manual)
    return sorted({term.name: term for term in found}.values(), key=lambda term: term.span)


def reports_trouble(text: str) -> bool:
    return any(idea.asked.search(text) for idea in _ideas() if idea.name in (TROUBLE, "why"))


def _unlisted(morphemes: Sequence[Morpheme], manual: str) -> Iterator[Term]:
    for one, following in zip(morphemes, [*morphemes[1:], None], strict=False):
        span = (one.start, one.end)
        if one.form in _fillers() or not one.form.isalnum():
            continue
        if one.tag in _VERBS:
            yield Term(one.form, "stray", _either((conjugation.pattern(one.form),)), span=span)
        elif one.tag in _NOUNS and (len(one.form) > 1 or not one.form.isascii()):
            is_act = following is not None and following.tag in ("XSV", "XSA")
            for word in _compound(one.form, manual):
                kind: Kind = "action" if is_act or len(word) == 1 else "subject"
                yield Term(word, kind, _either((_literal(word),)), span=span)


def _compound(word: str, manual: str) -> list[str]:
    """One that the manual lacks falls apart into a word that it has, and what is left over."""
    if word not in manual and not word.isascii():
        for size in range(len(word) - 1, 1, -1):
            for known, rest in ((word[:size], word[size:]), (word[-size:], word[:-size])):
                if f" {known}" in manual:
                    return [known, rest if len(rest) > 1 else word]
    return [word]
