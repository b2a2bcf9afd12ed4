"""A typed message as sentences, clauses and morphemes. Kiwi is loaded on first use."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

_lock = threading.Lock()
_CONTENT = ("NNG", "NNP", "NNB", "NP", "VV", "VA", "VCN", "XR", "MAG", "SL")
_MEANINGFUL = ("NNG", "NNP", "XR", "VV", "VA")
_ENDS_A_CLAUSE = ("EC", "EF", "SF")
_AUXILIARIES = ("되", "하", "그러")


class Morpheme(NamedTuple):
    form: str
    tag: str
    start: int
    end: int

    @property
    def is_content(self) -> bool:
        return self.tag in _CONTENT

    @property
    def is_predicate(self) -> bool:
        return self.tag in ("VV", "VA", "VCN", "VCP", "XSV", "XSA")


@dataclass(frozen=True)
class Stretch:
    """A sentence or a clause."""

    start: int
    end: int
    morphemes: tuple[Morpheme, ...]


@dataclass(frozen=True)
class Analysis:
    text: str
    sentences: tuple[Stretch, ...]
    clauses: tuple[Stretch, ...]
    morphemes: tuple[Morpheme, ...]

    def words(self, stretch: Stretch) -> str:
        return self.text[stretch.start : stretch.end]

    def clause_at(self, position: int) -> int:
        return next((n for n, one in enumerate(self.clauses) if position < one.end), len(self.clauses) - 1)


@cache
def _kiwi() -> Any:
    from kiwipiepy import Kiwi

    # The three optional dictionaries hold proper names. They would treble the load time and add nothing here.
    return Kiwi(num_workers=1, load_default_dict=False, load_typo_dict=False, load_multi_dict=False)


@lru_cache(maxsize=256)
def analyse(text: str) -> Analysis:
    with _lock:
        found = _kiwi().split_into_sents(text, return_tokens=True, return_sub_sents=False)
    sentences = tuple(
        _stretch([Morpheme(t.form, t.tag.partition("-")[0], t.start, t.start + t.len) for t in one.tokens])
        for one in found
        if one.tokens
    )
    clauses = tuple(clause for sentence in sentences for clause in _clauses(sentence.morphemes))
    return Analysis(text, sentences, clauses, tuple(m for sentence in sentences for m in sentence.morphemes))


def _stretch(morphemes: Sequence[Morpheme]) -> Stretch:
    return Stretch(morphemes[0].start, max(m.end for m in morphemes), tuple(morphemes))


def _clauses(morphemes: Sequence[Morpheme]) -> Iterator[Stretch]:
    """A clause ends at an ending that no auxiliary carries on: 살고 있는데 is one clause."""
    start = 0
    for place, (one, following) in enumerate(pairwise(morphemes), 1):
        carried_on = following.tag in ("VX", "SF", "JX", "SP") or (
            one.tag == "EC" and one.form != "고" and following.form in _AUXILIARIES
        )
        ended = one.tag in _ENDS_A_CLAUSE or (one.tag in ("JX", "SP") and morphemes[place - 2].tag == "EC")
        if ended and not carried_on:
            yield _stretch(morphemes[start:place])
            start = place
    yield _stretch(morphemes[start:])


@lru_cache(maxsize=4096)
def known_words(text: str) -> dict[int, int]:
    """The nouns and predicates that Kiwi's model knows: where each starts, by its number."""
    with _lock:
        tokens = _kiwi().tokenize(text)
    return {t.id: t.start for t in tokens if t.tag.partition("-")[0] in _MEANINGFUL and not t.oov}


def likeness(word: int, others: Sequence[int]) -> list[float]:
    """Cosines in the model's vectors. Unrelated words reach about 0.5, so only differences tell."""
    with _lock:
        found = [float(_kiwi().morpheme_similarity(word, other)) for other in others]
    return [value if value > 0 else 0.0 for value in found]
