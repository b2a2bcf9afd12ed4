"""Argument types of the calculators."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, WithJsonSchema

from core.evidence import Json
from core.reasoning import Args
from korean.dates import Span
from korean.money import EOK, MAN, parse_won

MAX_WON = 10_000 * EOK


def _read_won(value: Any) -> Any:
    if isinstance(value, str) and (won := parse_won(value)) is not None:
        return won
    return value


def _plausible(won: int) -> int:
    # 50 for a rent is 50만 원 said carelessly. Computing with it would give a wrong answer, not an error.
    if won and not MAN <= won <= MAX_WON:
        raise ValueError("금액이 너무 작거나 큽니다. 원 단위의 금액인지 확인해 주세요")
    return won


def _real_day(text: str) -> str:
    Span.parse(text)
    return "-".join(part.zfill(2) for part in text.split("-"))


Won = Annotated[int, BeforeValidator(_read_won), AfterValidator(_plausible)]
Rate = Annotated[Decimal, Field(ge=0, le=30, decimal_places=4), WithJsonSchema({"type": "number"})]
Day = Annotated[str, BeforeValidator(str), AfterValidator(_real_day)]
"""`2019-07-15`, or `2019-07` or `2019` when no more is known."""
Months = Annotated[int, Field(ge=0, le=1200)]
Count = Annotated[int, Field(ge=0, le=9999)]
Age = Annotated[int, Field(ge=0, le=120)]
Term = Annotated[int, Field(ge=1, le=600)]
Area = Annotated[float, Field(gt=0, le=100_000)]
Place = Annotated[str, Field(max_length=200)]
Property = Literal["house", "apartment", "villa", "multi_household", "officetel", "non_housing"]


def _compact(schema: Json) -> None:
    """Every schema goes into a model's prompt on each turn, so it holds types and meanings only."""
    schema.pop("title", None)
    for field in schema["properties"].values():
        field.update(field.pop("anyOf", [{}])[0])
        for key in field.keys() - {"type", "enum", "description"}:
            del field[key]


class Facts(Args):
    # Every argument is optional: a calculator asks for the one that it cannot do without.
    model_config = ConfigDict(defer_build=True, json_schema_extra=_compact)


def meaning(description: str) -> Any:
    return Field(default=None, description=description)
