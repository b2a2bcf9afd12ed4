"""The decisions that a model is asked for."""

from typing import Any, Literal

from pydantic import (
    BaseModel,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from checks.meaning import Claim
from core.case import Home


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
    refine_question: str = ""
    intention: str = ""
    tool_plan: list[PlannedCall] = Field(default_factory=list)


class SaidFact(_Lenient):
    key: str
    value: bool | int | float | str | None = None
    quote: str
    mode: Literal["stated", "denied", "supposed", "corrected"] = "stated"
    home: Home | None = None


class _Routing(_Lenient):
    route: Literal["tools", "simple", "decline", "handoff"]
    follows: bool = False
    reply: str = ""


class Classification(Planning, _Routing):
    pass


class Reading(Classification):
    facts: list[SaidFact] | None = None
    home: Home | None = None

    @field_validator("facts", "home", mode="wrap")
    @classmethod
    def _or_none(cls, given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        """A malformed fact is not worth the route and the plan that came with it."""
        try:
            return validate(given)
        except ValidationError:
            return None


class Judgement(_Lenient):
    claims: list[Claim] = Field(default_factory=list)
    score: int = Field(ge=0, le=5)
    reason: str = Field(description="One or two Korean sentences on what to change")

    @field_validator("score", mode="before")
    @classmethod
    def _rounded_down(cls, score: Any) -> Any:
        return score // 1 if isinstance(score, float) else score


class AskUser(BaseModel):
    """Ask for the one fact without which the question cannot be answered."""

    text: str = Field(description="The question, in polite Korean")


class CannotAnswer(BaseModel):
    """Say that the evidence does not answer the question."""

    text: str = Field(description="What could not be confirmed and where to ask, in polite Korean")


class OpenTools(BaseModel):
    names: list[str]
