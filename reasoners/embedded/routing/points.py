"""Finds the part of a guide that answers a question: its summary, a point, or a line of its body."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.wordlists import beside
from ingest.guides import lexicon
from ingest.guides.guide import SUMMARY, Guide, sections
from korean.polarity import polarity
from reasoners.embedded.linear import Linear, hashed
from reasoners.embedded.reading.features import Message

_CITATION = re.compile(r"\s?\([^()]*제\d+조[^()]*\)")
_LEANS_BACK = re.compile(r"(?:이|그|이때|다만|반대로|예를 들어|그래도|따라서|\|)\s")
_Bag = dict[str, float]


@dataclass(frozen=True)
class Fit:
    score: float
    """From 0 to 1."""
    text: str
    """Empty for the summary."""
    is_point: bool = False


def fits(guide: Guide, message: Message, rarity: Linear, *, follows: bool) -> list[Fit]:
    """Best first."""
    asks = [message.analysis.words(one) for one in message.analysis.sentences if polarity(one).asks]
    parts = _parts(guide)
    spread = Counter(
        name for _, _, examples in parts for name in {n for one in examples for n in _features(one)}
    )

    def bag(*texts: tuple[str, float]) -> _Bag:
        found: _Bag = {}
        for text, weight in texts:
            for name, value in _weighted(text, rarity).items():
                # What every part of the guide says tells none of them apart.
                found[name] = found.get(name, 0) + weight * value / (spread[name] or 2) ** 0.35
        length = sum(value * value for value in found.values()) ** 0.5 or 1
        return {name: value / length for name, value in found.items()}

    asked = bag((message.text, 1), (" ".join(asks), 0.8))
    found = []
    for text, is_point, examples in parts:
        each = [_cosine(asked, bag((one, 1))) for one in examples]
        whole = _cosine(asked, bag(*((one, 1 / (len(one) + 30) ** 0.5) for one in examples)))
        score = 0.5 * max(each) + 0.5 * whole
        found.append(Fit(score * (1 if is_point else 0.85 if text or follows else 1), text, is_point))
    return sorted(found, key=lambda fit: -fit.score)


def _parts(guide: Guide) -> list[tuple[str, bool, list[str]]]:
    body = sections(guide.body)
    lines = [line.removeprefix("- ") for heading, own in body.items() if heading != SUMMARY for line in own]
    return [
        ("", False, [guide.title, *body[SUMMARY], *guide.asks]),
        *((point.answer, True, [point.answer, *point.asks, *point.follows]) for point in guide.points),
        *((line, False, [line]) for line in lines if not _LEANS_BACK.match(line)),
    ]


@lru_cache(maxsize=1 << 14)
def _features(text: str) -> _Bag:
    text = _CITATION.sub("", text)
    aspects = {f"?{name}": 3.0 for name, rule in beside(__file__)["aspects"].items() if re.search(rule, text)}
    letters = re.sub(r"\d+", "0", lexicon.letters(text))
    found = {
        letters[n : n + size]: weight
        for size, weight in ((2, 1), (3, 0.5))
        for n in range(len(letters) - size + 1)
    }
    return (
        found
        | aspects
        | {f"w {word[0]}": 0.4 for word in text.split()}
        | {f"={term}": 2.0 for term in lexicon.terms(text)}
    )


_WEIGHTED: dict[str, _Bag] = {}


def _weighted(text: str, model: Linear) -> _Bag:
    if text not in _WEIGHTED:
        if len(_WEIGHTED) > 1 << 13:
            _WEIGHTED.clear()
        features = _features(text)
        keys, values = hashed(features)
        rows = np.minimum(np.searchsorted(model.keys, keys), len(model.keys) - 1)
        rarity = np.where(model.keys[rows] == keys, model.rarity[rows], 6)
        _WEIGHTED[text] = dict(zip(features, (values * rarity).tolist(), strict=True))
    return _WEIGHTED[text]


def _cosine(first: _Bag, second: _Bag) -> float:
    return sum(first[name] * second[name] for name in first.keys() & second.keys())
