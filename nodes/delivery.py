"""Turns an approved draft into the answer, its message and what the thread keeps."""

import uuid
from collections.abc import Iterable, Sequence

from langchain_core.messages import AIMessage

from checks.grounding import flatten
from core import phones
from core.answer import Answer, Understood
from core.evidence import Download, Evidence, Json, ToolResult
from core.markdown import escape
from core.privacy import mask_json
from core.reasoning import PASS_SCORE, Draft, Observation, Turn, Verdict
from core.state import State, route_of
from housing.case.facts import declared
from nodes import person

_LAW = ("statute", "guide", "case", "interpretation", "calculation")
_LISTED = ("statute", "case", "interpretation", "document", "news")


def deliver(
    state: State,
    turn: Turn,
    draft: Draft,
    seen: Sequence[Observation] = (),
    relied_on: Sequence[Evidence] = (),
    checks: Sequence[str] = (),
) -> State:
    results = [observation.result for observation in seen]
    sources = _distinct(relied_on)
    query = next((result for result in reversed(results) if result.ok and result.sql), None)
    helplines = [*turn.profile.helplines, turn.profile.expert_notice or ""]
    actions = [action for result in results for action in result.actions if draft.applies]
    worked = results if draft.applies or draft.status != "needs_info" else []
    text = _whole_text(turn, draft, sources, results) + person.offer(state, turn, draft, results)
    answer = Answer(
        text=phones.linked(text, helplines),
        status=draft.status,
        reasoner=draft.author,
        sources=[source.source() for source in sources],
        calculations=[item for result in worked for item in result.calculations],
        sql=query.sql if query else None,
        table=next((result.table for result in reversed(results) if result.table), None),
        chart=query.chart if query else next((r.chart for r in reversed(results) if r.chart), None),
        report=next((result.report for result in reversed(results) if result.report), None),
        downloads=_named_apart([item for result in worked for item in result.downloads]),
        choices=draft.choices,
        understood=_understood(turn, results) if draft.applies else [],
        actions=[one.model_copy(update={"text": phones.linked(one.text, helplines)}) for one in actions],
        replies=person.new_replies(state["messages"]),
        checks=list(checks),
    )
    plain: Json = mask_json(answer.model_dump(mode="json"))
    plan = state["plan"] and state["plan"].shown() | {"scores": route_of(state).scores}
    kept = {"answer": {key: value for key, value in plain.items() if key != "text"}, "plan": mask_json(plan)}
    message = AIMessage(plain["text"], id=str(uuid.uuid4()), response_metadata=kept)
    return (
        _carried(state, draft, results) | _approved(state, draft) | {"messages": [message], "answer": plain}
    )


def _understood(turn: Turn, results: Sequence[ToolResult]) -> list[Understood]:
    used = {key: declared()[key] for result in results for key in result.understood if key in turn.case}
    home = turn.route.reading.home if turn.route and turn.route.reading else "now"
    return [
        Understood(key=fact.slot(home), label=fact.label, value=fact.show(turn.case[key]))
        for key, fact in used.items()
    ]


def _approved(state: State, draft: Draft) -> State:
    """The working keys without any words that did not pass: the draft is now the one that was sent."""
    verdict = state["verdict"]
    if verdict and verdict.score < PASS_SCORE:
        verdict = Verdict(score=verdict.score)
    return {"draft": draft, "verdict": verdict, "route": route_of(state).model_copy(update={"reply": None})}


def _carried(state: State, draft: Draft, results: Sequence[ToolResult]) -> State:
    case = dict(state.get("case", {}))
    # A detour does not abandon a topic that waits for a fact. A look-up's question lasts one turn.
    waits = route_of(state).kind == "simple" or "topic" in (state.get("pending") or {})
    update: State = {"pending": state.get("pending") if waits else None}
    for carry in [*(result.carry for result in results), draft.carry]:
        case.update(carry.case)
        if carry.pending is not None:
            update["pending"] = carry.pending
        if carry.last_query is not None:
            update["last_query"] = carry.last_query
    update["case"] = {key: value for key, value in case.items() if value is not None}
    return update


def _distinct(evidence: Iterable[Evidence]) -> list[Evidence]:
    found: dict[tuple[object, ...], Evidence] = {}
    for item in evidence:
        name = (
            (item.law, item.article) if item.kind == "statute" else (item.title, item.source_file, item.page)
        )
        found.setdefault((item.kind, *name, item.text if item.kind == "document" else ""), item)
    return list(found.values())


def _named_apart(files: Sequence[Download]) -> list[Download]:
    """Two calls to one tool give two files of one name."""
    named = []
    for place, file in enumerate(files):
        if file not in files[:place]:
            count = len({other.text for other in files[: place + 1] if other.name == file.name})
            suffix = f".{file.format}" if file.name.endswith(f".{file.format}") else ""
            numbered = f"{file.name.removesuffix(suffix)} ({count}){suffix}"
            named.append(file.model_copy(update={"name": numbered}) if count > 1 else file)
    return named


def _whole_text(turn: Turn, draft: Draft, sources: Sequence[Evidence], results: Sequence[ToolResult]) -> str:
    notices = [item.warning for item in flatten(sources) if item.warning]
    notices += [notice for result in results for notice in result.notices]
    notices += turn.usage.fallbacks[:1]
    expert = turn.profile.expert_notice
    if expert and draft.status in ("answered", "unverified") and any(s.kind in _LAW for s in sources):
        notices.append(expert)
    parts = [draft.text.strip()]
    if listed := _source_lines(sources):
        parts.append("## 출처\n" + "\n".join(f"- {line}" for line in listed))
    parts += [f"※ {notice}" for notice in dict.fromkeys(notices) if notice not in draft.text]
    return "\n\n".join(parts)


def _source_lines(sources: Sequence[Evidence]) -> list[str]:
    listed = [source for source in sources if source.kind in _LISTED]
    if not any(source.kind == "statute" for source in listed):
        listed += [source for source in sources if source.kind == "guide"]
    return list(dict.fromkeys(map(_source_line, listed)))


def _source_line(source: Evidence) -> str:
    if source.kind == "document":
        return escape(source.source_file or source.title) + source.place
    if source.kind == "guide":
        return f"집사부 안내 「{source.title}」" + (f" ({source.effective} 기준)" if source.effective else "")
    name = f"{source.law} {source.article}" if source.kind == "statute" else escape(source.title)
    if source.number and source.number not in name:
        name = f"{source.number} {name}"
    # Before a sync the text is not at hand, so the line links to the official one.
    if source.url and (source.kind == "news" or not source.text):
        label = name.replace("[", "［").replace("]", "］")
        return f"[{label}]({source.url.replace(' ', '%20').replace('(', '%28').replace(')', '%29')})"
    return name
