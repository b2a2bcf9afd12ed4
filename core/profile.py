"""The shape of a profile. `prompts.profiles` loads them."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator


class Intent(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    words: list[re.Pattern[str]] = Field(default_factory=list)
    """Words or regular expressions, sought in the message. Spaces and case count on neither side."""
    urgency: int = Field(default=1, ge=0, le=3)
    offer: str | None = None
    """If set, an answer to such a message ends with this sentence and the offer of a person."""

    @field_validator("words", mode="before")
    @classmethod
    def _without_spaces(cls, words: object) -> object:
        if not isinstance(words, list):
            return words
        return [f"(?i){''.join(word.split())}" if isinstance(word, str) else word for word in words]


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
    in_english: str | None = None
    """What the embedded reasoner, which reads only Korean, says to a message in English."""
    tools: list[str]
    """Tool names; `calc_*` takes a family."""
    skills: list[str]
    """The embedded reasoner's skills, which select its topics. Their order breaks ties."""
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
    helplines: list[str] = Field(default_factory=list)
    """Where a hand-off sends people when no desk is staffed."""
    on_failure: Literal["unverified", "handoff"] = "unverified"

    def intent_of(self, message: str) -> Intent | None:
        """The most urgent intent that a message shows; among equals, the one with the most words in it."""
        bare = "".join(message.split())
        shown = [(i, hits) for i in self.intents if (hits := sum(bool(w.search(bare)) for w in i.words))]
        return max(shown, key=lambda pair: (pair[0].urgency, pair[1]))[0] if shown else None
