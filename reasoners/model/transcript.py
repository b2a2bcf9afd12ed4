"""Writes what a model is shown. Users' words and tool results go in as JSON data, never as instructions."""

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from core import attachments
from core.privacy import mask_json
from core.reasoning import Turn
from reasoners.model.wire import dumps

_LAST_ANSWER_CHARS, _EARLIER_CHARS = 1200, 240


def as_data(value: object) -> str:
    return dumps(mask_json(value))


def conversation(turn: Turn, room: float = 1, /, **more: object) -> list[BaseMessage]:
    """The earlier turns, then the question with what is known about the case. `more` comes last, in order.

    `room` is the share of the usual length that the model can take.
    """
    messages: list[BaseMessage] = []
    for past in turn.history:
        limit = int(room * (_LAST_ANSWER_CHARS if past is turn.history[-1] else _EARLIER_CHARS))
        answer = past.text.partition("\n\n## 출처")[0]
        messages += [HumanMessage(past.question[: int(room * _LAST_ANSWER_CHARS)]), AIMessage(answer[:limit])]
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
