"""The graph's state. Every key is typed, and all but the request's own and `aside` are stored."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, Literal, Self

from langchain_core.messages import AnyMessage
from langgraph.channels import LastValue, UntrackedValue
from langgraph.graph.message import add_messages
from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from core.errors import InputError, field_problems
from core.evidence import Evidence, Json
from core.reasoning import Draft, Observation, Plan, Route, ToolCall, Usage, Verdict

MAX_TOOL_ROUNDS = 6
SPARE_TOOL_ROUNDS = 2
MAX_CALLS_PER_ROUND = 6
MAX_RETRIES = 3
WORKING_KEYS = ("route", "plan", "observations", "draft", "verdict", "progress")
"""What a turn works in. Any of them may hold words that have not passed the judge."""


class Progress(BaseModel):
    """How far the turn has come, and what the routers need of its profile."""

    on_failure: Literal["unverified", "handoff"] = "unverified"
    calls: list[ToolCall] | None = None
    """Those that `compose` asked for. None in the first round, which runs the plan's."""
    rounds: int = 0
    retries: int = 0
    usage: Usage = Field(default_factory=Usage)


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


class Typed(LastValue[Any]):
    """Stored as plain JSON, so that any checkpointer holds it, and validated when read back or edited."""

    def checkpoint(self) -> Any:
        return _adapter(self.typ).dump_python(self.value, mode="json") if self.is_available() else self.value

    def from_checkpoint(self, checkpoint: Any) -> Self:
        restored = super().from_checkpoint(checkpoint)
        if restored.is_available():
            restored.value = self._valid(checkpoint)
        return restored

    def update(self, values: Sequence[Any]) -> bool:
        return super().update([self._valid(value) for value in values])

    def _valid(self, value: Any) -> Any:
        try:
            return _adapter(self.typ).validate_python(value)
        except ValidationError as error:
            raise InputError(f"{self.key} 값의 형식이 맞지 않습니다. {field_problems(error)}") from None


class Input(TypedDict, total=False):
    messages: Annotated[list[AnyMessage], add_messages]
    question: Annotated[str, UntrackedValue]
    attachments: Annotated[list[str], UntrackedValue]


class Output(TypedDict, total=False):
    messages: Annotated[list[AnyMessage], add_messages]
    answer: Json | None
    aside: Annotated[list[Json], UntrackedValue]
    """Headlines that their provider does not allow to be stored."""


class State(Input, Output, total=False):
    case: Json
    """`slots` has the facts that do not outlive the thread, and the rest is the tools' notes."""
    pending: Json | None
    last_query: Json | None
    topic_start: int
    """The index in `messages` at which the present topic began."""
    files: list[str]
    handoff: str | None
    """The id of the ticket while a person has the thread."""
    steps: list[Json]
    route: Annotated[Route | None, Typed]
    plan: Annotated[Plan | None, Typed]
    observations: Annotated[list[Observation], Typed]
    draft: Annotated[Draft | None, Typed]
    verdict: Annotated[Verdict | None, Typed]
    progress: Annotated[Progress, Typed]


def route_of(state: State) -> Route:
    if (route := state.get("route")) is None:
        raise InputError("이 단계는 classify 다음에만 실행할 수 있습니다. 질문(question)부터 보내 주세요.")
    return route


def draft_of(state: State) -> Draft:
    if (draft := state.get("draft")) is None:
        raise InputError("이 단계에는 초안(draft)이 있어야 합니다. 초안을 넣거나 compose부터 실행해 주세요.")
    return draft


def evidence_of(state: State) -> list[Evidence]:
    return [item for observation in state["observations"] for item in observation.result.evidence]


def advanced(state: State, **changes: Any) -> Progress:
    return state["progress"].model_copy(update=changes)
