"""Computes the sums that a model writes as `{{2억 원 × 5%}}`, and those that it shows with `=`."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from checks.figures import Figure, FigureKind, find_figures
from korean.dates import add_months, format_date, format_months, full_months
from korean.money import format_won, round_won

WRITTEN = re.compile(r"\{\{([^{}\n]*)\}\}")
_MAX_CHARS, _MAX_VALUE = 200, Decimal(10) ** 16
_NAME = re.compile(r"[a-z][a-z0-9_]*(?![a-z0-9_(])")
_SIGNS = str.maketrans("×÷−–＋", "*/--+")
_BETWEEN = re.compile(r"[가-힣 ]{0,8}(\)*) ?([×x÷/+−-]) ?(\(*)[가-힣 ]{0,14}")
_EQUALS = re.compile(r"[가-힣 ]{0,4}(\)*) ?[=≈] ?(?:[약월연총] )*")


class Value(NamedTuple):
    kind: FigureKind
    amount: Decimal | date


class Worked(NamedTuple):
    value: Value
    operands: list[Figure]


class BadExpressionError(ValueError):
    """Its message is for the writer."""


def fill_in(text: str, today: date, facts: Mapping[str, str]) -> tuple[str, list[str]]:
    """The text with each expression's value in its place, and those expressions. A bad one stays.

    An expression may name `facts`, which are given in words and are spelled out in what is returned.
    """
    worked: list[str] = []

    def value_of(match: re.Match[str]) -> str:
        source = _NAME.sub(lambda name: facts.get(name[0], name[0]), match[1]).strip()
        try:
            shown = written(evaluate(source, today).value)
        except BadExpressionError:
            return match[0]
        worked.append(source)
        unit = match[2] or ""
        return shown if shown.endswith(unit.strip()) else shown + unit

    return re.sub(WRITTEN.pattern + "( ?(?:원|%|개월|일(?![가-힣]? ?[때경수])))?", value_of, text), worked


def written(value: Value) -> str:
    amount = value.amount
    if isinstance(amount, date):
        return format_date(amount)
    if value.kind == "won":
        return format_won(round_won(amount))
    if value.kind == "months" and amount == int(amount) and amount >= 0:
        return format_months(int(amount))
    rounded = amount.quantize(Decimal("0.01"), ROUND_HALF_UP).normalize()
    return f"{rounded:,f}" + {"percent": "%", "days": "일", "months": "개월"}.get(value.kind, "")


def figures_of(value: Value) -> list[Figure]:
    """A value as the checks will read it in a draft."""
    return find_figures(written(value), bare=True)


def evaluate(expression: str, today: date) -> Worked:
    if len(expression) > _MAX_CHARS:
        raise BadExpressionError("식이 너무 깁니다.")
    source = re.sub(r",(?!\d{3})", ", ", expression.translate(_SIGNS))
    operands = find_figures(source, bare=True)
    known = {"today": Value("date", today)}
    try:
        for place, figure in reversed(list(enumerate(operands))):
            known[f"_{place}"] = _value(figure, today)
            source = f"{source[: figure.start]} _{place} {source[figure.end :]}"
        value = _walk(ast.parse(source.strip(), mode="eval").body, known)
    except BadExpressionError:
        raise
    except (SyntaxError, ValueError, ArithmeticError):
        raise BadExpressionError("수치와 + - × ÷, 괄호만으로 계산되는 식이어야 합니다.") from None
    if isinstance(value.amount, Decimal) and abs(value.amount) > _MAX_VALUE:
        raise BadExpressionError("값이 너무 큽니다.")
    return Worked(value, operands)


def equations(
    text: str, figures: Sequence[Figure], today: date
) -> Iterator[tuple[Figure, Value, list[Figure]]]:
    """For each `a × b = c` of a sentence: c, what the left side comes to, and the figures in it."""

    def gap(place: int) -> str:
        return text[figures[place - 1].end if place else 0 : figures[place].start].replace("*", "")

    def part(place: int) -> str:
        return text[figures[place].start : figures[place].end]

    for result in range(2, len(figures)):
        # In `a × b = c + d`, c alone is not the result.
        goes_on = result + 1 < len(figures) and _BETWEEN.fullmatch(gap(result + 1))
        if goes_on or not (equals := _EQUALS.fullmatch(gap(result))):
            continue
        first, source = result - 1, part(result - 1) + equals[1]
        while first and (between := _BETWEEN.fullmatch(gap(first))):
            first -= 1
            source = f"{part(first)}{between[1]} {between[2].replace('x', '*')} {between[3]}{source}"
        source = "(" * (source.count(")") - source.count("(")) + source
        if first < result - 1:
            with suppress(BadExpressionError):
                yield figures[result], evaluate(source, today).value, list(figures[first:result])


def _value(figure: Figure, today: date) -> Value:
    if not isinstance(figure.value, tuple):
        return Value(figure.kind, figure.value)
    year, month, day = figure.value
    if not (month and day):
        raise BadExpressionError("식의 날짜는 연, 월, 일을 모두 적어야 합니다.")
    years = [year] if year else [today.year - 1, today.year, today.year + 1]
    return Value("date", min((date(y, month, day) for y in years), key=lambda one: abs(one - today)))


def _walk(node: ast.expr, known: Mapping[str, Value]) -> Value:
    match node:
        case ast.Name(id=name):
            if name not in known:
                raise BadExpressionError(f"'{name}'의 값을 알지 못합니다. 수치로 적으세요.")
            return known[name]
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as op, right=right):
            return _added(_walk(left, known), _walk(right, known), 1 if isinstance(op, ast.Add) else -1)
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            return _multiplied(_walk(left, known), _walk(right, known))
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            return _divided(_walk(left, known), _walk(right, known))
        case ast.Call(func=ast.Name(id="min" | "max" as name), args=[_, _, *_] as args, keywords=[]):
            values = [_walk(arg, known) for arg in args]
            if len({value.kind for value in values}) == 1:
                return (min if name == "min" else max)(values)
        case ast.Call(func=ast.Name(id="months"), args=[start, end], keywords=[]):
            return Value("months", Decimal(full_months(_day(_walk(start, known)), _day(_walk(end, known)))))
    raise ValueError


def _day(value: Value) -> date:
    if not isinstance(value.amount, date):
        raise ValueError
    return value.amount


def _number(value: Value) -> Decimal:
    if not isinstance(value.amount, Decimal):
        raise ValueError
    return value.amount / 100 if value.kind == "percent" else value.amount


def _of_kind(kind: FigureKind, number: Decimal) -> Value:
    return Value(kind, number * 100 if kind == "percent" else number)


def _added(a: Value, b: Value, sign: int) -> Value:
    if isinstance(a.amount, date):
        if b.kind == "date" and sign < 0:
            return Value("days", Decimal((a.amount - _day(b)).days))
        if b.kind not in ("months", "days") or _number(b) % 1:
            raise ValueError
        steps = sign * int(_number(b))
        return Value(
            "date", add_months(a.amount, steps) if b.kind == "months" else a.amount + timedelta(steps)
        )
    if (a.kind, b.kind) == ("won", "percent"):
        return Value("won", _number(a) * (1 + sign * _number(b)))
    if a.kind != b.kind and "number" not in (a.kind, b.kind):
        raise BadExpressionError("단위가 다른 값은 더하거나 뺄 수 없습니다.")
    return _of_kind(b.kind if a.kind == "number" else a.kind, _number(a) + sign * _number(b))


def _multiplied(a: Value, b: Value) -> Value:
    """A period beside an amount counts in months or days, so `2년` multiplies by 24."""
    if a.kind == b.kind == "won":
        raise BadExpressionError("금액끼리는 곱할 수 없습니다.")
    order: tuple[FigureKind, ...] = ("won", "months", "days", "count", "number", "percent")
    return _of_kind(
        next((kind for kind in order if kind in (a.kind, b.kind)), "number"), _number(a) * _number(b)
    )


def _divided(a: Value, b: Value) -> Value:
    ratio: FigureKind = "percent" if a.kind == "won" else "number"
    return _of_kind(ratio if a.kind == b.kind else a.kind, _number(a) / _number(b))
