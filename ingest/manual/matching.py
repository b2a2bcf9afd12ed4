"""Ranks a manual's entries for a question, and says whether the first one answers it.

The entries compete with each other and with "none of them" in a small logit model, so both a weak match
and a toss-up between several entries leave it unanswered. `python -m bench.support --fit` gives its weights.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from core.wordlists import beside
from ingest.manual import terms
from ingest.manual.entries import Entry
from ingest.manual.features import Manual

MAX_QUESTION_CHARS = 400
_SAME_TEXT, _FEW_WORDS = 0.6, 12
_A_WORD = 0.34
"""More evidence than one light verb, such as 확인, can give."""


@dataclass(frozen=True)
class Match:
    entry: Entry
    score: float
    """The estimated chance that it is the answer."""
    shares_a_word: bool = False

    @property
    def answers(self) -> bool:
        return bool(self.score >= beside(__file__)["answers"])

    @property
    def is_near(self) -> bool:
        """Whether it is worth offering as a choice."""
        return self.shares_a_word or bool(self.score >= beside(__file__)["near"])


def rank(entries: Sequence[Entry], question: str, top_k: int = 3, *, after: str = "") -> list[Match]:
    """Best first. `after` is the question before, for one that cannot be understood without it."""
    manual, question = Manual(entries), terms.normalised(question)[-MAX_QUESTION_CHARS:]
    if named := [entry for entry in entries if terms.normalised(entry.name) == question]:
        # A choice was taken. Among entries of one name, the question that it was offered for decides.
        ranked = _rank(Manual(named), terms.normalised(after)[-MAX_QUESTION_CHARS:]) if named[1:] else []
        return [Match(ranked[0].entry if ranked else named[0], 1.0)]
    found = _rank(manual, question)
    if after:
        joined = _rank(manual, f"{terms.normalised(after)[-MAX_QUESTION_CHARS:]} {question}")
        new = [term for term in terms.read(question, manual.whole) if term.kind in ("subject", "action")]
        # The earlier question must not carry an entry that is silent on the new one.
        if joined and joined[0].answers and new:
            place = entries.index(joined[0].entry)
            found = joined if all(place in manual.holders(term) for term in new) else found
    return found[:top_k]


def _rank(manual: Manual, question: str) -> list[Match]:
    weights, candidates = beside(__file__)["weights"], manual.candidates(question)
    odds = {
        place: math.exp(weights["bias"] + sum(weights[name] * value for name, value in features.items()))
        for place, features in candidates.items()
    }
    kept: list[int] = []
    for place in sorted(odds, key=lambda place: -odds[place]):
        # A manual that says a thing twice is no less sure of it.
        if not any(_repeats(manual, place, other) for other in kept):
            kept.append(place)
    whole = 1 + sum(odds[place] for place in kept)
    return [Match(manual.entries[p], odds[p] / whole, candidates[p]["evidence"] > _A_WORD) for p in kept]


def _repeats(manual: Manual, one: int, other: int) -> bool:
    first, second = manual.texts[one], manual.texts[other]
    if manual.entries[one].is_row and (first.title, first.topic) == (second.title, second.topic):
        return True
    words, others = set(first.body.split()), set(second.body.split())
    return len(words & others) > _SAME_TEXT * max(min(len(words), len(others)), _FEW_WORDS)
