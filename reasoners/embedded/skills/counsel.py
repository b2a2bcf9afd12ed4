"""Answers from the routed guide, a document's passage or an article, and says so when none fits."""

from collections.abc import Sequence

from core.evidence import Choice
from core.reasoning import Asked, Draft, Observation, Plan, ToolCall, Turn
from ingest import documents, laws
from ingest.guides.guide import Guide
from ingest.guides.library import load
from reasoners.embedded.counselling import from_guide, from_law, from_passages
from reasoners.embedded.counselling.wording import DETAIL, WORDING, say
from reasoners.embedded.counselling.words import Word, content_words, fit, is_story
from reasoners.embedded.routing import topics

_LAW, _DOCUMENTS = "search_korean_law", "search_vector_store"
_RESTYLES = ("talk.easier", "talk.fuller", "plan.next")
_UNKNOWABLE = ("none.forecast", "none.private", "none.foreign")
_WORTH_OFFERING, _NEAR = 0.04, 0.015
_A_GUESS, _LARGELY = 0.5, 0.5
_WHOLLY, _PASSAGE_MARGIN = 0.8, 0.2
_PASSAGE_ANSWERS, _PASSAGE_NAMED, _PASSAGE_ADDS, _PASSAGE_UNPROMPTED = 0.7, 0.4, 0.6, 0.75
_ENOUGH_LETTERS, _FEW_LETTERS, _LEGAL_NAME = 7, 3, 6
_RESULTS, _CHOICES, _MOST_GUIDES = 8, 3, 4


def plan(turn: Turn) -> Plan | None:
    assert turn.route is not None
    shelf, asked, last = load(turn.settings).guides, _asked(turn), _last_guide(turn)
    topic, tools = asked[0].topic or "", turn.profile.tools
    if topic in _RESTYLES and last:
        call = ToolCall(tool="apply_rule", args={"topic": last})
        return Plan(
            refine_question=shelf[last].title, intention=topic, tool_plan=[call], follows=True, topic=topic
        )
    calls = further_calls(turn, [*asked, *(near_topics(turn) if topic in shelf else ())])
    query = turn.question
    if asked[0].leans and topic not in shelf and _was_quoted(turn):
        query = f"{query} {turn.history[-1].question[:200]}"
    if topic not in _UNKNOWABLE and _DOCUMENTS in tools:
        wanted = {"query": from_passages.search_query(query), "top_k": _RESULTS}
        filled = [name for name in turn.profile.collections if name in documents.collections(turn.settings)]
        calls += [ToolCall(tool=_DOCUMENTS, args={**wanted, "collection": name}) for name in filled]
    if topic == "none.off_topic" and not (calls and content_words(query)):
        return None
    needs_the_law = topic in ("none.unknown", "none.unsure") or _goes_beyond(turn, shelf.get(topic))
    if needs_the_law and _LAW in tools and laws.is_synced(turn.settings):
        calls.append(ToolCall(tool=_LAW, args={"query": query, "top_k": _RESULTS}))
    title = shelf[topic].title if topic in shelf else "자료 검색"
    return Plan(refine_question=query, intention=title, tool_plan=calls, follows=asked[0].leans, topic=topic)


def _goes_beyond(turn: Turn, guide: Guide | None) -> bool:
    """Whether a short question's words are largely missing from a guide that was only a guess."""
    assert turn.route is not None
    first = turn.route.asked[0]
    if not guide or first.leans or first.resumes or is_story(turn.question):
        return False
    return turn.route.scores.get(guide.id, 1) < _A_GUESS and fit(_words(turn), guide.everything) < _LARGELY


def near_topics(turn: Turn) -> list[Asked]:
    """The runners-up, which may add a line."""
    assert turn.route is not None
    shelf, first = load(turn.settings).guides, turn.route.asked[0]
    near = [
        name
        for name, share in turn.route.scores.items()
        if name in shelf and name != first.topic and share >= _NEAR
    ]
    return [] if first.resumes else [first.model_copy(update={"topic": name}) for name in near[:2]]


def further_calls(turn: Turn, asked: Sequence[Asked]) -> list[ToolCall]:
    named = dict.fromkeys(one.topic for one in asked if one.topic in load(turn.settings).guides)
    return [ToolCall(tool="apply_rule", args={"topic": topic}) for topic in named][:_MOST_GUIDES]


def _asked(turn: Turn) -> list[Asked]:
    """Where another skill's topic came to nothing, the best guide stands in."""
    assert turn.route is not None
    shelf, found = load(turn.settings).guides, []
    for place, one in enumerate(turn.route.asked):
        topic = next(iter(topics.guides_of(one.topic)), None) if one.topic else None
        if not place and topic not in shelf and topics.skill_of(topic or "") != "counsel":
            best = next(
                (name for name, share in turn.route.scores.items() if name in shelf and share > 0.1), None
            )
            topic = topics.stand_in(topic or "") or best or "none.unknown"
        found.append(one.model_copy(update={"topic": topic}))
    return found


def _last_guide(turn: Turn) -> str | None:
    shelf = load(turn.settings).guides
    for past in reversed(turn.history):
        used = [source.get("guide") for source in past.answer.get("sources", ())]
        for name in [*topics.guides_of(past.plan.get("topic") or ""), *used]:
            if name in shelf and past.answer.get("sources"):
                return str(name)
    return None


def _was_quoted(turn: Turn) -> bool:
    return any(
        source["kind"] == "document" for past in turn.history[-1:] for source in past.answer["sources"]
    )


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    asked, topic = _asked(turn), plan.topic or ""
    found = [evidence for observation in seen for evidence in observation.result.evidence]
    if topic in _RESTYLES and (whole := next((e for e in found if e.guide), None)):
        if topic == "talk.easier":
            return from_guide.easier(whole, turn.history[-1].text)
        return from_guide.fuller(whole) if topic == "talk.fuller" else from_guide.next_steps(whole)
    if topic in _UNKNOWABLE:
        return _unknown(turn, topic.removeprefix("none."))

    guide, words = load(turn.settings).guides.get(topic), _words(turn)
    quotes = from_passages.choose(turn, turn.question, seen)
    if quotes.passages and _document_answers(
        quotes, guide, words, ours=topic != "none.off_topic" or plan.follows
    ):
        adds_the_rule = guide and fit(words, guide.everything) >= _WHOLLY and not quotes.named
        return from_passages.answer(
            quotes.passages, next(e for e in found if e.guide) if adds_the_rule else None
        )
    if topic == "none.off_topic":
        return Draft(text="", status="out_of_scope")
    searched = [e for one in seen if one.call.tool == _LAW for e in one.result.evidence]
    if guide and (clear := from_law.clearest(words, searched)):
        return from_law.answer(*clear)
    if guide:
        is_last = turn.history[-1:] and turn.history[-1].plan.get("topic") == topic
        again = bool(topic == _last_guide(turn) and asked[0].leans and (is_last or not asked[0].resumes))
        if draft := from_guide.answer(turn, asked, seen, again=again):
            if turn.route and (turn.route.asked[0].topic or "").startswith("letters."):
                draft.text = draft.text.replace("\n", f"\n{say('no_form')}\n", 1)
                draft.status = "unverified"
            return _with_passage(draft, quotes, words)
        return _unknown(
            turn, "in_guide", from_guide.next_questions(guide, "".join(p.text for p in turn.history))
        )
    if topic == "none.unknown" and (clear := from_law.clearest(words, found)):
        return from_law.answer(*clear)
    choices = _choices(turn, without=_last_guide(turn) if topic == "talk.not_that" else None)
    if topic in ("none.unsure", "talk.not_that") and choices:
        listed = "\n".join(f"- {choice.label}" for choice in choices)
        return Draft(
            text=f"{say(topic.partition('.')[2])}\n{listed}", status="needs_info", uses=[], choices=choices
        )
    if topic.startswith(("talk.", "plan.")):
        return Draft(text=say("tell_more"), status="needs_info", uses=[])
    return _unknown(turn, "weak", choices, [one.result.summary for one in seen if not one.result.ok])


def _words(turn: Turn) -> list[Word]:
    return content_words(from_passages.without_document_names(turn.question))


def _with_passage(draft: Draft, quotes: from_passages.Quotes, words: list[Word]) -> Draft:
    is_specific = len(words) > 1  # One word is on many pages.
    passage = from_passages.aside([p for p in quotes.passages if p.coverage >= _PASSAGE_ADDS and is_specific])
    if not passage or f"## {DETAIL}\n" not in draft.text:
        return draft
    text = draft.text.replace(f"## {DETAIL}\n", f"## {DETAIL}\n{passage[1]}\n")
    return draft.model_copy(update={"text": text, "uses": [*(draft.uses or []), passage[0]]})


def _document_answers(
    quotes: from_passages.Quotes, guide: Guide | None, words: list[Word], *, ours: bool
) -> bool:
    share, quote = max(passage.coverage for passage in quotes.passages), quotes.passages[0].quote
    if quotes.named:
        # The cost of another procedure is no answer, and a guide on the one asked about is at hand.
        quoted = "".join(quote.split())
        if guide and any(w.terms and len(w.stem) >= _LEGAL_NAME and w.stem not in quoted for w in words):
            return False
        return share >= (_PASSAGE_NAMED if ours else _PASSAGE_ADDS)
    if not ours:
        # A long document has any two words somewhere, so small talk needs more than a match.
        share = max(share, fit(words, quote) - 0.1)
        if quotes.is_short:
            is_all_there = fit(words, quotes.passages[0].evidence.text) >= _PASSAGE_ADDS
            return is_all_there and share >= _PASSAGE_ADDS and sum(w.weight for w in words) >= _FEW_LETTERS
        return share >= _PASSAGE_UNPROMPTED and sum(word.weight for word in words) >= _ENOUGH_LETTERS
    if not guide:
        return (
            max(share, fit(words, quote) - 0.1) >= _PASSAGE_ADDS
            if quotes.is_short
            else share >= _PASSAGE_ANSWERS
        )
    known = guide.everything
    goes_further = any(
        len(w.stem) > 2 and w.stem in quote and not w.terms and w.stem not in known for w in words
    )
    return share >= (
        _PASSAGE_ADDS if goes_further else max(_PASSAGE_ANSWERS, fit(words, known) + _PASSAGE_MARGIN)
    )


def _choices(turn: Turn, without: str | None = None) -> list[Choice]:
    """The likeliest topics. After 그게 아니라, those that the rejected answer was chosen from."""
    assert turn.route is not None
    scores = turn.history[-1].plan.get("scores", {}) if without and turn.history else turn.route.scores
    least = 0 if without else _WORTH_OFFERING
    titles = (
        topics.title(turn, topic) for topic, share in scores.items() if share >= least and topic != without
    )
    return [Choice(label=title, message=title) for title in dict.fromkeys(filter(None, titles))][:_CHOICES]


def _unknown(turn: Turn, kind: str, choices: Sequence[Choice] = (), failures: Sequence[str] = ()) -> Draft:
    parts = [WORDING["unknown"][kind], *failures]
    if choices:
        parts.append("\n".join([say("nearest"), *(f"- {choice.label}" for choice in choices)]))
    parts += turn.profile.helplines[:1] and [say("where_to_ask", helpline=turn.profile.helplines[0])]
    return Draft(text="\n\n".join(parts), status="unverified", uses=[], choices=list(choices))
