"""The turn that is being answered, the decisions made about it, and who makes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field, model_validator

from core.case import Case, Open, Reading, Value
from core.evidence import Carry, Choice, Evidence, Json, ToolResult
from core.profile import Profile
from core.settings import Settings

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

Status = Literal["answered", "needs_info", "unverified", "out_of_scope", "handed_off"]
Author = Literal["model", "embedded"]
PASS_SCORE = 4


class Fact(BaseModel):
    """A fact of the case in words, as `memory show` lists it."""

    key: str
    field: str
    label: str
    value: str
    said_on: str = ""


@dataclass(frozen=True)
class Exchange:
    """An earlier question and its approved answer."""

    question: str
    text: str
    answer: Json
    plan: Json


@dataclass
class Usage:
    """How a turn's model calls went."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    fallbacks: list[str] = field(default_factory=list)
    """Korean notices of why the embedded reasoner stood in."""
    model_is_down: bool = False


@dataclass(frozen=True)
class Turn:
    """All that a reasoner or a tool may know. A direct tool call has no question or history."""

    settings: Settings
    store: "BaseStore"
    reasoner: "Reasoner"
    profile: Profile
    user_id: str
    today: date
    thread_id: str = ""
    question: str = ""
    message_id: str = ""
    history: Sequence[Exchange] = ()
    """Oldest first, within the profile's window."""
    route: "Route | None" = None
    """With the message's reading, once it has been classified."""
    kept: Case = field(default_factory=Case)
    """The case as it stood before this message."""
    known: Mapping[str, Value] = field(default_factory=dict)
    """By fact: the person's and those of the home in question, with this message's and its what-ifs."""
    case: Json = field(default_factory=dict)
    """The values of `known`, and the tools' own notes on the thread."""
    memory: Sequence[Fact] = ()
    """The whole case in words."""
    pending: Json | None = None
    open: Open | None = None
    """`pending`, typed."""
    last_query: Json | None = None
    attachments: Sequence[str] = ()
    """Ids of every file attached in this thread, oldest first."""
    new_attachments: Sequence[str] = ()
    """Those attached to this question."""
    usage: Usage = field(default_factory=Usage)
    rejected: "Verdict | None" = None
    """While a draft is being written again, the verdict on the last one."""


class Args(BaseModel):
    """A tool's arguments. Field descriptions are shown to models and MCP clients."""

    model_config = ConfigDict(extra="forbid")


class ToolCall(BaseModel):
    tool: str
    args: Json = Field(default_factory=dict)
    by_model: bool = False


class Observation(BaseModel):
    call: ToolCall
    result: ToolResult


class Plan(BaseModel):
    refine_question: str
    intention: str
    tool_plan: list[ToolCall] = Field(default_factory=list)
    follows: bool = False
    """Whether the question continues the last turn."""
    topic: str | None = None
    skill: str | None = None
    """The embedded skill that made this plan. The embedded reasoner fills it in."""
    notes: Json = Field(default_factory=dict)
    """What a skill passes from its `plan` to its `compose`, as plain JSON."""

    def shown(self) -> Json:
        """As the planner's step and the answer's message hold it."""
        return self.model_dump(mode="json", exclude={"notes": True, "tool_plan": {"__all__": {"by_model"}}})


class Asked(BaseModel):
    """One question of a message, and the topic that answers it."""

    question: str
    topic: str | None
    """None when nothing does."""
    leans: bool = False
    """It makes sense only after what was said before."""
    resumes: bool = False
    """It completes or corrects the open topic."""


class Route(BaseModel):
    kind: Literal["simple", "tools", "decline", "handoff"]
    intent: str = ""
    follows: bool = False
    reading: Reading | None = None
    asked: list[Asked] = Field(default_factory=list)
    scores: dict[str, float] = Field(default_factory=dict)
    """The likeliest topics, best first."""
    supposed: Json = Field(default_factory=dict)
    """An earlier turn's what-if, which this one goes on with."""
    reply: "Draft | None" = None
    proposal: Plan | None = None
    """A reply or a plan that came with the routing decision, which saves a second call."""
    author: Author = "embedded"

    @property
    def need_tools(self) -> bool:
        return self.kind == "tools"


class Draft(BaseModel):
    """Korean Markdown without 출처 or the expert notice, which code adds."""

    text: str
    status: Status = "answered"
    """`out_of_scope` leads to the decline step; `handed_off` to the hand-off, with `text` as the reason."""
    uses: list[Evidence] | None = None
    """The tool evidence that the text rests on. None leaves it to the code checks to find out."""
    choices: list[Choice] = Field(default_factory=list)
    applies: bool = True
    """False when the text leaves the tools' verdicts out, and so rests on none of the case's facts."""
    carry: Carry = Field(default_factory=Carry)
    author: Author = "embedded"
    sums: list[str] = Field(default_factory=list)
    """The expressions that a model wrote, whose values code has put in the text."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: object) -> object:
        """A developer who edits a paused run may give the text alone."""
        return {"text": given} if isinstance(given, str) else given


class Fault(BaseModel):
    label: str
    """The kind of fault. It may be shown."""
    detail: str
    """It may quote the draft, so it goes only to the writer."""
    sentence: str = ""
    """Empty for a fault of the whole draft."""


class Verdict(BaseModel):
    score: int = Field(ge=0, le=5)
    reason: str = ""
    relied_on: list[Evidence] = Field(default_factory=list)
    checks: list[str] = Field(default_factory=list)
    """Korean lines on what code held against the evidence."""
    faults: list[Fault] = Field(default_factory=list)
    draft: Draft | None = None
    """The draft that failed, for the writer to mend."""


class Reasoner(Protocol):
    """Chooses and phrases. Code finds, counts and checks."""

    def classify(self, turn: Turn) -> Route: ...

    def small_talk(self, turn: Turn, route: Route) -> Draft: ...

    def plan(self, turn: Turn, route: Route) -> Plan: ...

    def compose(
        self, turn: Turn, plan: Plan, seen: Sequence[Observation], *, feedback: str | None, may_call: bool
    ) -> Draft | list[ToolCall]: ...

    def judge(self, turn: Turn, draft: Draft, evidence: Sequence[Evidence]) -> Verdict: ...

    def review(self, turn: Turn, text: str, findings: Sequence[str]) -> str: ...


Route.model_rebuild()
