"""Times each node and streams it as a step."""

import time
from typing import Protocol

from langgraph.config import get_stream_writer

from core.evidence import Json
from core.state import State


class Node(Protocol):
    def __call__(self, state: State) -> State: ...


def milliseconds_since(start: float) -> int:
    return round((time.perf_counter() - start) * 1000)


def announce(step: Json) -> Json:
    get_stream_writer()({"step": step})
    return step


def stepped(name: str, node: Node) -> Node:
    """A node may return `steps` of its own: whole ones (already announced), or one detail without `ms`."""

    def run(state: State) -> State:
        start = time.perf_counter()
        update = node(state)
        own = update.get("steps") or [{}]
        if "ms" not in own[0]:
            own = [announce({"node": name, "ms": milliseconds_since(start), **own[0]})]
        update["steps"] = [*state.get("steps", []), *own]
        if answer := update.get("answer"):
            # Filled in place: the answer's message holds the same list.
            answer["steps"][:] = update["steps"]
        return update

    return run
