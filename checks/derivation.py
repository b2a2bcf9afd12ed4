"""Confirms a plainly written figure that follows from others.

A free search over every known figure reaches most round sums. So the operands must be at hand: written in the
sentence or the one before, or named there by their word. One of them may come from farther off.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from itertools import combinations, permutations, product
from typing import Literal, NamedTuple

from checks.figures import Day, Figure, supports
from checks.sentences import Sentence
from checks.support import rounds_to
from checks.wording import around, has
from korean.dates import add_months, full_months

Reach = Literal["near", "named", "far"]
_MOST_OF_A_KIND, _MOST_IN_A_STEP = 10, 5
_YEARS = {"재작년": -2, "작년": -1, "지난해": -1, "올해": 0, "내후년": 2, "내년": 1}
_LABEL = re.compile(r"([가-힣]{2,}?)(?:[은는이가을를도의]|이?랑)?:?\s?$")


class Operand(NamedTuple):
    figure: Figure
    label: str = ""
    """The word before it, by which a later sentence may name it."""
    days: tuple[date, ...] = ()
    """The days that a date may mean. A month stands for its first."""
    backwards: bool = False
    """Of a period that is counted back, as in `2개월 전`."""
    ruled: bool = False
    """Whether the evidence gave it, or had a part in it."""
    reach: Reach = "far"

    @property
    def number(self) -> Decimal:
        return self.figure.value if isinstance(self.figure.value, Decimal) else Decimal(0)

    @property
    def has_day(self) -> bool:
        return isinstance(self.figure.value, tuple) and self.figure.value[2] is not None

    def says(self, claim: Figure) -> bool:
        """Whether the claim repeats it, perhaps with the year filled in."""
        wanted = as_day(claim)
        fits = wanted and (self.has_day or not wanted[2]) and any(_is(day, wanted) for day in self.days)
        return bool(fits) or supports(self.figure, claim)


_Step = tuple[Decimal, tuple[Operand, ...]]


def operand(text: str, figure: Figure, today: date, *, ruled: bool = False) -> Operand:
    before = text[max(0, figure.start - 20) : figure.start].replace("*", "")
    word = _LABEL.search(before)
    days = []
    if day := as_day(figure):
        said = next((today.year + n for name, n in _YEARS.items() if before.rstrip().endswith(name)), None)
        known = day[0] or said
        for year in [known] if known else range(today.year - 1, today.year + 2):
            with suppress(ValueError):
                days.append(date(year, day[1] or 0, day[2] or 1))
        days = [one for one in days if known or abs((one - today).days) <= 366]
    backwards = bool(has("backwards", text[figure.end : figure.end + 12].replace("*", "")))
    return Operand(figure, word[1] if word else "", tuple(days), backwards, ruled)


def as_day(figure: Figure) -> Day | None:
    if isinstance(figure.value, tuple):
        return figure.value
    return (None, int(figure.value), None) if figure.names_month else None


def derive(result: Figure, sentence: Sentence, given: Sequence[Operand]) -> tuple[Operand, ...] | None:
    """The operands from which a figure follows. Those with a part from the evidence are preferred."""
    search = _Search(result, sentence, given)
    if wanted := as_day(result):
        ways = [used for day, used in search.days() if _is(day, wanted)]
    else:
        steps = {"won": search.amounts, "number": search.amounts, "percent": search.rates}
        steps |= {"months": search.periods, "days": search.periods, "count": search.counts}
        ways = [used for value, used in steps[result.kind]() if comes_to(value, result, sentence)]
    at_hand = [used for used in ways if _is_at_hand(used, sparse=result.kind in ("date", "days"))]
    return max(at_hand, key=lambda used: any(one.ruled for one in used), default=None)


def comes_to(value: Decimal, claim: Figure, sentence: Sentence) -> bool:
    if claim.kind == "won" and isinstance(claim.value, Decimal) and abs(value - claim.value) < 1:
        return True
    return rounds_to(claim._replace(value=value), claim, sentence)


def _is(day: date, wanted: Day) -> bool:
    return all(want in (None, got) for want, got in zip(wanted, (day.year, day.month, day.day), strict=True))


def _is_at_hand(used: Sequence[Operand], *, sparse: bool) -> bool:
    """Days are `sparse`: a wrong one is seldom reached by chance, so its operands may lie farther off."""
    reaches = [one.reach for one in used]
    if "far" not in reaches:
        return True
    return "near" in reaches and (sparse or reaches.count("far") == 1)


class _Search:
    def __init__(self, result: Figure, sentence: Sentence, given: Sequence[Operand]) -> None:
        self._result, self._text = result, sentence.text
        self._before, self._after = around(sentence.text, result)
        self._given = sorted(given, key=lambda one: ("near", "named", "far").index(one.reach))

    def _of(self, *kinds: str) -> list[Operand]:
        found: dict[object, Operand] = {}
        for one in self._given:
            if ("date" if as_day(one.figure) else one.figure.kind) in kinds:
                found.setdefault((one.figure.kind, one.figure.value, one.days, one.backwards), one)
        return list(found.values())[:_MOST_OF_A_KIND]

    def _said(self, rule: str) -> bool:
        return bool(has(rule, self._text))

    def _sums(self, these: Sequence[Operand]) -> Iterator[_Step]:
        """Round amounts add up to round amounts, so one from farther off needs a word for the step."""
        adds, takes = (bool(has(rule, self._before)) for rule in ("adding", "taking"))
        for a, b in combinations(these, 2):
            beside = a.reach == b.reach == "near"
            if (beside or self._said("sum")) and (adds or not takes):
                yield a.number + b.number, (a, b)
            if (beside or self._said("difference")) and (takes or not adds):
                yield abs(a.number - b.number), (a, b)
        near = [one for one in these if one.reach == "near"][-_MOST_IN_A_STEP:]
        for size in (3, 4) if self._said("sum") else ():
            for parts in combinations(near, size):
                yield sum((one.number for one in parts), Decimal(0)), parts
        for a, b, c in permutations(near, 3) if self._said("difference") else ():
            yield a.number - b.number - c.number, (a, b, c)

    def amounts(self) -> Iterator[_Step]:
        amounts = self._of(self._result.kind)
        yearly, periods = self._said("yearly"), self._of("months", "days")[:_MOST_IN_A_STEP]
        yield from self._sums(amounts)
        for a in amounts:
            if a.reach != "far":
                yield from ((a.number * 12, (a,)), (a.number / 12, (a,))) if yearly else ()
                yield from [(a.number / 2, (a,))] if self._said("half") else ()
            for times in self._of("months", "count"):
                yield a.number * times.number, (a, times)
                yield from [(a.number / times.number, (a, times))] if times.number else ()
        for a, b in permutations(amounts, 2) if self._said("converted") else ():
            yield from ((a.number + b.number * factor, (a, b)) for factor in (70, 100))
        near = [one for one in amounts if one.reach == "near"][-_MOST_IN_A_STEP:]
        bases: list[_Step] = [(a.number, (a,)) for a in amounts]
        bases += [(abs(a.number - b.number), (a, b)) for a, b in combinations(near, 2)]
        for (base, used), rate in product(bases, self._of("percent")):
            share, parts = base * rate.number / 100, (*used, rate)
            yield from [] if has("part_of_a_year", self._before) else [(share, parts)]
            yield from ((base + share, parts), (base - share, parts)) if len(used) == 1 else ()
            yield from [(share / 12, parts)] if yearly else ()
            yield from [(share / 365, parts)] if "하루" in self._text else ()
            for period in periods if len(used) == 1 else periods[:1]:
                yield (
                    share * period.number / (12 if period.figure.kind == "months" else 365),
                    (*parts, period),
                )

    def rates(self) -> Iterator[_Step]:
        for kind in ("won", "number"):
            amounts = [one for one in self._of(kind) if one.reach != "far" and one.number]
            for a, b in permutations(amounts, 2):
                yield a.number * 100 / b.number, (a, b)
                yield abs(a.number - b.number) * 100 / b.number, (a, b)
            for (a, b), c in product(combinations(amounts, 2), amounts) if self._said("sum") else ():
                yield from [((a.number + b.number) * 100 / c.number, (a, b, c))] if c not in (a, b) else ()
        rates = [one for one in self._of("percent") if one.reach == "near"]
        if re.match(r"\s?(?:p|포인트)", self._after) or re.search(r"더[하한해]|합[하한해치친쳐]", self._text):
            yield from self._sums(rates)

    def counts(self) -> Iterator[_Step]:
        same = [one for one in self._of("count") if one.figure.unit == self._result.unit]
        yield from self._sums(same) if self._said("sum") or self._said("difference") else ()

    def periods(self) -> Iterator[_Step]:
        kind = self._result.kind
        if has("total", self._before):
            written = [one for one in self._given if one.figure.kind == kind and one.reach == "near"]
            yield from ((a.number + b.number, (a, b)) for a, b in combinations(written, 2))
        for a, b in permutations(self._of("date"), 2):
            # `5월부터 12월까지` counts both ends.
            whole = a.reach == b.reach == "near" and "부터" in self._text and "까지" in self._text
            for start, end in product(a.days, b.days):
                if start >= end or (kind == "days" and not (a.has_day and b.has_day)):
                    continue
                if kind == "days":
                    yield from ((Decimal((end - start).days + n), (a, b)) for n in range(1 + whole))
                    continue
                months = full_months(start, end + timedelta(1))
                yield Decimal(months + (whole and not b.has_day)), (a, b)
                if re.search(r"약 ?$", self._before) or re.match(r"\s?(?:정도|가량|쯤)", self._after):
                    yield Decimal(full_months(start, end + timedelta(15))), (a, b)
                if re.match(r"\s?(?:째|차)", self._after):
                    yield Decimal(months // 12 * 12 + 12), (a, b)
                elif re.match(r"[이을]?\s?(?:넘|남짓|이상|여)", self._after):
                    yield Decimal(months // 12 * 12), (a, b)

    def days(self) -> Iterator[tuple[date, tuple[Operand, ...]]]:
        """No slack: a deadline that is out by one day is wrong."""
        shifts = [0, *[1] * self._said("next_day"), *[-1] * self._said("day_before")]
        ages = [one for one in self._of("count") if one.figure.unit == "세"]
        for start in self._of("date"):
            for day in start.days if start.has_day or not (as_day(self._result) or (0, 0, 0))[2] else ():
                # What follows a day begins on the next.
                beside = [*shifts, 1] if self._after.startswith("부터") else shifts
                yield from ((day + timedelta(shift), (start,)) for shift in beside if shift)
                if self._result.names_month and re.search("월[과,·] ?$", self._before):
                    yield add_months(day, 1), (start,)
                for period in [*self._of("months", "days"), *ages]:
                    if period.reach != "far" or period.number % 12 == 0:
                        yield from ((moved, (start, period)) for moved in self._moved(day, period, shifts))

    def _moved(self, day: date, period: Operand, shifts: Sequence[int]) -> Iterator[date]:
        kind = period.figure.kind
        steps = int(period.number) * (12 if kind == "count" else 1) * (-1 if period.backwards else 1)
        # A term of years that begins on a day ends on the eve of that day.
        is_term = kind == "months" and steps > 0 and steps % 12 == 0 and self._said("term_end")
        with suppress(ValueError, OverflowError):
            moved = day + timedelta(steps) if kind == "days" else add_months(day, steps)
            yield from (moved + timedelta(shift) for shift in [*shifts, *[-1] * is_term])
