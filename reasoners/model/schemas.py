"""The decisions that a model is asked for."""

from typing import Any, Literal

from pydantic import BaseModel, Field


class PlannedCall(BaseModel):
    tool: str
    args: dict[str, Any] = Field(default_factory=dict)


class Planning(BaseModel):
    refine_question: str = Field(default="", description="The question as one self-contained Korean sentence")
    intention: str = Field(default="", description="A few words on what the user wants")
    tool_plan: list[PlannedCall] = Field(default_factory=list)


class Classification(Planning):
    route: Literal["tools", "simple", "decline", "handoff"]
    follows: bool = Field(default=False, description="Whether it continues the last turn's topic")
    reply: str = Field(default="", description="Only for route simple")


class Judgement(BaseModel):
    score: int = Field(ge=0, le=5)
    reason: str = Field(description="One or two Korean sentences on what to change")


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
