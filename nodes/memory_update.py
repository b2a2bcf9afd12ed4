"""Keeps what the user said about themselves. It runs after the answer has been streamed."""

import logging

from core import memory
from core.state import State, work_of

log = logging.getLogger("jipsabu.turn")


def memory_update(state: State) -> State:
    work = work_of(state)
    turn = work.turn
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
            "retries": work.retries,
            "tool_rounds": work.rounds,
            "fallbacks": len(turn.usage.fallbacks),
        },
    )
    return {"answer": {**answer, "steps": []}, "steps": [{"result": f"새로 기억한 정보 {len(new)}건"}]}
