"""The shapes of a case and of what a message adds to it. `housing.case` gives them their meaning."""

from typing import Any, Literal

from pydantic import BaseModel, Field

Home = Literal["now", "next"]
"""The home that someone lives in, is leaving or lets out; and the one that they are looking at."""
Move = Literal["answers", "corrects", "follows_up", "does_not_know", "erases", "chooses"]
Mode = Literal["stated", "denied", "supposed", "corrected"]
UNKNOWN = "unknown"
"""The value of a fact that the user does not know."""


class Said(BaseModel):
    """A fact as one message has it."""

    key: str
    value: Any
    """Integer won, an ISO date (perhaps only to the month or year), a number, a choice's name, or text."""
    words: str = ""
    mode: Mode = "stated"
    home: Home | None = None
    change: Literal[-1, 0, 1] = 0
    """Not zero when the value is a fall or a rise from the known one."""
    sure: bool = True


class Reading(BaseModel):
    facts: list[Said] = Field(default_factory=list)
    questions: list[str] = Field(default_factory=list)
    moves: list[Move] = Field(default_factory=list)
    home: Home = "now"
    """The one that the message is about."""
    another_home: bool = False
    """What was known under `home` is of a different place."""


class Value(BaseModel):
    value: Any
    """None withdraws the values before it."""
    source: Literal["said", "paper", "edited", "supposed", "derived"] = "said"
    on: str = ""
    thread_id: str = ""
    message_id: str = ""
    label: str = ""
    """Only for a note that no declared fact describes."""


class Case(BaseModel):
    """Only what was said, read from a paper or edited. The rest is derived afresh each turn."""

    slots: dict[str, list[Value]] = Field(default_factory=dict)
    """By `now.deposit`, `next.deposit` or `budget`: the last few values, oldest first."""


class Open(BaseModel):
    """The topic that a later message may complete or correct."""

    topic: str
    needs: str | None = None
    """The fact that was asked for."""
    home: Home = "now"
    supposed: dict[str, Any] = Field(default_factory=dict)
    """The what-if that it was answered under."""
    args: dict[str, Any] = Field(default_factory=dict)
    """What a look-up needs besides facts."""
