"""The decisions that a model is asked for."""

from typing import Any, Literal

from pydantic import BaseModel, Field, field_validator, model_validator

from checks.meaning import Claim


class _Lenient(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        """Outside JSON-schema mode, models write null for a field that does not apply."""
        return (
            {key: item for key, item in given.items() if item is not None}
            if isinstance(given, dict)
            else given
        )


class PlannedCall(_Lenient):
    tool: str
    args: dict[str, Any] = Field(default_factory=dict)


class Planning(_Lenient):
    refine_question: str = Field(default="", description="The question as one self-contained Korean sentence")
    intention: str = Field(default="", description="A few words on what the user wants")
    tool_plan: list[PlannedCall] = Field(default_factory=list)


class Classification(Planning):
    route: Literal["tools", "simple", "decline", "handoff"]
    follows: bool = Field(default=False, description="Whether it continues the last turn's topic")
    reply: str = Field(default="", description="Only for route simple")


class Judgement(_Lenient):
    claims: list[Claim] = Field(default_factory=list)
    score: int = Field(ge=0, le=5)
    reason: str = Field(description="One or two Korean sentences on what to change")

    @field_validator("score", mode="before")
    @classmethod
    def _rounded_down(cls, score: Any) -> Any:
        return score // 1 if isinstance(score, float) else score


class SaidFact(BaseModel):
    key: str
    value: str = Field(description="Short and in Korean; empty if the user withdrew the fact")
    quote: str = Field(description="The user's exact words that state it")


class Remembering(BaseModel):
    facts: list[SaidFact]


class AskUser(BaseModel):
    """Ask for the one fact without which the question cannot be answered."""

    text: str = Field(description="The question, in polite Korean")


class CannotAnswer(BaseModel):
    """Say that the evidence does not answer the question."""

    text: str = Field(description="What could not be confirmed and where to ask, in polite Korean")
