"""Ranks a manual's entries for a question, and says whether the first one answers it.

An entry answers when it accounts for most of the question, and the question for enough of the entry's
title. Words that the manual never uses count against every entry, which is what detects a question that
it does not cover. docs/support.md has the measurements behind the numbers.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from core.wordlists import beside
from ingest.manual import terms
from ingest.manual.entries import Entry
from ingest.manual.terms import Term

_MAX_QUESTION_CHARS, _SHORTLIST = 400, 12
_KIND_WEIGHTS = {"subject": 1.0, "action": 0.6, "stray": 0.25}
_ASK_WEIGHT, _UNKNOWN_WEIGHT = 0.15, 0.75
_NEAR_CHARS = 160
_ROW_CREDIT, _PROSE_CREDIT, _SCATTERED = 0.65, 0.9, 0.6
_TITLE_SHARE = 0.35
ANSWERS, _LEAST_COVERAGE, _TIE = 0.55, 0.45, 0.0


@dataclass(frozen=True)
class Match:
    entry: Entry
    coverage: float
    """The share of the question that the entry accounts for."""
    score: float
    answers: bool = False


@dataclass(frozen=True)
class _Text:
    titles: tuple[str, ...]
    title: str
    body: str


@lru_cache(maxsize=1 << 14)
def _text(titles: tuple[str, ...], body: str) -> _Text:
    each = tuple(map(terms.normalised, titles))
    return _Text(each, " / ".join(each), terms.normalised(body))


class _Manual:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.texts = [_text(entry.titles, entry.body) for entry in entries]
        self.whole = "".join(f" {text.title} / {text.body}" for text in self.texts)
        self._holders: dict[Term, set[int]] = {}

    def holders(self, term: Term) -> set[int]:
        if term not in self._holders:
            find = term.pattern.search
            self._holders[term] = {i for i, t in enumerate(self.texts) if find(t.title) or find(t.body)}
        return self._holders[term]

    def weight(self, term: Term) -> float:
        """From 0 to 1, by kind and rarity, so that it means the same in a manual of any size."""
        if term.kind == "ask":
            return _ASK_WEIGHT
        size, count = len(self.texts) + 1, len(self.holders(term))
        rarity = math.log(1 + size / count) / math.log(1 + size) if count else _UNKNOWN_WEIGHT
        return rarity * _KIND_WEIGHTS[term.kind]

    def coverage(self, place: int, asked: Sequence[Term]) -> float:
        """A term counts in full in the title, and for less in the body, the more so far from the others."""
        text = self.texts[place]
        held = [term for term in asked if place in self.holders(term)]
        titled = [term for term in held if term.pattern.search(text.title)]
        spots = {
            term: [match.start() for match in term.pattern.finditer(text.body)]
            for term in held
            if term not in titled and term.kind != "ask"
        }
        near = max(
            (
                sum(
                    self.weight(t)
                    for t, own in spots.items()
                    if any(0 <= at - start <= _NEAR_CHARS for at in own)
                )
                for starts in spots.values()
                for start in starts[:20]
            ),
            default=0.0,
        )
        in_body = near + _SCATTERED * (sum(map(self.weight, spots)) - near)
        credit = _ROW_CREDIT if self.entries[place].is_row else _PROSE_CREDIT
        return (sum(map(self.weight, titled)) + credit * in_body) / sum(map(self.weight, asked))

    def title_share(self, place: int, question: str) -> float:
        """How much of the entry's title was asked for. It keeps 'tyre' from getting 'tyre rotation'."""
        shares = [0.0]
        for title in self.texts[place].titles:
            own = [term for term in terms.read(title, self.whole) if term.kind != "stray"]
            if whole := sum(map(self.weight, own)):
                shares.append(sum(self.weight(t) for t in own if t.pattern.search(question)) / whole)
        return max(shares)


def rank(entries: Sequence[Entry], question: str, top_k: int = 3, *, after: str = "") -> list[Match]:
    """Best first. `after` is the question before, for one that cannot be understood without it."""
    manual, question = _Manual(entries), terms.normalised(question)[:_MAX_QUESTION_CHARS]
    found = _rank(manual, question)
    if after and not (found and found[0].answers):
        joined = _rank(manual, f"{terms.normalised(after)[:_MAX_QUESTION_CHARS]} {question}")
        new = [term for term in terms.read(question, manual.whole) if term.kind in ("subject", "action")]
        # The earlier question must not carry an entry that is silent on the new one.
        if joined and new and all(entries.index(joined[0].entry) in manual.holders(term) for term in new):
            found = joined
    return found[:top_k]


def _rank(manual: _Manual, question: str) -> list[Match]:
    asked = terms.read(question, manual.whole)
    places = {place for term in asked if term.kind != "ask" for place in manual.holders(term)}
    covered = sorted(((manual.coverage(place, asked), -place) for place in places), reverse=True)
    found = []
    for coverage, place in ((coverage, -place) for coverage, place in covered[:_SHORTLIST]):
        entry = manual.entries[place]
        share = manual.title_share(place, question)
        # A heading names a section's subject at most, so its absence from the question says less.
        fit = share if entry.is_row else (share + coverage) / 2
        found.append((Match(entry, coverage, (1 - _TITLE_SHARE) * coverage + _TITLE_SHARE * fit), place))
    found.sort(key=lambda pair: -pair[0].score)
    ranked = [match for match, _ in found]
    if ranked and _answers(ranked, asked, manual.texts[found[0][1]]):
        ranked[0] = replace(ranked[0], answers=True)
    return ranked


def _answers(ranked: Sequence[Match], asked: Sequence[Term], text: _Text) -> bool:
    first, needs = ranked[0], beside(terms.__file__)["needs"]
    if any(t.kind == "ask" and t.name in needs and not re.search(needs[t.name], text.body) for t in asked):
        return False
    return first.score >= ANSWERS and first.coverage >= _LEAST_COVERAGE
