"""The shape of a profile. `prompts.profiles` loads them."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Intent(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    words: list[str] = Field(default_factory=list)
    urgency: int = Field(default=1, ge=0, le=3)


class Profile(BaseModel):
    """Everything that differs between the counsellor, the analyst and the support desk."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    title: str
    scope: str
    """What the profile is for, as the model's router is told."""
    prompt: str
    """The prompt file that sets the model's voice and format."""
    introduction: str
    """What it says when greeted or asked for help."""
    decline: str
    tools: list[str]
    """Tool names; `calc_*` takes a family."""
    skills: list[str]
    """The embedded reasoner's skills, in the order in which they may claim a question."""
    collections: list[str] = Field(default_factory=list)
    databases: list[str] = Field(default_factory=list)
    """Database names; `*` takes all that are registered."""
    history_window: int = Field(default=5, ge=0, le=50)
    related_turns_only: bool = False
    memory_fields: list[str] = Field(default_factory=list)
    examples: list[str] = Field(default_factory=list)
    daily_questions: list[str] = Field(default_factory=list)
    intents: list[Intent] = Field(default_factory=list)
    required_sections: list[str] = Field(default_factory=list)
    """Headings that an `answered` draft must have."""
    expert_notice: str | None = None
    """Added to an answer that rests on the law."""
    always_review_policy: bool = False
    hands_over: bool = False
    """Whether a request for a person opens a ticket."""
    on_failure: Literal["unverified", "handoff"] = "unverified"
