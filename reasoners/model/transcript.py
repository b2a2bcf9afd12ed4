"""Writes what a model is shown. Users' words and tool results go in as JSON data, never as instructions."""

from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from core import attachments
from core.evidence import Evidence, Json
from core.privacy import mask_json
from core.reasoning import Observation, Turn
from reasoners.model.client import dumps

_EVIDENCE_CHARS = 8000
_EARLIER_ANSWER_CHARS = 1200
_SHOWN = {"kind", "title", "law", "article", "number", "effective", "source_file", "page", "warning"}


def as_data(value: object) -> str:
    return dumps(mask_json(value))


def conversation(turn: Turn, **more: object) -> list[BaseMessage]:
    """The earlier turns, then the question with what is known about the case."""
    messages: list[BaseMessage] = []
    for past in turn.history:
        answer = past.text.partition("\n\n## 출처")[0][:_EARLIER_ANSWER_CHARS]
        messages += [HumanMessage(past.question), AIMessage(answer)]
    files = filter(None, (attachments.find(turn.store, turn.user_id, name) for name in turn.attachments))
    known = {
        "question": turn.question,
        "today": turn.today.isoformat(),
        "user": {fact.label + fact.key.removeprefix(fact.field): fact.value for fact in turn.memory},
        "case": turn.case,
        "waiting_for_reply": turn.pending,
        "last_query": turn.last_query,
        "files": [{"name": file.name, "kind": (file.facts or {}).get("kind", "document")} for file in files],
        **more,
    }
    return [*messages, HumanMessage(as_data({key: value for key, value in known.items() if value}))]


def shown(evidence: Evidence) -> Json:
    view = {**evidence.model_dump(include=_SHOWN, exclude_none=True), "text": evidence.text[:_EVIDENCE_CHARS]}
    if evidence.cites:
        view["cites"] = [cite.number or f"{cite.law} {cite.article}" for cite in evidence.cites]
    return view


def _result(observation: Observation) -> Json:
    result = observation.result
    view = {"ok": result.ok, "summary": result.summary, "evidence": [shown(item) for item in result.evidence]}
    return {**view, "missing": result.missing} if result.missing else view


def tool_messages(seen: Sequence[Observation]) -> list[BaseMessage]:
    if not seen:
        return []
    calls = [
        {"id": f"call{n:05}", "name": s.call.tool, "args": mask_json(s.call.args)} for n, s in enumerate(seen)
    ]
    results = [ToolMessage(as_data(_result(s)), tool_call_id=f"call{n:05}") for n, s in enumerate(seen)]
    return [AIMessage("", tool_calls=calls), *results]


def plain_results(seen: Sequence[Observation]) -> list[Json]:
    """For an endpoint that has no tool calls."""
    return [{"tool": observation.call.tool, **_result(observation)} for observation in seen]
