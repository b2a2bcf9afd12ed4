"""Decides whether a question is ours, and whether anyone could answer it. The rules are in `scope.toml`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from core.wordlists import beside
from ingest.guides.library import Library
from ingest.guides.matching import Match
from reasoners.embedded.counselling.words import content_words

_RULES = beside(__file__)
_SCORE_NEEDED = {0: 0.42, 1: 0.27, 2: 0.2, 3: 0.0}
"""By the number of `maybe` words: the guide score that makes a question ours."""
_STRANGE_SUBJECT, _ONLY_A_REMARK = 0.15, 0.25
_ENOUGH_WORDS = 4


@dataclass(frozen=True)
class Signs:
    sure: bool
    """It has a word that belongs to one of the collections' subjects alone."""
    maybe: int
    """How many different words it has that might."""
    elsewhere: bool
    asks: bool


@cache
def _compiled(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives))


def _find(alternatives: Sequence[str], text: str) -> set[str]:
    return {match[0] for match in _compiled(*alternatives).finditer(text.lower())}


def signs(question: str, collections: Sequence[str]) -> Signs:
    subjects = [_RULES["subjects"][name] for name in collections if name in _RULES["subjects"]]
    return Signs(
        sure=any(_find(subject["sure"], question) for subject in subjects),
        maybe=sum(len(_find(subject["maybe"], question)) for subject in subjects),
        elsewhere=bool(_find(_RULES["elsewhere"]["words"], question)),
        asks=bool(_find(_RULES["asking"]["words"], question)),
    )


def is_ours(question: str, found: Signs, matches: Sequence[Match], library: Library) -> bool:
    """Without a `sure` word, the fewer the hints, the better a guide must match."""
    if found.sure:
        return True
    if not matches or (found.elsewhere and found.maybe < 3):
        return False
    words = content_words(question)
    names_the_topic = any(len(word) > 2 and word.lower() in question.lower() for word in matches[0].guide.keywords)
    hints = min(3, found.maybe or names_the_topic)
    if not hints and len(words) < _ENOUGH_WORDS:
        return False
    # In 여권 갱신 or 미술품 경매, the word that opens the question is one that no guide knows.
    is_strange = bool(words) and not library.matcher.knows(words[0].stem)
    is_remark = not found.asks and len(words) > 1 and not names_the_topic
    return matches[0].score >= _SCORE_NEEDED[hints] + is_strange * _STRANGE_SUBJECT + is_remark * _ONLY_A_REMARK


def unknowable(question: str) -> str | None:
    """`foreign`, `forecast` or `private` when no guide, article or passage could settle the question."""
    for rule in _RULES["unknowable"]:
        if _find(rule["any"], question) and not _find(rule["unless"], question):
            return str(rule["kind"])
    return None
