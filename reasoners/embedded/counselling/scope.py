"""Decides whether a question is ours, and whether anyone could answer it. The rules are in `scope.toml`."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from core.wordlists import beside
from ingest.guides import lexicon
from ingest.guides.guide import Guide
from ingest.guides.matching import Match
from reasoners.embedded.counselling import words

_RULES = beside(__file__)
_SCORE, _LENGTH, _HINT, _ASKS, _FIT, _STRANGER, _BIAS = 2.3, 3.7, 0.7, 1.25, 2.65, -2.0, -9.6
"""A logistic regression of housing questions without a `sure` word against small talk and borrowed words."""
_LONGEST, _MOST_HINTS = 40, 3
_PARTICLE = re.compile(r"[은는이가을를에도만서로고데면요다게한된던할째때임음함]$|\d|^.$")


@dataclass(frozen=True)
class Signs:
    sure: bool
    """It has a word that belongs to one of the collections' subjects alone."""
    maybe: int
    """The weight of its words that might."""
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
        maybe=sum(len(_find(s["maybe"], question)) + 2 * len(_find(s["likely"], question)) for s in subjects),
        elsewhere=bool(_find(_RULES["elsewhere"]["words"], question)),
        asks=bool(_find(_RULES["asking"]["words"], question)),
    )


def is_ours(question: str, found: Signs, matches: Sequence[Match]) -> bool:
    """Without a `sure` word, the fewer the hints, the better a guide must match."""
    if found.sure:
        return True
    is_story = words.is_story(question)
    if not matches or (found.elsewhere and not (is_story and found.maybe >= _MOST_HINTS)):
        return False
    guide = matches[0].guide
    fit = words.fit(words.content_words(question), guide.everything)
    is_strange = _opens_with_a_stranger(question, guide, is_story)
    # The regression distrusts anything short, but 보증금 못 받았어요 and a lone 곰팡이 are plain enough.
    if found.maybe >= min(2, len(question.split())) and fit > 0.5 and not is_strange:
        return True
    return (
        _SCORE * math.log(matches[0].score)
        + _LENGTH * math.log(min(_LONGEST, len(lexicon.letters(question)) or 1))
        + _HINT * min(_MOST_HINTS, found.maybe)
        + _ASKS * found.asks
        + _FIT * fit
        + _STRANGER * is_strange
        + _BIAS
    ) > 0


def _opens_with_a_stranger(question: str, guide: Guide, is_story: bool) -> bool:
    """In 여권 갱신 or 한우 경매, a bare noun that the guide never uses says what is meant."""
    first, *rest = question.lower().split()
    if (
        not rest
        or _PARTICLE.search(first)
        or not words.content_words(first)
        or signs(first, [guide.collection]).maybe
    ):
        return False
    if is_story and not any(signs(word, [guide.collection]).maybe for word in rest[:1]):
        return False
    known = lexicon.letters(guide.everything)
    return lexicon.letters(first)[:3] not in known and not _find(_RULES["openers"]["words"], first)


def unknowable(question: str) -> str | None:
    """`foreign`, `forecast` or `private` when no guide, article or passage could settle the question."""
    for rule in _RULES["unknowable"]:
        if _find(rule["any"], question) and not _find(rule["unless"], question):
            return str(rule["kind"])
    return None
