"""Reads the dates of a question as periods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise

from dateutil.relativedelta import relativedelta

from analytics.lexer import Token, words
from analytics.request import Period, UnclearError
from korean import spoken_dates
from korean.dates import WEEKDAYS

MONTHS = {"year": 12, "half": 6, "quarter": 3, "month": 1}
DAYS = {"week": 7, "day": 1}
_LEVELS = {"year": 0, "half": 1, "quarter": 1, "month": 1, "day": 2}
GROWTH = ("rate", "fall_rate", "change", "rose", "fell", "up", "down")
Span = Callable[[], tuple[datetime, datetime] | None]


def step(unit: str, times: int = 1) -> relativedelta:
    hours = times * (unit == "hour")
    return relativedelta(months=MONTHS.get(unit, 0) * times, days=DAYS.get(unit, 0) * times, hours=hours)


def day_label(day: datetime) -> str:
    return f"{day.year}년 {day.month}월 {day.day}일"


def _span_label(start: datetime, end: datetime) -> str:
    last = end - timedelta(seconds=1)
    return f"{day_label(start)}~{day_label(last).removeprefix(f'{start.year}년 ')}"


def containing(moment: datetime, unit: str) -> Period:
    """The calendar unit in which `moment` lies. Weeks begin on Monday."""
    start = datetime(moment.year, moment.month, moment.day)
    if unit in MONTHS:
        start = start.replace(month=moment.month - (moment.month - 1) % MONTHS[unit], day=1)
    elif unit == "week":
        start -= timedelta(start.weekday())
    end = start + step(unit)
    label = {
        "year": f"{start.year}년",
        "half": f"{start.year}년 {'상' if start.month < 7 else '하'}반기",
        "quarter": f"{start.year}년 {(start.month + 2) // 3}분기",
        "month": f"{start.year}년 {start.month}월",
        "week": _span_label(start, end),
        "day": day_label(start),
    }[unit]
    return Period(start=start, end=end, label=label, unit=unit)


def so_far(period: Period, now: datetime) -> Period:
    """Up to today, so that 작년 같은 기간 is as long as this year has been."""
    end = containing(now, "day").end
    if not (period.start and period.end and end and period.start < end < period.end):
        return period
    return Period(start=period.start, end=end, label=_span_label(period.start, end))


def earlier(period: Period, unit: str) -> Period:
    """The period one `unit` back; with no unit, the one just before it."""
    if not period.start or not period.end:
        raise UnclearError("open_period")
    unit = unit or period.unit
    back = step(unit) if unit else relativedelta(period.end, period.start)
    if period.unit and period.unit != "week":
        return containing(period.start - back, period.unit)
    start, end = period.start - back, period.end - back
    return Period(start=start, end=end, label=_span_label(start, end))


@dataclass
class _Mention:
    """One date as written, such as 2013년 3월, with the places of its first and last token."""

    first: int
    last: int
    parts: dict[int, tuple[str, int]] = field(default_factory=dict)
    fixed: Period | None = None


def _relative(token: Token, now: datetime) -> Period:
    if token.name == "weekday":
        named = spoken_dates.Written(weekday=WEEKDAYS.index(token.found["day"]))
        day = spoken_dates.complete(named, now.date() - timedelta(1), tense="past")
        return containing(datetime.fromisoformat(str(day)), "day")
    if token.kind == "relative":
        unit, back = words()["relative"].get(token.name, ("hour", 0))
    else:
        unit, back = words()["units"][token.found["unit"]], token.number
    if not -1 <= back <= 1000 or (token.name == "recent" and not back):
        raise UnclearError("bad_length")
    if unit == "hour":
        hours = back or 1
        return Period(start=now - timedelta(hours=hours), end=now, label=f"최근 {hours}시간")
    if token.name != "recent":
        return containing(now - step(unit, back), unit)
    end = datetime(now.year, now.month, now.day) + timedelta(1)
    return Period(start=end - step(unit, back), end=end, label=_span_label(end - step(unit, back), end))


def _mentions(tokens: Sequence[Token], now: datetime) -> list[_Mention]:
    found: list[_Mention] = []
    for place, token in enumerate(tokens):
        if token.kind not in ("date", "relative"):
            continue
        if token.name not in _LEVELS:
            period = _relative(token, now)
            parts = (
                {0: ("year", period.start.year)} if period.start and period.unit in ("year", "month") else {}
            )
            if period.start and period.unit == "month":
                parts[1] = ("month", period.start.month)
            found.append(_Mention(place, place, parts, None if parts else period))
            continue
        level, number = _LEVELS[token.name], token.number
        number += 2000 if level == 0 and number < 100 else 0
        between = {t.kind for t in tokens[found[-1].last + 1 : place]} if found else set()
        joined = between & {"and", "range", "compare", "than", "instead", "exclude"}
        if found and found[-1].parts and max(found[-1].parts) < level and not joined:
            found[-1].last = place
        else:
            found.append(_Mention(place, place))
        found[-1].parts[level] = (token.name, number)
    return found


def _period(parts: dict[int, tuple[str, int]]) -> Period:
    unit, number = parts.get(1, ("year", 1))
    try:
        start = datetime(parts[0][1], (number - 1) * MONTHS[unit] + 1, parts.get(2, ("", 1))[1])
    except ValueError:
        raise UnclearError("bad_date") from None
    return containing(start, parts[max(parts)][0])


def _complete(parts: dict[int, tuple[str, int]], context: datetime | None, now: datetime, span: Span) -> None:
    """Supply the year, and the month of a bare day, only where one reading is possible."""
    if 0 in parts and (1 in parts or 2 not in parts):
        return
    if context is None:
        first, last = span() or (now, now)
        if last < now - timedelta(31) and first.year != last.year:
            years = (f"{year}년" for year in range(last.year, first.year - 1, -1))
            raise UnclearError("which_year", first.year, last.year, options=years)
        context = min(last, now)
        ahead = 1 in parts and (parts[1][1] - 1) * MONTHS[parts[1][0]] >= context.month
        if ahead and first.year < context.year:
            context -= step("year")
    parts.setdefault(0, ("year", context.year))
    if 2 in parts:
        parts.setdefault(1, ("month", context.month))


def read(
    tokens: Sequence[Token], now: datetime, context: Sequence[Period], span: Span
) -> tuple[list[Period], list[Period]]:
    """The periods wanted, a comparison's base first, and those to leave out."""
    mentions = _mentions(tokens, now)

    def then(mention: _Mention) -> str:
        return tokens[mention.last + 1].kind if mention.last + 1 < len(tokens) else ""

    # "3월 매출, 2013년": the year completes the month.
    yearless = all(mention.parts and 0 not in mention.parts for mention in mentions[:-1])
    if len(mentions) > 1 and list(mentions[-1].parts) == [0] and yearless:
        year = mentions.pop().parts[0]
        for mention in mentions:
            mention.parts[0] = year
    for one, other in pairwise(mentions):
        for level in range(min(other.parts, default=0)):
            if level in one.parts:
                other.parts[level] = one.parts[level]
    # "2012년과 2013년 1분기" means the quarter of both years.
    for one, other in reversed(list(pairwise(mentions))):
        other_year = list(one.parts) == [0] and one.parts[0] != other.parts.get(0)
        if other_year and 1 in other.parts and then(one) != "range":
            one.parts = {**other.parts, **one.parts}
    starts = [period.start for period in context if period.start]
    one_year = len({start.year for start in starts}) == 1
    periods = []
    for mention in mentions:
        if not mention.fixed:
            _complete(mention.parts, starts[-1] if one_year else None, now, span)
        periods.append(mention.fixed or _period(mention.parts))

    wanted: list[Period] = []
    skipped: list[Period] = []
    base, place = None, 0
    # "2011년부터 2013년까지 얼마나 늘었어?" compares the two ends.
    kinds = {token.kind for token in tokens}
    endpoints = (
        len(mentions) == 2 and bool(kinds & set(GROWTH)) and not kinds & {"grain", "previous", "trend"}
    )
    while place < len(mentions):
        period, word = periods[place], then(mentions[place])
        closes = place + 1 < len(mentions) and then(mentions[place + 1]) in ("until", "between")
        if endpoints and word == "range":
            word = "and"
        elif place + 1 < len(mentions) and not endpoints and (word in ("range", "after") or closes):
            place += 1
            label = f"{period.label}~{periods[place].label}"
            period = Period(start=period.start, end=periods[place].end, label=label)
            word = then(mentions[place])
            if period.start and period.end and period.start >= period.end:
                raise UnclearError("backwards")
        elif word in ("range", "after"):
            period = Period(start=period.start, end=None, label=f"{period.label}부터")
        elif word == "until" and not endpoints:
            # "2013년 6월까지" runs from the start of that year.
            in_year = period.start if period.unit in ("month", "quarter") else None
            start = containing(in_year, "year").start if in_year else None
            label = f"{start.year}년 1월~{period.label}" if start else f"{period.label}까지"
            period = Period(start=start, end=period.end, label=label)
        elif word == "before":
            period = Period(start=None, end=period.start, label=f"{period.label} 전까지")
        following = [
            t.kind for t in tokens[mentions[place].last + 1 :] if t.kind not in ("and", "date", "until")
        ]
        listed = word != "and" or following[:1] == ["exclude"]
        if following[:1] == ["exclude"] or (word == "instead" and listed and len(mentions) == 1):
            skipped.append(period)
        elif word != "instead" and period not in wanted:
            wanted.append(period)
            base = period if word == "than" else base
        place += 1
    if len(wanted) > 1:
        wanted = [period for period in wanted if period.label != "최근 1시간"]
    return sorted(wanted, key=lambda p: (p is not base, p.start or datetime.min)), skipped
