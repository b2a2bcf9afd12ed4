"""Matches a question to guides.

Each guide is one BM25 document in which a feature counts once for every ask that has it. The features are
syllables, syllable pairs and the lexicon's terms. This beat nearest-ask, centroid and ridge classifiers
on unseen wordings.
"""

import io
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from ingest.guides import lexicon
from ingest.guides.guide import SUMMARY, Guide, sections
from ingest.keywords import KeywordIndex, Scores, best, tokens

_SYLLABLE, _ACROSS_WORDS, _IN_WORD, _TERM = 0.4, 0.6, 1.0, 3.0
_SUBJECT = 4.0
_K1, _B = 2.0, 0.6
_TITLE_WEIGHT, _BODY_WEIGHT = 2.0, 0.5
_OTHER_PREMISES = {"상가": 0.7, "주택": 0.55}
"""A shopkeeper may have to do with a guide about homes; the reverse is seldom so."""
_COMMERCIAL = "상가건물"
_LIVED_IN = re.compile(r"주거|살림|원룸|딸린|근생|근린|상가\s?주택|살고\s?있|살아도")
_CITATION = re.compile(r"\([^()]*제\d+조[^()]*\)")
_WHAT_IS = re.compile(
    r"(?<=..)(?:이?란|[이가은는의]|라는게|에대해서?)?(?:정확히|도대체|대체)?"
    r"(?:[뭐뭔머].{0,4}|무엇.{0,4}|무슨[뜻말].{0,4}|(?:뜻|의미|개념).{0,7}|(?:좀|쉽게)?(?:설명|알려).{0,5})$|이?란$"
)
_REQUEST = re.compile(
    r"(?:설명|정리)\s?(?:좀\s?)?(?:해\s?(?:줘|주세요|주실|줄래)|부탁)\S*|(?:알려|가르쳐)\s?(?:줘|주세요|주실|줄래)\S*|쉽게|자세히|간단히"
)
_DAMPING = 60.0
"""Added to a question's weight, so that one word matching perfectly is not a perfect match."""


@dataclass(frozen=True)
class Match:
    guide: Guide
    score: float
    """From 0 to 1: how much of the question the guide accounts for."""


@lru_cache(maxsize=1 << 10)
def features(text: str) -> dict[str, float]:
    letters = re.sub(r"\d+", "0", lexicon.letters(text))
    found = dict.fromkeys(letters, _SYLLABLE)
    found |= {letters[i : i + 2]: _ACROSS_WORDS for i in range(len(letters) - 1)}
    found |= {token: _IN_WORD for token in tokens(text) if len(token) > 1 and not token[0].isdigit()}
    return found | {f"#{term}": _TERM for term in lexicon.terms(text)}


def is_commercial(text: str) -> bool:
    """Whether a question is about a shop or an office, which another act governs."""
    return _COMMERCIAL in lexicon.terms(text) and not _LIVED_IN.search(text)


def _bag(guide: Guide) -> dict[str, float]:
    body = _CITATION.sub("", guide.body)
    whole = [" ".join(guide.keywords), " ".join(sections(body)[SUMMARY]), *guide.openings]
    bag: dict[str, float] = defaultdict(float)
    for text, weight in [
        *((text, 1.0) for text in whole),
        (guide.title, _TITLE_WEIGHT),
        (body, _BODY_WEIGHT),
        *((" ".join([point.answer, *point.follows]), _BODY_WEIGHT) for point in guide.points),
    ]:
        for feature in features(text):
            bag[feature] += weight
    bag |= {_subject(word): 0.5 for word in re.split(r"[,·:()]|[와과] |의 뜻", guide.title)}
    bag |= {_subject(word): 1 / place**0.5 for place, word in enumerate(guide.keywords, 1)}
    return bag | {_subject(ask): 2.0 for ask in guide.asks}


def _subject(text: str) -> str:
    """A feature for the whole text, which 전세, 전세가 뭐예요? and 전세 뜻 share."""
    return "=" + _WHAT_IS.sub("", lexicon.letters(_REQUEST.sub("", text)))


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

    def knows(self, word: str) -> bool:
        """Whether one guide has the whole of a word, which is then no proper name."""
        return bool(self.index.coverage(word).max(initial=0) > 0.99)

    def match(
        self, query: str, collections: Collection[str] | None, top_k: int, *, premises: str | None = None
    ) -> list[Match]:
        scores = self.scores(query, collections, premises=premises)
        return [Match(self.guides[i], min(1.0, score)) for i, score in best(scores, top_k)]

    def scores(
        self, query: str, collections: Collection[str] | None, *, premises: str | None = None
    ) -> Scores:
        """`premises` is 주택 or 상가 when the thread has settled that and the query may not say."""
        subject, query = _subject(query), _REQUEST.sub(" ", query)
        bag = features(query)
        whole = sum(bag[feature] * rarity for feature, rarity in self.index.idf(bag).items())
        scores = self.index.scores(bag | {subject: _SUBJECT}) / np.float32(whole + _DAMPING)
        premises = premises or ("상가" if is_commercial(query) else "주택")
        for position, guide in enumerate(self.guides):
            if collections is not None and guide.collection not in collections:
                scores[position] = 0
            elif guide.applies_to not in (premises, "공통"):
                scores[position] *= _OTHER_PREMISES[premises]
        return scores
