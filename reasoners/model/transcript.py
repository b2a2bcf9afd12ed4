"""Writes what a model is shown. Users' words and tool results go in as JSON data, never as instructions."""

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from core import attachments
from core.case import Reading
from core.privacy import mask_json
from core.reasoning import Turn
from housing.case import earlier, in_hand
from housing.case.facts import declared
from reasoners.model.wire import dumps

_LAST_CHARS = 1200


def as_data(value: object) -> str:
    return dumps(mask_json(value))


def conversation(
    turn: Turn, room: float = 1, earlier_chars: int = 300, /, **more: object
) -> list[BaseMessage]:
    """The earlier turns, then the question with what is known about the case. `more` comes last, in order.

    `room` is the share of the usual length that the model can take.
    """
    messages: list[BaseMessage] = []
    for past in turn.history:
        limit = int(room * (_LAST_CHARS if past is turn.history[-1] else earlier_chars))
        answer = past.text.partition("\n\n## 출처")[0]
        messages += [HumanMessage(past.question[:limit]), AIMessage(answer[:limit])]
    files = filter(None, (attachments.find(turn.store, turn.user_id, name) for name in turn.attachments))
    known = {
        "question": turn.question,
        "today": turn.today.isoformat(),
        "case": {key: value for key, value in turn.case.items() if key in declared()},
        "case_is_of": in_hand.home(turn) if turn.known else None,
        "user": _elsewhere(turn),
        "waiting_for": turn.open.needs if turn.open else turn.pending,
        "last_query": turn.last_query,
        "files": [{"name": file.name, "kind": (file.facts or {}).get("kind", "document")} for file in files],
        **more,
    }
    return [*messages, HumanMessage(as_data({key: value for key, value in known.items() if value}))]


def before_reading(turn: Turn) -> Turn:
    """The turn without what the embedded reasoner read in this message."""
    nothing = Reading(home=in_hand.home(turn))
    return in_hand.routed(turn, turn.route and turn.route.model_copy(update={"reading": nothing}))


def _elsewhere(turn: Turn) -> dict[str, str]:
    """In words, the facts that `case` lacks: those of the other home, and notes."""
    slots = (declared()[key].slot(in_hand.home(turn)) for key in turn.case if key in declared())
    here = set(map(earlier.memory_key, slots))
    return {fact.label: fact.value for fact in turn.memory if fact.key not in here}
