"""Keeps what the user said about themselves. It runs after the answer has been streamed."""

import logging

from langgraph.runtime import get_runtime

from core import memory
from core.context import Context
from core.evidence import ToolResult
from core.reasoning import Observation, Turn
from core.state import State

log = logging.getLogger("jipsabu.turn")


def memory_update(state: State, turn: Turn) -> State:
    known = {fact.key: fact.value for fact in turn.memory}
    said = turn.reasoner.extract_facts(turn) if turn.profile.memory_fields else []
    new = [f for f in said if f.field in turn.profile.memory_fields and known.get(f.key, "") != f.value]
    for fact in new:
        memory.remember(turn.store, turn.user_id, fact.model_copy(update={"said_on": turn.today.isoformat()}))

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
        "steps": [{"result": f"새로 기억한 정보 {len(new)}건"}],
    }
    return update if get_runtime(Context).context.show_drafts else update | _without_evidence(state)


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
