"""Matches a question to guides.

Each guide is one BM25 document in which a feature counts once for every ask that has it. The features are
syllables, syllable pairs and the lexicon's terms. This beat nearest-ask, centroid and ridge classifiers
on unseen wordings (docs/guides.md).
"""

import io
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np

from ingest.guides import lexicon
from ingest.guides.guide import SUMMARY, Guide, sections
from ingest.keywords import KeywordIndex, best, tokens

_SYLLABLE, _ACROSS_WORDS, _IN_WORD, _TERM = 0.4, 0.6, 1.0, 2.5
_K1, _B = 2.0, 0.6
_BODY_WEIGHT = 0.5
_OTHER_PREMISES = 0.7
_COMMERCIAL = "상가건물"
_CITATION = re.compile(r"\([^()]*제\d+조[^()]*\)")
_DAMPING = 60.0
"""Added to a question's weight, so that one word matching perfectly is not a perfect match."""


@dataclass(frozen=True)
class Match:
    guide: Guide
    score: float
    """From 0 to 1: how much of the question the guide accounts for."""


def features(text: str) -> dict[str, float]:
    letters = re.sub(r"\d+", "0", lexicon.letters(text))
    found = dict.fromkeys(letters, _SYLLABLE)
    found |= {letters[i : i + 2]: _ACROSS_WORDS for i in range(len(letters) - 1)}
    found |= {token: _IN_WORD for token in tokens(text) if len(token) > 1 and not token[0].isdigit()}
    return found | {f"#{term}": _TERM for term in lexicon.terms(text)}


def is_commercial(text: str) -> bool:
    """Whether a question is about a shop or an office, which another act governs."""
    return _COMMERCIAL in lexicon.terms(text)


def _bag(guide: Guide) -> dict[str, float]:
    body = _CITATION.sub("", guide.body)
    whole = [guide.title, " ".join(guide.keywords), " ".join(sections(body)[SUMMARY]), *guide.asks]
    bag: dict[str, float] = defaultdict(float)
    for text, weight in [*((text, 1.0) for text in whole), (body, _BODY_WEIGHT)]:
        for feature in features(text):
            bag[feature] += weight
    return bag


@dataclass(frozen=True)
class Matcher:
    guides: list[Guide]
    index: KeywordIndex

    @classmethod
    def build(cls, guides: list[Guide]) -> Self:
        return cls(guides, KeywordIndex.build(map(_bag, guides), k1=_K1, b=_B))

    @classmethod
    def from_bytes(cls, guides: list[Guide], saved: bytes) -> Self:
        return cls(guides, KeywordIndex.load(io.BytesIO(saved)))

    def to_bytes(self) -> bytes:
        saved = io.BytesIO()
        self.index.save(saved)
        return saved.getvalue()

    def match(self, query: str, collections: Collection[str] | None, top_k: int) -> list[Match]:
        bag = features(query)
        whole = sum(bag[feature] * rarity for feature, rarity in self.index.idf(bag).items())
        other = "주택" if f"#{_COMMERCIAL}" in bag else "상가"
        fit = [
            0 if collections is not None and guide.collection not in collections
            else _OTHER_PREMISES if guide.applies_to == other
            else 1
            for guide in self.guides
        ]
        scores = self.index.scores(bag) * np.array(fit, np.float32) / np.float32(whole + _DAMPING)
        return [Match(self.guides[i], min(1.0, score)) for i, score in best(scores, top_k)]
