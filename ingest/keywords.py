"""Korean keyword search: character bigrams under BM25.

Bigrams match a word whatever particle follows it and however a compound is spaced, and they need no
dictionary. The index is a few numpy arrays, so it opens in milliseconds and without pickle.
"""

import hashlib
import re
import unicodedata
import zipfile
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import IO, Self

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Bag = str | Mapping[str, float]
"""A text, or tokens with their weights (to boost a title, or to add synonyms to a query)."""

_RUN = re.compile(r"[가-힣一-鿿]+|[a-z]+|\d+(?:\.\d+)?")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_SPACED_OUT = re.compile(r"(?<![가-힣])(?:[가-힣] ){3,}[가-힣](?![가-힣])")
_SHORT_NOUN = re.compile(r"(.)(?:[은는이가을를의에도만과와로]|에서|으로|에는|에게|까지|부터)")


@lru_cache(maxsize=1 << 15)
def _word_tokens(word: str) -> tuple[str, ...]:
    found: list[str] = []
    previous = ""
    for run in _RUN.findall(word):
        if run[0] < "一":
            found.append(run)
        else:
            found.extend(run[i : i + 2] for i in range(len(run) - 1))
            if previous[:1].isdigit():
                found.append(previous + run[0])  # 2년, 7조: the unit tells one figure from another.
            elif len(run) == 1 or _SHORT_NOUN.fullmatch(run):
                found.append(run[0])  # No bigram joins 집을 to 집이.
        previous = run
    return tuple(found)


def tokens(text: str) -> list[str]:
    """Hangul bigrams, one-syllable nouns, Latin words and numbers, in order."""
    text = _THOUSANDS.sub("", unicodedata.normalize("NFKC", text).lower())
    text = _SPACED_OUT.sub(lambda match: match[0].replace(" ", ""), text)
    return [token for word in text.split() for token in _word_tokens(word)]


def _weighed(bag: Bag) -> Mapping[str, float]:
    return Counter(tokens(bag)) if isinstance(bag, str) else bag


def _hashes(terms: Iterable[str]) -> NDArray[np.uint64]:
    digests = b"".join(hashlib.blake2b(term.encode(), digest_size=8).digest() for term in terms)
    return np.frombuffer(digests, dtype="<u8")


def _idf(size: int, counts: NDArray[np.int64]) -> Scores:
    return np.log1p((size - counts + 0.5) / (counts + 0.5)).astype(np.float32)


def best(scores: Scores, top_k: int) -> list[tuple[int, float]]:
    """The positions and values of the highest positive scores; ties go to the earlier position."""
    found = np.flatnonzero(scores > 0)
    if len(found) > top_k > 0:
        found = found[scores[found] >= np.partition(scores[found], -top_k)[-top_k]]
    order = found[np.argsort(-scores[found], kind="stable")][:top_k]
    return [(int(position), float(scores[position])) for position in order]


@dataclass(frozen=True, eq=False)
class KeywordIndex:
    """Texts are known by their position in the list that built the index."""

    terms: NDArray[np.uint64]
    """Sorted hashes. The postings of term i are `starts[i]:starts[i + 1]` of `texts` and `weights`."""
    starts: NDArray[np.int64]
    texts: NDArray[np.int32]
    weights: Scores
    lengths: Scores

    @classmethod
    def build(cls, texts: Iterable[Bag], *, k1: float = 1.2, b: float = 0.75) -> Self:
        vocabulary: dict[str, int] = {}
        term_ids, counts, widths, totals = array("i"), array("f"), array("i"), array("f")
        for text in texts:
            bag = _weighed(text)
            term_ids.extend([vocabulary.setdefault(term, len(vocabulary)) for term in bag])
            counts.extend(bag.values())
            widths.append(len(bag))
            totals.append(sum(bag.values()))
        terms, ranks = np.unique(_hashes(vocabulary), return_inverse=True)
        posted = ranks.astype(np.int32)[np.asarray(term_ids)]
        order = np.argsort(posted, kind="stable")
        owners = np.repeat(np.arange(len(widths), dtype=np.int32), np.asarray(widths))[order]
        lengths, frequency = np.asarray(totals), np.asarray(counts)[order]
        average = float(lengths.mean()) if lengths.any() else 1.0
        weights = frequency * (k1 + 1) / (frequency + k1 * (1 - b + b * lengths[owners] / average))
        starts = np.concatenate([[0], np.cumsum(np.bincount(posted, minlength=len(terms)))])
        return cls(terms, starts.astype(np.int64), owners, weights.astype(np.float32), lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def _spans(self, terms: Iterable[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        hashes = _hashes(terms)
        left, right = self.terms.searchsorted(hashes, "left"), self.terms.searchsorted(hashes, "right")
        return self.starts[left], self.starts[right]

    def idf(self, query: Bag) -> dict[str, float]:
        """How rare each token of the query is. One that no text has gets the highest value."""
        bag = _weighed(query)
        starts, ends = self._spans(bag)
        return dict(zip(bag, _idf(len(self), ends - starts).tolist(), strict=True))

    def _add_up(self, query: Bag, *, by_frequency: bool) -> tuple[Scores, float]:
        bag = dict.fromkeys(tokens(query), 1.0) if isinstance(query, str) else query
        starts, ends = self._spans(bag)
        worth = _idf(len(self), ends - starts) * np.fromiter(bag.values(), np.float32, len(bag))
        scores = np.zeros(len(self), np.float32)
        for start, end, value in zip(starts, ends, worth, strict=True):
            scores[self.texts[start:end]] += value * self.weights[start:end] if by_frequency else value
        return scores, float(worth.sum())

    def scores(self, query: Bag) -> Scores:
        """BM25 of every text. A token repeated in a text query counts once."""
        return self._add_up(query, by_frequency=True)[0]

    def coverage(self, query: Bag) -> Scores:
        """For every text, the share (0 to 1) of the query's tokens that it has, weighed by rarity.

        Unlike BM25 it compares across queries, so it can say that nothing matches.
        """
        scores, whole = self._add_up(query, by_frequency=False)
        return scores / np.float32(whole or 1)

    def search(self, query: Bag, top_k: int) -> list[tuple[int, float]]:
        return best(self.scores(query), top_k)

    def save(self, file: Path | IO[bytes]) -> None:
        """Write an .npz archive. Making the write atomic is the caller's job."""
        if isinstance(file, Path):
            with file.open("wb") as stream:
                self.save(stream)
        else:
            np.savez(file, **{field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, file: Path | IO[bytes]) -> Self:
        """Raises ValueError when the archive is missing or damaged; its checksums are verified."""
        try:
            with np.load(file, allow_pickle=False) as arrays:
                return cls(**{field.name: arrays[field.name] for field in fields(cls)})
        except (OSError, EOFError, KeyError, TypeError, NotImplementedError, zipfile.BadZipFile) as error:
            raise ValueError(f"The keyword index is damaged: {error}") from error
