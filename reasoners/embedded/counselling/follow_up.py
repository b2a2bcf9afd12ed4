"""Reads a message that leans on the last answer: 더 쉽게, 그럼 상가는요?, 비용은요?"""

import re

from core.reasoning import Exchange, Turn
from core.wordlists import beside
from ingest.guides import lexicon
from ingest.guides.guide import Guide
from ingest.guides.library import Library
from ingest.guides.matching import Match, is_commercial
from reasoners.embedded.counselling.scope import Signs
from reasoners.embedded.counselling.words import content_words, fit

_RULES = beside(__file__)
_CANDIDATES = 40
_FEW_WORDS = 3
_COVERED, _CLOSE = 0.5, 0.8
_UNRELATED, _NEIGHBOUR = 0.35, 0.2
_NEAREST = 0.6
"""The cap on nearness to the last topic, or the last guide would always answer again."""
_WHAT = "정의"
"""The lexicon's term for any 뭐, which is no sign of a subject."""


def last_answer(turn: Turn) -> Exchange | None:
    """The exchange that set the topic. Thanks and greetings in between do not end it; a refusal does."""
    for exchange in reversed(turn.history):
        if exchange.answer.get("sources"):
            return exchange
        if exchange.plan or exchange.answer.get("status") != "answered":
            break
    return None


def last_guide(turn: Turn, library: Library) -> Guide | None:
    last = last_answer(turn)
    used = (source.get("guide") for source in last.answer["sources"]) if last else ()
    return next((library.guides[guide_id] for guide_id in used if guide_id in library.guides), None)


def continues(question: str) -> bool:
    return bool(re.search(_RULES["connective"], question))


def leans_on(question: str, signs: Signs, last: Guide) -> bool:
    """Whether a question needs the last topic to be understood."""
    is_short = len(content_words(question)) <= _FEW_WORDS
    is_fragment = re.search(_RULES["fragment"], question) or (signs.asks and not signs.sure)
    return (
        continues(question)
        or bool(is_short and is_fragment)
        or (signs.sure and _stays_a_shop(question, last))
    )


def restyling(question: str) -> str | None:
    """`easier` or `fuller` when the message asks only for the last answer in another form."""
    for style in ("easier", "fuller"):
        rest, count = re.subn(rf"(?:{_RULES[style]})\S*", " ", question)
        if count and not content_words(re.sub(_RULES["filler"], " ", rest)):
            return style
    return None


def other_premises(question: str, last: Guide, library: Library) -> list[Match] | None:
    """The last guide's counterparts for a shop or a home. None when the message asks something else."""
    wanted = next((kind for kind, rule in _RULES["premises"].items() if re.search(rule, question)), None)
    if wanted is None:
        return None
    if last.applies_to == wanted:
        return [Match(last, 1)]
    return [
        match
        for match in library.matcher.match(_topic(last), [last.collection], _CANDIDATES, premises=wanted)
        if match.guide.applies_to == wanted or (match.guide == last and last.applies_to == "공통")
    ][:1]


def in_context(question: str, last: Guide, library: Library) -> list[Match]:
    """The question's best match near the last topic, and a near equal. Each keeps its own score."""
    meant = _bare(question)
    if meant or not content_words(question):  # 안 받으면요?
        question = f"{' '.join(last.keywords[:1]) or last.title} {meant or question}"
    premises = "상가" if _stays_a_shop(question, last) or is_commercial(question) else "주택"
    everything = len(library.guides)
    topical = library.matcher.match(_topic(last), [last.collection], everything, premises=premises)
    nearness = {m.guide.id: min(_NEAREST, m.score / topical[0].score) for m in topical}
    own = library.matcher.match(question, [last.collection], everything, premises=premises)
    floor = _UNRELATED if len(content_words(question)) > 2 else 0
    weight = {m.guide.id: m.score * (floor + nearness.get(m.guide.id, 0)) for m in own}
    own.sort(key=lambda m: -weight[m.guide.id])
    close = [m for m in own[:2] if weight[m.guide.id] >= _CLOSE * weight[own[0].guide.id]]
    return [m for m in close if floor or nearness.get(m.guide.id, 0) >= _NEIGHBOUR]


def covers(question: str, guide: Guide) -> bool:
    """Whether a guide has enough of a follow-up's few words to be its answer."""
    if _bare(question):
        return True
    question = re.sub(_RULES["aside"], " ", question)
    words, terms = content_words(question), set(lexicon.terms(question)) - {_WHAT}
    if not words:
        return bool(terms)
    if len(words) == 1 and terms and terms <= set(lexicon.terms(guide.everything)):
        return True  # 더 냈으면요? has its sense in a phrase, and its one word is half of that.
    # Two letters turn up inside other words: 자도 in 확정일자도.
    opens_a_word = any(re.search(rf"\b{word.stem[:2]}", guide.everything.lower()) for word in words)
    return bool(terms or opens_a_word) and fit(words, guide.everything) >= _COVERED


def _bare(question: str) -> str | None:
    letters = lexicon.letters(question)
    return next((meant for meant, rule in _RULES["bare"].items() if re.search(rule, letters)), None)


def _stays_a_shop(question: str, last: Guide) -> bool:
    return last.applies_to == "상가" and not re.search(
        "주택|전세|집(?!주인)|아파트|빌라|원룸|청약|전입", question
    )


def _topic(guide: Guide) -> str:
    return " ".join([guide.title, *guide.keywords])
