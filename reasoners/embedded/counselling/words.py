"""Measures how much of a question a text speaks of. Unlike a search score, it can say that nothing fits."""

import re
from dataclasses import dataclass

from ingest.guides import lexicon
from reasoners.embedded import quoting

_WORD = re.compile("[가-힣]{2,}|[a-z]{2,}")
_LONGEST = 5
_STORY_WORDS, _MOST_WORDS = 7, 60


@dataclass(frozen=True)
class Word:
    stem: str
    terms: frozenset[str]
    """The law's words for it."""

    @property
    def weight(self) -> int:
        """A longer word is a more particular one."""
        return min(len(self.stem), _LONGEST)


def content_words(question: str) -> list[Word]:
    stems = [stem for stem, *_ in quoting.subjects(question) if _WORD.fullmatch(stem)][:_MOST_WORDS]
    return [Word(stem, frozenset(lexicon.terms(stem))) for stem in stems]


def is_story(question: str) -> bool:
    """Whether someone describes a situation, as against typing a few key words."""
    return len(question.split()) >= _STORY_WORDS or len(lexicon.letters(question)) >= 4 * _STORY_WORDS


def shares(words: list[Word], text: str) -> list[float]:
    """For each word, how much of it the text has, in those letters or in the law's."""
    letters, terms = lexicon.letters(text), set(lexicon.terms(text))
    found = []
    for word in words:
        pairs = [word.stem[i : i + 2] for i in range(len(word.stem) - 1)]
        share = sum(pair in letters for pair in pairs) / len(pairs)
        if word.stem.isascii():
            share = float(word.stem in letters)
        found.append(max(share if share >= 0.5 else 0, 0.8 if word.terms and word.terms <= terms else 0))
    return found


def fit(words: list[Word], text: str) -> float:
    """From 0 to 1."""
    whole = sum(word.weight for word in words) or 1
    return sum(word.weight * share for word, share in zip(words, shares(words, text), strict=True)) / whole
