"""Measures how an entry and a question fit. No measure names a word, so the weights suit any manual."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.wordlists import beside
from ingest.manual import terms
from ingest.manual.entries import Entry
from ingest.manual.terms import Term

Features = dict[str, float]
_KIND_WEIGHTS = {"subject": 1.0, "action": 0.6, "stray": 0.25, "ask": 0.0}
_UNTITLED_RARITY = 0.75
_NEAR_CHARS, _MOST_SPOTS = 120, 20
_SHORTLIST = 10
_TELLING, _USUAL_CHARS = 0.35, 300
_FIGURES = ("cost", "measure")


@dataclass(frozen=True)
class _Text:
    titles: tuple[str, ...]
    title: str
    body: str


@lru_cache(maxsize=1 << 14)
def _text(titles: tuple[str, ...], body: str) -> _Text:
    each = tuple(map(terms.normalised, titles))
    return _Text(each, " / ".join(each), terms.normalised(body))


class Manual:
    """The entries as searchable text, for the time of one question."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.texts = [_text(entry.titles, entry.body) for entry in entries]
        self.whole = "".join(f" {text.title} / {text.body}" for text in self.texts)
        self._titles = " / ".join(text.title for text in self.texts)
        self._holders: dict[Term, set[int]] = {}

    def holders(self, term: Term) -> set[int]:
        if term not in self._holders:
            find = term.pattern.search
            self._holders[term] = {i for i, t in enumerate(self.texts) if find(t.title) or find(t.body)}
        return self._holders[term]

    def weight(self, term: Term) -> float:
        """From 0 to 1, by kind and rarity, so that it means the same in a manual of any size."""
        if term.kind == "ask":
            return 0.0
        size = len(self.texts) + 1
        rarity = math.log(1 + size / max(len(self.holders(term)), 1)) / math.log(1 + size)
        # A word that no entry is about is a detail, however rare it is.
        ceiling = 1.0 if term.pattern.search(self._titles) else _UNTITLED_RARITY
        return min(rarity, ceiling) * _KIND_WEIGHTS[term.kind]

    def candidates(self, question: str) -> dict[int, Features]:
        """The entries that hold most of a normalised question, by their place."""
        question = terms.rule("ruled_out").sub("", question)
        found = terms.read(question, self.whole)
        weights = {term: self.weight(term) for term in found if term.kind != "ask"}
        held: dict[int, float] = {}
        for term, weight in weights.items():
            for place in sorted(self.holders(term)):
                in_title = term.pattern.search(self.texts[place].title)
                held[place] = held.get(place, 0) + weight * (1.5 if in_title else 1)
        asks = [term for term in found if term.kind == "ask"]
        shortlist = sorted(held, key=lambda place: -held[place])[:_SHORTLIST]
        return {
            place: self._coverage(place, question, weights) | self._fit(place, question, asks) | standing
            for place, standing in self._standings(shortlist, weights).items()
        }

    def _standings(self, places: Sequence[int], weights: dict[Term, float]) -> dict[int, Features]:
        """What each entry has that its rivals lack."""
        held = {p: sum(w for term, w in weights.items() if p in self.holders(term)) for p in places}
        titled = {term: [p for p in places if term.pattern.search(self.texts[p].title)] for term in weights}
        return {
            place: {
                "behind": max(held.values()) - held[place],
                "only_title": max((w for term, w in weights.items() if titled[term] == [place]), default=0.0),
            }
            for place in places
        }

    def _unasked_topic(self, place: int, question: str) -> float:
        """A title opens with its topic: one on a lost manual does not answer for a lost number plate."""
        title = next(iter(self.texts[place].titles), "")
        subjects = [
            (match.start(), self.weight(term), bool(term.pattern.search(question)))
            for term in terms.read(title, self.whole)
            if term.kind == "subject"
            and self.weight(term) > _TELLING
            and (match := term.pattern.search(title))
        ]
        _, weight, is_asked = min(subjects, default=(0, 0.0, True))
        return 0.0 if is_asked else weight

    def _coverage(self, place: int, question: str, weights: dict[Term, float]) -> Features:
        """How much of the question the entry accounts for."""
        text, is_row, whole = self.texts[place], self.entries[place].is_row, sum(weights.values())
        held = [term for term in weights if place in self.holders(term)]
        titled = [term for term in held if term.pattern.search(text.title)]
        lacking = {term: weight for term, weight in weights.items() if term not in held}
        near = _nearby({term: weights[term] for term in held if term not in titled}, text.body)
        in_title = sum(weights[term] for term in titled)
        rivals = set.intersection(*map(self.holders, held))
        # Korean says last what it wants.
        last = max(weights, key=lambda t: (t.kind != "stray", _last_spot(t, question)))
        return {
            "in_title": in_title / whole,
            "in_row" if is_row else "in_prose": near / whole,
            "evidence": math.log1p(in_title + near),
            "rarest_in_title": max((weights[term] for term in titled), default=0.0),
            "alone": 1 / len(rivals),
            "lacks_known": max((w for t, w in lacking.items() if self.holders(t)), default=0.0),
            "lacks_unknown": min(1.5, sum(w for t, w in lacking.items() if not self.holders(t))),
            "lacks_last": lacking.get(last, 0.0),
            "lacks_verb": float(any(term.kind == "stray" for term in lacking)),
            "prose": float(not is_row),
            # A long entry holds many words by chance, but repeats only those that it is about.
            "length": math.log1p(len(text.body) / _USUAL_CHARS),
            "repeats": sum(weights[t] * math.log1p(len(t.pattern.findall(text.body))) for t in held) / whole,
        }

    def _fit(self, place: int, question: str, asks: Sequence[Term]) -> Features:
        """Whether the entry is about what was asked, and is the kind of answer that is wanted."""
        text, needs = self.texts[place], beside(terms.__file__)["needs"]
        fits = [(0.0, 0.0, False)]
        for title in text.titles:
            own = terms.read(title, self.whole)
            weights = {term: self.weight(term) for term in own if term.kind in ("subject", "action")}
            unasked = [weight for term, weight in weights.items() if not term.pattern.search(question)]
            if weights:
                is_trouble = any(term.name == terms.TROUBLE for term in own)
                fits.append((1 - sum(unasked) / sum(weights.values()), max(unasked, default=0.0), is_trouble))
        share, unasked_most, is_trouble = max(fits)
        is_row, has_trouble = self.entries[place].is_row, terms.reports_trouble(question)
        unmet = [term for term in asks if not re.search(needs.get(term.name, ""), text.body)]
        return {
            "title_asked" if is_row else "heading_asked": share,
            "title_unasked": unasked_most * is_row,
            "topic_unasked": self._unasked_topic(place, question),
            "same_ask": float(any(term.pattern.search(text.title) for term in asks)),
            "other_kind": float(bool(unmet)),
            "no_figure": float(any(term.name in _FIGURES for term in unmet)),
            "unasked_trouble": float(is_trouble and not has_trouble),
            "unmet_trouble": float(has_trouble and not terms.reports_trouble(text.title)),
        }


def _last_spot(term: Term, text: str) -> int:
    return max((match.end() for match in term.pattern.finditer(text)), default=0)


def _nearby(weights: dict[Term, float], body: str) -> float:
    """The most weight that one stretch of the body holds. Words far apart are there by chance."""
    spots = {term: [match.start() for match in term.pattern.finditer(body)] for term in weights}
    stretches = (
        sum(weights[term] for term, own in spots.items() if any(0 <= at - start <= _NEAR_CHARS for at in own))
        for starts in spots.values()
        for start in starts[:_MOST_SPOTS]
    )
    return max(stretches, default=0.0)
