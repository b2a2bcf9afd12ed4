"""Adds what was said, and what a paper showed, to the case. It runs after the answer has been streamed."""

import logging

from langgraph.runtime import get_runtime

from core.case import Case, Reading, Said, Value
from core.context import Context
from core.evidence import Json, ToolResult
from core.reasoning import Observation, Turn
from core.state import State, route_of
from housing.case import memory
from housing.case.merging import current, merged
from nodes.turns import notes, stored

log = logging.getLogger("jipsabu.turn")


def memory_update(state: State, turn: Turn) -> State:
    context = get_runtime(Context).context
    case, changed = _remember(state, turn, context)
    answer = state["answer"] or {}
    log.info(
        "turn",
        extra={
            "profile": turn.profile.name,
            "status": answer["status"],
            "reasoner": answer["reasoner"],
            "ms": sum(step["ms"] for step in state["steps"]),
            "model_calls": turn.usage.calls,
            "input_tokens": turn.usage.input_tokens,
            "output_tokens": turn.usage.output_tokens,
            "retries": state["progress"].retries,
            "tool_rounds": state["progress"].rounds,
            "fallbacks": len(turn.usage.fallbacks),
        },
    )
    update: State = {
        "answer": {**answer, "steps": []},
        "steps": [{"result": f"새로 기억한 정보 {changed}건"}],
        "case": case,
    }
    return update if context.show_drafts else update | _without_evidence(state)


def _remember(state: State, turn: Turn, context: Context) -> tuple[Json, int]:
    """Store what outlives the thread. Gives what the thread keeps itself, and how many facts changed."""
    reading = route_of(state).reading or Reading(home=turn.case.get("home", "now"))
    stamp = Value(value=None, on=turn.today.isoformat(), thread_id=turn.thread_id, message_id=turn.message_id)
    case = turn.kept
    for carry in (seen.result.carry for seen in state["observations"] if seen.result.carry.read):
        shown = [Said(key=key, value=value) for key, value in carry.read.items()]
        paper = Reading(facts=shown, home=reading.home, another_home=carry.another_home)
        case = merged(case, paper, stamp.model_copy(update={"source": "paper"}))
        reading = reading.model_copy(update={"another_home": False})
    case = merged(case, reading, stamp)
    if "erases" in reading.moves:
        case = Case(
            slots={slot: values if slot in current(case) else [] for slot, values in case.slots.items()}
        )
    lasting, passing = memory.split(case, turn.profile.memory_fields)
    changed = memory.save(turn.store, turn.user_id, stored(context), lasting)
    own = {**notes(state), "home": reading.home} if reading.facts or route_of(state).asked else notes(state)
    return own | passing.model_dump(mode="json", exclude_defaults=True), changed


def _without_evidence(state: State) -> State:
    """A finished turn keeps what was decided. The texts that it read would multiply the thread's size."""
    draft, verdict = state["draft"], state["verdict"]
    return {
        "observations": [
            Observation(call=seen.call, result=ToolResult(ok=seen.result.ok, summary=seen.result.summary))
            for seen in state["observations"]
        ],
        "draft": draft and draft.model_copy(update={"uses": None}),
        "verdict": verdict and verdict.model_copy(update={"relied_on": []}),
    }
