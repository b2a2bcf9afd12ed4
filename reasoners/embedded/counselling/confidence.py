"""Judges whether the best-matching guide is about the question, or merely the nearest one.

A match score alone cannot tell: 재건축 분담금 scores well on a guide about eviction for 재건축.
What gives it away is the nouns that the guide never uses. The weights are a logistic regression on the
answerable and unanswerable questions of `bench/data/counsel_tuning.tsv`.
"""

import math
import re
from functools import cache

from ingest.guides import lexicon
from ingest.guides.matching import Match
from ingest.laws import manifest
from reasoners.embedded.counselling.words import Word, is_story, shares

_SCORE, _LENGTH, _LEGAL_NOUNS, _OTHER_NOUNS, _BIAS = 4.4, 1.9, -7.7, -4.1, 0.1
_NOTHING_MISSING = 2.5
"""Not fitted. A query of two common words scores low however well it fits."""
_LONGEST = 60
_ANSWERS, _ANSWERS_A_STORY = 0.33, 0.12
"""In a story most nouns are scenery, so a missing one says less."""
_PRESENT = 0.8
_VERB_ENDING = re.compile("[요데고서면다게도만라까나지한된던할는은을때임음함어아]$")


@cache
def _article_titles() -> str:
    return " ".join(title for law in manifest.laws().values() for title, _ in law["articles"].values())


def answers(question: str, words: list[Word], match: Match) -> bool:
    present = shares(words, match.guide.everything)
    missing = [word for word, share in zip(words, present, strict=True) if share < _PRESENT]
    legal = sum(word.weight for word in missing if word.stem in _article_titles())
    found = sum(word.weight * share for word, share in zip(words, present, strict=True))
    nouns = sum(_is_a_noun(word.stem, question.lower()) for word in missing)
    odds = math.exp(
        _SCORE * math.log(match.score)
        # A story has many words that no guide has, which lowers its score and means nothing.
        + _LENGTH * math.log(min(_LONGEST, len(lexicon.letters(question)) or 1))
        + _LEGAL_NOUNS * legal / (legal + found + 1)
        + _OTHER_NOUNS * nouns / (len(words) + 1)
        + _NOTHING_MISSING * (bool(words) and not missing)
        + _BIAS
    )
    return odds / (1 + odds) >= (_ANSWERS_A_STORY if is_story(question) else _ANSWERS)


def _is_a_noun(stem: str, question: str) -> bool:
    return bool(re.search(rf"{stem}(?:[은는이가을를]|\b)", question)) and not _VERB_ENDING.search(stem)
