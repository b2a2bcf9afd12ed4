"""Runs a node with its turn, times it and streams it as a step."""

import time
from collections.abc import Callable
from typing import Protocol

from langgraph.config import get_stream_writer
from langgraph.runtime import Runtime

from core.context import Context
from core.evidence import Json
from core.reasoning import Turn
from core.state import Progress, State
from nodes.turns import THREAD_KEYS, inherited, turn_of

Step = Callable[[State, Turn], State]


class Node(Protocol):
    def __call__(self, state: State, *, runtime: Runtime[Context]) -> State: ...


def milliseconds_since(start: float) -> int:
    return round((time.perf_counter() - start) * 1000)


def announce(step: Json) -> Json:
    get_stream_writer()({"step": step})
    return step


def stepped(name: str, step: Step, *, first: bool = False) -> Node:
    """A step may return `steps` of its own: whole ones (already announced), or one detail without `ms`."""

    def run(state: State, *, runtime: Runtime[Context]) -> State:
        start, context = time.perf_counter(), runtime.context
        fresh = _fresh(state, context) if first else {}
        state = state | fresh
        state.setdefault("progress", Progress())
        turn = turn_of(state, context)
        update = fresh | step(state, turn)
        if turn.usage != state["progress"].usage:
            progress = update.get("progress", state["progress"])
            update["progress"] = progress.model_copy(update={"usage": turn.usage})

        own = update.get("steps") or [{}]
        if "ms" not in own[0]:
            own = [announce({"node": name, "ms": milliseconds_since(start), **own[0]})]
        update["steps"] = [*state.get("steps", []), *own]
        if answer := update.get("answer"):
            # Filled in place: the answer's message holds the same list.
            answer["steps"][:] = update["steps"]
        if context.nested and name == "memory_update" and state["messages"][-1].type == "ai":
            kept = {key: value for key, value in (state | update).items() if key in THREAD_KEYS}
            last = state["messages"][-1]
            update["messages"] = [
                last.model_copy(update={"response_metadata": {**last.response_metadata, "thread": kept}})
            ]
        return update

    return run


def _fresh(state: State, context: Context) -> State:
    """Nothing of the last turn's work reaches this one."""
    return inherited(state) | {
        "answer": None,
        "steps": [],
        "route": None,
        "plan": None,
        "observations": [],
        "draft": None,
        "verdict": None,
        "progress": Progress(on_failure=context.profile.on_failure),
    }
