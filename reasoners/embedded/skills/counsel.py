"""Answers from the best guide, a document's passage or an article, and says so when none fits.

`plan` decides whether the question is ours and which guides match; `compose` weighs them against what the
tools found. The thresholds were chosen on `bench/data` (docs/guides.md).
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from core.evidence import Evidence
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from ingest import documents, guides
from ingest.guides.library import Library, load
from ingest.guides.matching import Match, is_commercial
from reasoners.embedded.counselling import follow_up, from_guide, from_law, from_passages, scope
from reasoners.embedded.counselling.wording import WORDING, say
from reasoners.embedded.counselling.words import Word, content_words, fit

_LAW, _DOCUMENTS = "search_korean_law", "search_vector_store"
ANSWERS, CONFIDENT = 0.2, 0.33
"""Guide scores: enough to answer from, and enough to prefer the guide to a fitting passage or article."""
RIVAL = 0.86
"""A guide that scores this share of the best one's is shown beside it."""
_PASSAGE_ANSWERS, _PASSAGE_NAMED, _PASSAGE_ADDS, _PASSAGE_UNPROMPTED = 0.68, 0.4, 0.55, 0.85
_PASSAGES = 8


@dataclass(frozen=True)
class _Reading:
    """How `plan` understood the message."""

    query: str
    matches: list[Match] = field(default_factory=list)
    ours: bool = True
    """False when only an ingested document could make it our subject."""
    follows: bool = False
    style: str | None = None
    unknowable: str | None = None


def plan(turn: Turn) -> Plan | None:
    library = load(turn.settings)
    reading = _as_follow_up(turn, library) or _as_new_question(turn, library)
    if reading is None:
        return None
    calls = []
    if not reading.unknowable:
        tools = turn.profile.tools
        if _LAW in tools and reading.ours:
            calls.append(ToolCall(tool=_LAW, args={"query": reading.query}))
        if _DOCUMENTS in tools and not reading.style:
            wanted = {"query": reading.query, "top_k": _PASSAGES}
            calls += [ToolCall(tool=_DOCUMENTS, args={**wanted, "collection": c}) for c in turn.profile.collections]
    return Plan(
        refine_question=reading.query,
        intention=reading.matches[0].guide.title if reading.ours and _score(reading) >= ANSWERS else "자료 검색",
        tool_plan=calls,
        follows=reading.follows,
        notes={"reading": reading},
    )


def _as_new_question(turn: Turn, library: Library) -> _Reading | None:
    question, collections = turn.question, turn.profile.collections
    signs = scope.signs(question, collections)
    matches = library.matcher.match(question, collections, 3)
    hinted = signs.sure or (signs.maybe > 0 and not signs.elsewhere)
    if hinted and (kind := scope.unknowable(question)):
        return _Reading(question, matches, unknowable=kind)
    if scope.is_ours(question, signs, matches, library):
        return _Reading(question, matches)
    has_documents = _DOCUMENTS in turn.profile.tools and set(collections) & set(documents.collections(turn.settings))
    return _Reading(question, ours=False) if has_documents and content_words(question) else None


def _as_follow_up(turn: Turn, library: Library) -> _Reading | None:
    question, last = turn.question, follow_up.last_answer(turn)
    if last is None:
        return None
    signs = scope.signs(question, turn.profile.collections)
    if (signs.elsewhere and not signs.sure) or scope.unknowable(question):
        return None
    guide = follow_up.last_guide(turn, library)
    if guide is None:
        is_quoted = any(source["kind"] == "document" for source in last.answer["sources"])
        if is_quoted and follow_up.continues(question) and content_words(question):
            return _Reading(f"{question} {last.question[:200]}", ours=False, follows=True)
        return None
    if style := follow_up.restyling(question):
        return _Reading(guide.title, [Match(guide, 1)], follows=True, style=style)
    matches = follow_up.other_premises(question, guide, library)
    if matches is None:
        is_fragment = signs.asks and follow_up.is_short(question) and not signs.sure
        if not (is_fragment or follow_up.continues(question)):
            return None
        matches = follow_up.in_context(question, guide, library)
        if not matches and not signs.sure:
            return None
    topic = matches[0].guide.title if matches else guide.title
    return _Reading(f"{topic}: {question}"[:2000], matches, follows=True)


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    reading: _Reading = plan.notes["reading"]
    if reading.unknowable:
        return _unknown(reading.unknowable, reading.matches)
    found = [evidence for observation in seen for evidence in observation.result.evidence]
    matching = [e for match in reading.matches if match.score >= ANSWERS and (e := _guide(turn, match, found))]
    if reading.style and matching:
        return (from_guide.easier if reading.style == "easier" else from_guide.fuller)(matching[0])

    asked = from_passages.without_document_names(turn.question)
    words = content_words(asked)
    passages = from_passages.ranked(turn, words, seen)
    guide_fit = fit(words, _all_of(reading.matches[0])) if matching else 0
    if passages and _passage_answers(passages[0].fit, reading, words, guide_fit, named=asked != turn.question):
        elsewhere = (p for p in passages[1:] if p.evidence.page != passages[0].evidence.page)
        second = next((p for p in elsewhere if p.fit >= max(_PASSAGE_ANSWERS, passages[0].fit - 0.1)), None)
        return from_passages.answer(passages[0], second)
    if not reading.ours:
        return Draft(text="", status="out_of_scope")
    if _score(reading) < CONFIDENT and not reading.follows:
        quotable = [e for e in found if e.kind in ("statute", "case", "interpretation")]
        clear = from_law.clearest(words, quotable)
        if clear and guide_fit < 0.8:
            return from_law.answer(*clear)
    if not matching:
        failures = [observation.result.summary for observation in seen if not observation.result.ok]
        return _unknown("weak", reading.matches, failures)

    best = reading.matches[0]
    close = {m.guide.id for m in reading.matches[1:2] if m.score >= RIVAL * best.score and not reading.follows}
    added = passages[0] if passages and passages[0].fit >= _PASSAGE_ADDS else None
    return from_guide.answer(
        matching[0],
        words,
        rivals=[guide for guide in matching if guide.guide in close],
        passage=(added.evidence, from_passages.aside(added)) if added else None,
        caution=say("for_a_home") if best.guide.applies_to == "주택" and is_commercial(turn.question) else None,
    )


def _score(reading: _Reading) -> float:
    return reading.matches[0].score if reading.matches else 0


def _all_of(match: Match) -> str:
    return " ".join([match.guide.title, match.guide.body, *match.guide.keywords, *match.guide.asks])


def _guide(turn: Turn, match: Match, found: Sequence[Evidence]) -> Evidence | None:
    """As a tool returned it. The thread's context can favour a guide that the tools did not."""
    returned = next((evidence for evidence in found if evidence.guide == match.guide.id), None)
    return returned or guides.get(turn.settings, match.guide.id)


def _passage_answers(share: float, reading: _Reading, words: list[Word], guide_fit: float, *, named: bool) -> bool:
    if named:
        return share >= (_PASSAGE_NAMED if reading.ours else _PASSAGE_ADDS)
    if not reading.ours and not reading.follows:
        return share >= _PASSAGE_UNPROMPTED - 0.05 * min(3, len(words) - 2) and sum(w.weight for w in words) >= 7
    margin = 0.3 if _score(reading) >= CONFIDENT else 0.15
    return share >= _PASSAGE_ANSWERS and share >= guide_fit + margin


def _unknown(kind: str, matches: Sequence[Match], failures: Sequence[str] = ()) -> Draft:
    """Offers the nearest topics by title, leaving out any with a figure, which would be a claim."""
    titles = [m.guide.title for m in matches if m.score >= guides.RELATED and kind != "foreign"]
    offered = [f"- {title}" for title in titles if not any(character.isdigit() for character in title)]
    parts = [WORDING["unknown"][kind], *failures]
    if offered:
        parts.append("\n".join([say("nearest" if kind == "weak" else "instead"), *offered]))
    return Draft(text="\n\n".join(parts), status="unverified", uses=[])
