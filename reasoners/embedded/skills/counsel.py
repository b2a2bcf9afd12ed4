"""Answers from the best guide, a document's passage or an article, and says so when none fits.

`plan` decides whether the question is ours and which guides match; `compose` weighs them against what the
tools found. The thresholds were chosen on `bench/data` (docs/guides.md).
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from core.evidence import Evidence, Json
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from ingest import documents, guides, laws
from ingest.guides.library import Library, load
from ingest.guides.matching import Match, is_commercial
from ingest.laws.citations import find_citations
from reasoners.embedded.counselling import confidence, follow_up, from_guide, from_law, from_passages, scope
from reasoners.embedded.counselling.wording import WORDING, say
from reasoners.embedded.counselling.words import Word, content_words, fit

_LAW, _DOCUMENTS = "search_korean_law", "search_vector_store"
_CONFIDENT = 0.33
"""A guide with this score is preferred to an article that has the question's words."""
_RIVAL = 0.83
"""A guide that scores this share of the best one's is shown beside it."""
_OFFERED = {"weak": 0.17, "forecast": 0.4, "private": 0.3}
"""By the kind of refusal: the score that makes a guide worth suggesting."""
_WHOLLY, _PASSAGE_MARGIN, _TITLE_BONUS = 0.8, 0.2, 0.25
_PASSAGE_ANSWERS, _PASSAGE_NAMED, _PASSAGE_ADDS, _PASSAGE_UNPROMPTED = 0.7, 0.4, 0.6, 0.75
_ENOUGH_LETTERS, _LEGAL_NAME = 7, 6
_RESULTS = 8


@dataclass(frozen=True)
class _Reading:
    """How `plan` understood the message."""

    query: str
    matches: list[Match] = field(default_factory=list)
    apt: list[Match] = field(default_factory=list)
    """Those to answer from."""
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
        # With no guide and no statute text, the law search has nothing to quote.
        if _LAW in tools and reading.ours and (reading.apt or laws.is_synced(turn.settings)):
            calls.append(ToolCall(tool=_LAW, args={"query": reading.query, "top_k": _RESULTS}))
        if _DOCUMENTS in tools and not reading.style:
            wanted = {"query": from_passages.without_document_names(reading.query), "top_k": _RESULTS}
            calls += [
                ToolCall(tool=_DOCUMENTS, args={**wanted, "collection": c}) for c in turn.profile.collections
            ]
    return Plan(
        refine_question=reading.query,
        intention=reading.apt[0].guide.title if reading.apt else "자료 검색",
        tool_plan=calls,
        follows=reading.follows,
        notes={**vars(reading), **{key: _named(getattr(reading, key)) for key in ("matches", "apt")}},
    )


def _named(matches: Sequence[Match]) -> list[tuple[str, float]]:
    return [(match.guide.id, float(match.score)) for match in matches]


def _as_new_question(turn: Turn, library: Library) -> _Reading | None:
    question, collections = turn.question, turn.profile.collections
    signs = scope.signs(question, collections)
    matches = library.matcher.match(question, collections, _RESULTS)
    cited = {(citation.law, citation.article) for citation in find_citations(question)}
    matches = ([match for match in matches if cited.intersection(match.guide.articles)] or matches)[:3]
    hinted = signs.sure or (signs.maybe > 0 and not signs.elsewhere)
    if hinted and (kind := scope.unknowable(question)):
        return _Reading(question, matches, unknowable=kind)
    if scope.is_ours(question, signs, matches):
        return _Reading(question, matches, _apt(turn, matches))
    has_documents = _DOCUMENTS in turn.profile.tools and set(collections) & set(
        documents.collections(turn.settings)
    )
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
        return _Reading(guide.title, apt=[Match(guide, 1)], follows=True, style=style)
    matches = follow_up.other_premises(question, guide, library)
    if matches is None:
        if not follow_up.leans_on(question, signs, guide):
            return None
        matches = follow_up.in_context(question, guide, library)
        if not matches or not follow_up.covers(question, matches[0].guide):
            return None
    topic = matches[0].guide.title if matches else guide.title
    return _Reading(f"{topic}: {question}"[:2000], matches, matches, follows=True)


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    shelf = load(turn.settings).guides
    matched = {key: [Match(shelf[n], score) for n, score in plan.notes[key]] for key in ("matches", "apt")}
    notes: Json = {**plan.notes, **matched}
    reading = _Reading(**notes)
    if reading.unknowable:
        return _unknown(reading.unknowable, reading.matches)
    found = [evidence for observation in seen for evidence in observation.result.evidence]
    best = reading.apt[0] if reading.apt else None
    matching = [evidence for match in reading.apt if (evidence := _guide(turn, match, found))]
    if reading.style and matching:
        return (from_guide.easier if reading.style == "easier" else from_guide.fuller)(matching[0])

    words = _words(turn)
    is_confident = best is not None and best.score >= _CONFIDENT
    guide_fit = fit(words, best.guide.everything) if best else 0
    quotes = from_passages.choose(turn, turn.question, seen)
    if quotes.passages and _document_answers(quotes, reading, words, guide_fit):
        adds_the_rule = is_confident and guide_fit >= _WHOLLY and not quotes.named
        return from_passages.answer(quotes.passages, matching[0] if adds_the_rule else None)
    if not reading.ours:
        return Draft(text="", status="out_of_scope")
    if not (is_confident or reading.follows or guide_fit >= _WHOLLY) and (
        clear := from_law.clearest(words, found)
    ):
        return from_law.answer(*clear)
    if best is None or not matching:
        return _unknown("weak", reading.matches, [o.result.summary for o in seen if not o.result.ok])
    is_specific = len(words) > 1  # One word is on many pages.
    return from_guide.answer(
        matching[0],
        words,
        rivals=matching[1:],
        passage=from_passages.aside(
            [p for p in quotes.passages if p.coverage >= _PASSAGE_ADDS and is_specific]
        ),
        caution=say("for_a_home")
        if best.guide.applies_to == "주택" and is_commercial(turn.question)
        else None,
    )


def _words(turn: Turn) -> list[Word]:
    return content_words(from_passages.without_document_names(turn.question))


def _apt(turn: Turn, matches: Sequence[Match]) -> list[Match]:
    """Of the best match and its near equals, those that are about the question."""
    words, close = _words(turn), [match for match in matches if match.score >= _RIVAL * matches[0].score]
    close.sort(key=lambda match: -match.score * (1 + _TITLE_BONUS * fit(words, match.guide.title)))
    return [match for match in close if confidence.answers(turn.question, words, match)][:2]


def _guide(turn: Turn, match: Match, found: Sequence[Evidence]) -> Evidence | None:
    """As a tool returned it. The thread's context can favour a guide that the tools did not."""
    returned = next((evidence for evidence in found if evidence.guide == match.guide.id), None)
    return returned or guides.get(turn.settings, match.guide.id)


def _document_answers(
    quotes: from_passages.Quotes, reading: _Reading, words: list[Word], guide_fit: float
) -> bool:
    share = max(passage.coverage for passage in quotes.passages)
    if quotes.named:
        # The cost of another procedure is no answer, and a guide on the one asked about is at hand.
        quoted = "".join(quotes.passages[0].quote.split())
        if reading.apt and any(
            w.terms and len(w.stem) >= _LEGAL_NAME and w.stem not in quoted for w in words
        ):
            return False
        return share >= (_PASSAGE_NAMED if reading.ours else _PASSAGE_ADDS)
    if not reading.ours and not reading.follows:
        # A long document has any two words somewhere, so small talk needs more than a match.
        share = max(share, fit(words, quotes.passages[0].quote) - 0.1)
        return share >= _PASSAGE_UNPROMPTED and sum(word.weight for word in words) >= _ENOUGH_LETTERS
    if not reading.apt:
        return share >= _PASSAGE_ANSWERS
    quote, guide = quotes.passages[0].quote, reading.apt[0].guide.everything
    goes_further = any(
        len(w.stem) > 2 and w.stem in quote and not w.terms and w.stem not in guide for w in words
    )
    return share >= (_PASSAGE_ADDS if goes_further else max(_PASSAGE_ANSWERS, guide_fit + _PASSAGE_MARGIN))


def _unknown(kind: str, matches: Sequence[Match], failures: Sequence[str] = ()) -> Draft:
    """Offers the nearest topics by title, leaving out any with a figure, which would be a claim."""
    titles = [m.guide.title for m in matches if m.score >= _OFFERED.get(kind, 1)]
    offered = [f"- {title}" for title in titles if not any(character.isdigit() for character in title)]
    parts = [WORDING["unknown"][kind], *failures]
    if offered:
        parts.append("\n".join([say("nearest" if kind == "weak" else "instead"), *offered]))
    return Draft(text="\n\n".join(parts), status="unverified", uses=[])
