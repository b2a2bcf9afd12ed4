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
_WORD_END = (
    r"(?=(?:[은는이가을를에의도만로과와랑]|에서|에선|으로|이랑|이나|에는|인데|까지|마다|입니다)?(?![가-힣]))"
)
_NOUNS, _VERBS = ("NNG", "NNP", "XR", "SL"), ("VV", "VA")
_AUXILIARY = ("XSV", "XSA", "VX", "VCP")
_VERB = re.compile(r"([가-힣]*)(?:([가-힣])|\[([가-힣]+)\])-(?=[|()]|$)")
_FIELD_SIGNS = 3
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
    return re.compile(_VERB.sub(_conjugated, pattern))


def _conjugated(verb: re.Match[str]) -> str:
    """`나[가오]-` is two verbs."""
    return f"(?:{'|'.join(conjugation.pattern(verb[1] + last) for last in verb[2] or verb[3])})"


@cache
def rule(name: str) -> re.Pattern[str]:
    return re.compile(beside(__file__)[name], re.VERBOSE)


@cache
def _fillers() -> frozenset[str]:
    return frozenset(beside(__file__)["fillers"].split())


@cache
def _ideas(fields: tuple[str, ...] = ()) -> list[_Idea]:
    words = beside(__file__)
    tables: list[tuple[Kind, dict[str, str]]] = [("ask", words["asks"]), ("action", words["actions"])]
    tables += [("stray", words["light"])]
    tables += [
        ("subject", t)
        for name, t in words["subjects"].items()
        if name in fields or name not in words["fields"]
    ]
    ideas = [
        _Idea(name, kind, _compiled(pattern if kind == "ask" else f"{name}|{pattern}"))
        for kind, table in tables
        for name, pattern in table.items()
    ]
    return ideas + [_Idea("", "stray", _compiled(said), _compiled(filed)) for said, filed in words["near"]]


@lru_cache(maxsize=8)
def _fields(manual: str) -> tuple[str, ...]:
    signs = beside(__file__)["fields"]
    return tuple(
        name for name in signs if sum(word in manual for word in signs[name].split()) >= _FIELD_SIGNS
    )


@lru_cache(maxsize=4096)
def either(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(dict.fromkeys(patterns)))


def _literal(word: str) -> str:
    if word.isascii():
        return rf"(?<![a-z]){' ?'.join(map(re.escape, word))}(?![a-z])"
    # A longer word may be spaced differently; two syllables across a space are usually chance.
    return rf"\b{word}{_WORD_END}" if len(word) == 1 else (" ?" if len(word) > 2 else "").join(word)


@lru_cache(maxsize=4096)
def _senses(text: str, fields: tuple[str, ...]) -> dict[tuple[Morpheme, ...], list[_Idea]]:
    """The listed ideas, by the morphemes that say them."""
    morphemes, found = analyse(text).morphemes, dict[tuple[Morpheme, ...], list[_Idea]]()
    for idea in _ideas(fields):
        for match in idea.asked.finditer(text):
            start, end = match.start(), match.start() + len(match[0].rstrip())
            inside = [m for m in morphemes if m.start < end and m.end > start]
            words = tuple(m for m in inside if m.tag[0] not in "EJ" and m.tag not in _AUXILIARY)
            if not words or (idea.kind != "ask" and words[0].start != start and words[-1].end != end):
                continue
            is_cut = words[0].start < start or (words[-1].tag in _NOUNS and words[-1].end > end)
            if not is_cut or idea.kind == "ask":
                found.setdefault(words, []).append(idea)
            elif len(words) == 1 and end - start > 1 and words[0].tag in _NOUNS:
                # 외국인 has to do with 외국, and is not the same.
                found.setdefault(words, []).append(_Idea("", "stray", idea.asked, idea.near or idea.asked))
    return found


@lru_cache(maxsize=512)
def read(text: str, manual: str) -> list[Term]:
    """The terms of a normalised text, in order. `manual` is the whole manual, normalised too."""
    found, taken = list[Term](), set[int]()
    for words, senses in _senses(text, _fields(manual)).items():
        found += [Term(idea.name, "ask", idea.asked) for idea in senses if idea.kind == "ask"]
        if senses := [idea for idea in senses if idea.kind != "ask"]:
            found.append(_listed(text, words, senses))
            # A phrase that only hints at a subject leaves its nouns to speak for themselves.
            is_spent = len(words) == 1 or any(idea.name for idea in senses)
            taken.update(word.start for word in words if is_spent or word.tag not in _NOUNS)
    for figure in rule("quantity").finditer(text):
        taken.update(range(*figure.span()))
    found += _unlisted([m for m in analyse(text).morphemes if m.start not in taken], manual)
    return sorted({term.name: term for term in found}.values(), key=lambda term: term.span)


def _listed(text: str, words: Sequence[Morpheme], senses: Sequence[_Idea]) -> Term:
    span = (words[0].start, max(word.end for word in words))
    same, said = [idea for idea in senses if idea.name], text[slice(*span)]
    is_noun = all(word.tag in (*_NOUNS, "XSN") and word.form not in _fillers() for word in words)
    is_subject = any(idea.kind == "subject" for idea in same) or (is_noun and not same)
    is_light = bool(same) and all(idea.kind == "stray" for idea in same)
    is_verb = len(words) == 1 and words[0].tag in _VERBS
    own = conjugation.pattern(words[0].form) if is_verb else _literal(re.sub(r"\W", "", said) or "_")
    near = tuple(idea.near.pattern for idea in senses if idea.near)
    return Term(
        same[0].name if same else said,
        "subject" if is_subject else "stray" if is_light else "action",
        either((*(idea.asked.pattern for idea in same), own)),
        either(near) if near else None,
        is_listed=is_subject and is_noun,
        span=span,
    )


@lru_cache(maxsize=4096)
def reports_trouble(text: str) -> bool:
    return any(idea.asked.search(text) for idea in _ideas() if idea.name in (TROUBLE, "why"))


def _unlisted(morphemes: Sequence[Morpheme], manual: str) -> Iterator[Term]:
    for one, following in zip(morphemes, [*morphemes[1:], None], strict=False):
        span = (one.start, one.end)
        if one.form in _fillers() or not one.form.isalnum():
            continue
        if one.tag in _VERBS:
            yield Term(one.form, "stray", either((conjugation.pattern(one.form),)), span=span)
        elif one.tag in _NOUNS and (len(one.form) > 1 or not one.form.isascii()):
            is_act = following is not None and following.tag in ("XSV", "XSA")
            for word in _compound(one.form, manual):
                kind: Kind = "action" if is_act or len(word) == 1 else "subject"
                # 맛 may end a longer word, as in 물맛.
                near = either((rf"\B{word}{_WORD_END}",)) if len(word) == 1 else None
                yield Term(word, kind, either((_literal(word),)), near, span=span)


def _compound(word: str, manual: str) -> list[str]:
    """One that the manual lacks falls apart into a word that it has, and what is left over."""
    if word not in manual and not word.isascii():
        for size in range(len(word) - 1, 1, -1):
            for known, rest in ((word[:size], word[size:]), (word[-size:], word[:-size])):
                if f" {known}" in manual:
                    return [known, rest if len(rest) > 1 else word]
    return [word]
