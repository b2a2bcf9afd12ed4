"""The graph's state. Untracked keys are never checkpointed, so they cannot leak into the next turn."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

from langchain_core.messages import AnyMessage
from langgraph.channels import UntrackedValue
from langgraph.graph.message import add_messages
from typing_extensions import TypedDict

from core.evidence import Evidence, Json
from core.reasoning import Draft, Observation, Plan, Route, ToolCall, Turn, Verdict

MAX_TOOL_ROUNDS = 6
SPARE_TOOL_ROUNDS = 2
MAX_CALLS_PER_ROUND = 6
MAX_RETRIES = 3


@dataclass(frozen=True)
class Work:
    """One turn's work in progress."""

    turn: Turn
    route: Route
    plan: Plan | None = None
    calls: tuple[ToolCall, ...] = ()
    """Waiting to be run."""
    seen: tuple[Observation, ...] = ()
    rounds: int = 0
    draft: Draft | None = None
    verdict: Verdict | None = None
    retries: int = 0
    relied_on: tuple[Evidence, ...] = ()
    checks: tuple[str, ...] = ()

    @property
    def evidence(self) -> list[Evidence]:
        return [item for observation in self.seen for item in observation.result.evidence]


class Sealed:
    """Holds the work so that no stream, event or trace can print a draft that has not been approved."""

    __slots__ = ("_work",)

    def __init__(self, work: Work) -> None:
        self._work = work

    def open(self) -> Work:
        return self._work


class Input(TypedDict, total=False):
    messages: Annotated[list[AnyMessage], add_messages]
    question: Annotated[str, UntrackedValue]
    attachments: Annotated[list[str], UntrackedValue]


class Output(TypedDict, total=False):
    messages: Annotated[list[AnyMessage], add_messages]
    answer: Json | None
    aside: Annotated[list[Json], UntrackedValue]


class State(Input, Output, total=False):
    case: Json
    pending: Json | None
    last_query: Json | None
    topic_start: int
    """The index in `messages` at which the present topic began."""
    files: list[str]
    handoff: str | None
    """The id of the ticket while a person has the thread."""
    steps: Annotated[list[Json], UntrackedValue]
    work: Annotated[Any, UntrackedValue]


def work_of(state: State) -> Work:
    sealed: Sealed = state["work"]
    return sealed.open()


def advance(work: Work, **changes: Any) -> State:
    """The update that moves the work on."""
    return {"work": Sealed(replace(work, **changes))}
