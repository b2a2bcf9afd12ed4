"""Measures how an entry and a question fit. No measure names a word, so the weights suit any manual."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import median

from core.wordlists import beside
from ingest.manual import kinship, terms
from ingest.manual.entries import Entry, bare
from ingest.manual.terms import Term
from korean import sentences
from korean.morphemes import analyse

Features = dict[str, float]
_KIND_WEIGHTS = {"subject": 1.0, "action": 0.7, "stray": 0.4, "ask": 0.0}
_NEAR, _PART, _SHORTLIST, _USUAL_CHARS = 0.75, 0.4, 24, 80
_FIGURES = ("cost", "measure")


@dataclass(frozen=True)
class _Text:
    titles: tuple[str, ...]
    title: str
    topic: str
    sentences: tuple[str, ...]
    body: str


@lru_cache(maxsize=1 << 14)
def _text(titles: tuple[str, ...], topic: str, body: str) -> _Text:
    each = tuple(terms.normalised(bare(title)) for title in titles)
    # A printed line may end inside a word.
    lines = re.sub(r"(?<=[가-힣])\n(?=[가-힣])(?!.* \| )", "", body).splitlines()
    parts = tuple(terms.normalised(one) for line in lines if line.strip() for one in sentences.split(line))
    return _Text(each, " / ".join(each), terms.normalised(topic), parts, " / ".join(parts))


def _has(term: Term, text: str) -> float:
    is_near = term.near is not None and _finds(term.near.pattern, text)
    return 1.0 if _finds(term.pattern.pattern, text) else _NEAR * is_near


@lru_cache(maxsize=1 << 17)
def _finds(pattern: str, text: str) -> bool:
    """The words of the titles are looked up in every entry, for every question."""
    return bool(terms.either((pattern,)).search(text))


def _within(part: Term, whole: Term) -> bool:
    return part.span != whole.span and whole.span[0] <= part.span[0] and part.span[1] <= whole.span[1]


class Manual:
    """The entries as searchable text, for the time of one question."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.texts = [_text(entry.titles, entry.topic, entry.body) for entry in entries]
        self._each = [f" {text.title} / {text.topic} / {text.body}" for text in self.texts]
        self.whole = "".join(self._each)
        self._usual = max(_USUAL_CHARS, median([len(text.body) for text in self.texts] or [0]))
        self._holders: dict[tuple[object, object], dict[int, float]] = {}

    def holders(self, term: Term) -> dict[int, float]:
        """How fully each entry that has the term has it."""
        if (key := (term.pattern.pattern, term.near and term.near.pattern)) not in self._holders:
            self._holders[key] = {i: has for i, text in enumerate(self._each) if (has := _has(term, text))}
        return self._holders[key]

    def weight(self, term: Term) -> float:
        """From 0 to 1, by kind and rarity, so that it means the same in a manual of any size."""
        size, held = len(self.texts) + 1, self.holders(term).values()
        count = sum(has == 1 for has in held) or len(held)
        return math.log(1 + size / max(count, 1)) / math.log(1 + size) * _KIND_WEIGHTS[term.kind]

    def _weights(self, found: Sequence[Term]) -> dict[Term, float]:
        """A phrase that the manual has outweighs its words. One that it lacks leaves them to count alone."""
        weights = {}
        for term in found:
            is_part = any(_within(term, other) and self.holders(other) for other in found)
            if self.holders(term) or term.is_listed or not any(_within(other, term) for other in found):
                weights[term] = self.weight(term) * (_PART if is_part else 1)
        return weights

    def candidates(self, question: str) -> dict[int, Features]:
        """The entries that hold most of a normalised question, by their place."""
        question = terms.rule("ruled_out").sub("", question)
        found = terms.read(question, self.whole)
        weights = self._weights([term for term in found if term.kind != "ask"])
        if not weights or not self.texts:
            return {}
        held = dict.fromkeys(range(len(self.texts)), 0.0)
        for term, weight in weights.items():
            for place, has in self.holders(term).items():
                held[place] += weight * (has + _has(term, self.texts[place].title) / 2)
        places = sorted(held, key=lambda place: -held[place])[:_SHORTLIST]
        asks = [term for term in found if term.kind == "ask"]
        akin = kinship.measure(question, weights, [self._each[place] for place in places])
        return {
            place: {"behind": held[places[0]] - held[place], "akin": likeness}
            | self._coverage(place, weights)
            | self._gaps(place, question, weights)
            | self._title_fit(place, question, weights)
            | self._kind_fit(place, question, asks)
            for place, likeness in zip(places, akin, strict=True)
        }

    def _coverage(self, place: int, weights: dict[Term, float]) -> Features:
        """How much of the question the entry accounts for."""
        text, whole = self.texts[place], sum(weights.values())
        held = {t: w * has for t, w in weights.items() if (has := self.holders(t).get(place))}
        titled = {t: weights[t] * max(_has(t, text.title), _has(t, text.topic) / 2) for t in held}
        # Words far apart are there by chance.
        together = max(
            (sum(max(titled[t], weights[t] * _has(t, one)) for t in held) for one in text.sentences),
            default=0,
        )
        rivals = set.intersection(*(set(self.holders(term)) for term in held)) if held else self.texts
        untitled = [t for t in held if not any(_has(t, self.texts[p].title) for p in self.holders(t))]
        subjects = [term for term in weights if term.kind == "subject"]
        return {
            "last_in_title": _has(max(weights, key=lambda t: (t.kind != "stray", t.span[1])), text.title),
            "no_subject": float(not subjects),
            "complete": float(bool(held) and all(t in held for t in weights if t.kind != "stray"))
            / len(rivals),
            "in_title": sum(titled.values()) / whole,
            "evidence": math.log1p(together),
            "titled_elsewhere": sum(held[t] for t in held if not titled[t] and t not in untitled) / whole,
            "only_near": sum(w for term, w in held.items() if self.holders(term)[place] < 1) / whole,
            "alone": 1 / len(rivals),
            # A long entry holds many words by chance, but repeats only those that it is about.
            "length": math.log1p(len(text.body) / self._usual),
            "repeats": sum(weights[t] * math.log1p(len(t.pattern.findall(text.body))) for t in held) / whole,
        }

    def _gaps(self, place: int, question: str, weights: dict[Term, float]) -> Features:
        """What the question has and the entry lacks. A word that is part of a longer term is not missed."""
        held = [term.span for term in weights if place in self.holders(term)]
        lacking = {
            t: w for t, w in weights.items() if not any(a <= t.span[0] and t.span[1] <= b for a, b in held)
        }
        unknown = [term for term in lacking if not self.holders(term)]
        things = [term for term in lacking if term.kind == "subject"]
        # Korean says last what it wants. What comes before is the customer's story.
        clauses = [c.start for c in analyse(question).clauses if any(t.span[0] >= c.start for t in weights)]
        asked = [term for term in things if term.span[0] >= max(clauses, default=0)]
        return {
            "lacks_listed": min(2, sum(term.is_listed for term in unknown)),
            "lacks_noun": min(2, sum(term.kind == "subject" and not term.is_listed for term in unknown)),
            "has_subjects": float(not things),
            "lacks_asked": max((lacking[term] for term in asked), default=0.0),
            # Beside a known subject, an unknown one is more often a detail than another matter.
            "lacks_only_subject": float(
                any(t.kind == "subject" for t in unknown)
                and not any(t.kind == "subject" and self.holders(t).get(place) == 1 for t in weights)
            ),
            # 법인 회원 is not any 회원, and 쿠폰 등록 not any 등록.
            "lacks_modifier": max(
                (lacking[t] for t in things if any(0 <= a - t.span[1] <= 1 for a, _ in held)), default=0.0
            ),
        }

    def _title_fit(self, place: int, question: str, asked: dict[Term, float]) -> Features:
        """Whether the question has what the title is about."""
        fits, is_row = [(0.0, 0.0, 0.0)], self.entries[place].is_row
        for title in self.texts[place].titles:
            own = {
                t: self.weight(t) for t in terms.read(title, self.whole) if t.kind in ("subject", "action")
            }
            unasked = {
                term: weight
                for term, weight in own.items()
                if not term.pattern.search(question)
                and not any(_has(t, title[slice(*term.span)]) for t in asked)
            }
            if own:
                # A title opens with its topic: one on a lost manual does not answer for a lost number plate.
                opening = unasked.get(next(iter(own)), 0.0)
                share = 1 - sum(unasked.values()) / sum(own.values())
                fits.append((share, max(unasked.values(), default=0.0), opening))
        share, most, opening = max(fits[1:] or fits)
        return {
            "title_asked" if is_row else "heading_asked": share,
            "title_unasked" if is_row else "heading_unasked": most,
            "topic_unasked": opening,
        }

    def _kind_fit(self, place: int, question: str, asks: Sequence[Term]) -> Features:
        """Whether the entry is the kind of answer that is wanted."""
        text, needs = self.texts[place], beside(terms.__file__)["needs"]
        has_trouble, is_trouble = terms.reports_trouble(question), terms.reports_trouble(text.title)
        unmet = [term for term in asks if not re.search(needs.get(term.name, ""), text.body)]
        return {
            "same_ask": float(any(term.pattern.search(text.title) for term in asks)),
            "other_kind": float(bool(unmet)),
            "no_figure": float(any(term.name in _FIGURES for term in unmet)),
            "unmet_trouble": float(has_trouble and not is_trouble),
        }
