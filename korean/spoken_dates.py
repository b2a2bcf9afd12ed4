"""Finds dates, and completes those that leave out the year or the month."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from korean.dates import WEEKDAYS, add_months, month_end

Tense = Literal["past", "future", None]
_YEARS = {"내후년": 2, "내년": 1, "올해": 0, "금년": 0, "올": 0, "재작년": -2, "작년": -1, "지난해": -1}
_MONTHS = {"다다음": 2, "다음": 1, "담": 1, "이번": 0, "지난": -1, "저번": -1}
_DAYS = {"그저께": -2, "그제": -2, "엊그제": -2, "어제": -1, "오늘": 0, "내일": 1, "낼모레": 2, "모레": 2}
_YEAR = rf"(?P<year>(?:19|20)\d\d|\d\d)\s*년도?|(?P<named>{'|'.join(_YEARS)})도?"
_DAY = (
    r"(?P<day>\d\d?)(?:\s*일|(?![\d.,]|\s*(?:[억천백만년%/]|프로"
    r"|개월|에\s*\d)))|(?P<last>말일?|마지막\s*날)(?![하해했씀])"
)
_NEAR = "|".join(_MONTHS)
_WRITTEN = [
    re.compile(source)
    for source in (
        r"(?<![\d.])(?P<year>(?:19|20)?\d\d)\s?(?P<s>[./-])\s?(?P<month>\d\d?)\s?(?P=s)\s?(?P<day>\d\d?)(?!\d)일?",
        r"(?<!\d)(?P<year>19\d\d|20\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])(?![\d원])",
        rf"(?<![\d.])(?:(?:{_YEAR})\s*)?(?P<month>\d\d?)\s*월(?!세|급)달?(?:\s*(?:{_DAY}))?",
        rf"(?<![\d.])(?:{_YEAR})\s*(?P<month>1[0-2]|0?[1-9])[./](?P<day>\d\d?)(?![\d.]|\s*(?:[억%]|프로|퍼))",
        r"(?<![\d./])(?P<month>1[0-2]|0?[1-9])/(?P<day>3[01]|[12]\d|0?[1-9])(?![\d/만])일?",
        r"(?<![\d.])(?P<year>19\d\d|20[0-3]\d)[.-](?P<month>1[0-2]|0?[1-9])(?![\d억])",
        rf"(?P<near>{_NEAR})\s*달(?:\s*(?:{_DAY}))?",
        r"(?<![\d.])(?P<year>19\d\d|20\d\d|[4-9]\d(?=년생)|\d\d(?=년\s*(?:생|도|초|말|부터))|2\d(?=년\s*(?:\)|기준|이에요|이요))|[012]\d(?=년에(?!\s*걸)))\s*년도?",
        r"(?P<named>내후년|내년|올해|재작년|작년)",
        r"(?<![\d.])(?P<day>\d\d?)\s*일(?!\s*(?:뒤|후|전(?![입세])|안에|이내|만에|동안|남|째|치|간|분|지나|있다|늦|통상|평균|때))",
    )
]
_WEEKDAY_AFTER = re.compile(rf"\s*(?:\(?[{WEEKDAYS}]요일\)?|\([{WEEKDAYS}]\))")
# 2개월 전에 올렸어요 is a date; 만기 2개월 전까지 is a rule.
_AGO = re.compile(r"(?<![\d.])(?<!만기 )(?<!만료 )(?<!나기 )(\d\d?)\s*(년|개월|달)\s*전(?=에(?![는만])|쯤| )")
_TERSE = re.compile(
    r"(?P<month>1[0-2]|0?[1-9])\.(?P<day>3[01]|[12]\d|0?[1-9])"
    r"|(?P<year>\d\d)(?P<mm>0[1-9]|1[0-2])(?P<dd>0[1-9]|[12]\d|3[01])"
)
_SPOKEN = re.compile(
    rf"(?P<word>{'|'.join(_DAYS)})|(?:(?P<week>{_NEAR})\s*주?\s*)?(?P<weekday>[{WEEKDAYS}])요일"
    r"|(?P<same>그\s*날|당일|같은\s*날)|(?P<next>(?:그\s*)?"
    r"(?:다음|담)\s*날|이튿날)|(?P<eve>(?<![가-힣])전\s*날)"
    r"|(?<!\d)(?P<count>\d\d?)\s*(?P<unit>일|주일?)\s*(?P<way>뒤|후|있다가|지나|늦게|전(?![입세]))"
)


@dataclass(frozen=True)
class Written:
    """A date as far as it was written. Day 0 is the month's last."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    after_previous: int | None = None
    """그날, 다음 날 or 3일 뒤: days from the date before it."""
    weekday: int | None = None


Found = tuple[int, int, Written]


def in_figures(text: str, today: date) -> Iterator[Found]:
    """Whole dates such as 2027-03-15, which look like serial numbers."""
    for match in _WRITTEN[0].finditer(text):
        if len(match["year"]) == 4 or (int(match["month"]) <= 12 and int(match["day"]) <= 31):
            yield *match.span(), _written(match.groupdict(), today)


def find_dates(text: str, today: date) -> Iterator[Found]:
    """Longer forms come first; the caller drops what overlaps them."""
    for match in _AGO.finditer(text):
        day = add_months(today, -int(match[1]) * (12 if match[2] == "년" else 1))
        yield *match.span(), Written(day.year, None if match[2] == "년" else day.month)
    for form in _WRITTEN:
        for match in form.finditer(text):
            weekday = _WEEKDAY_AFTER.match(text, match.end())
            yield match.start(), (weekday or match).end(), _written(match.groupdict(), today)
    for match in _SPOKEN.finditer(text):
        yield *match.span(), _spoken(match, today)


def terse(number: str, today: date) -> Written | None:
    """3.15 or 270315, once the words around it have shown that it is a date."""
    if match := _TERSE.fullmatch(number):
        month, day = match["month"] or match["mm"], match["day"] or match["dd"]
        return _written({"year": match["year"], "month": month, "day": day}, today)
    return Written(int(number)) if re.fullmatch(r"(?:19|20)\d\d", number) else None


def _written(parts: dict[str, str | None], today: date) -> Written:
    year = today.year + _YEARS[named] if (named := parts.get("named")) else None
    if digits := parts.get("year"):
        year = int(digits)
        if year < 100:
            year += 2000 if 2000 + year <= today.year + 15 else 1900
    month = int(number) if (number := parts.get("month")) else None
    if near := parts.get("near"):
        year, month = add_months(today, _MONTHS[near]).timetuple()[:2]
    day = (int(number) or 99) if (number := parts.get("day")) else 0 if parts.get("last") else None
    return Written(year, month, day)


def _spoken(match: re.Match[str], today: date) -> Written:
    if match["word"]:
        day = today + timedelta(days=_DAYS[match["word"]])
    elif match["weekday"] and match["week"]:
        day = today + timedelta(
            days=WEEKDAYS.index(match["weekday"]) - today.weekday(), weeks=_MONTHS[match["week"]]
        )
    elif match["weekday"]:
        return Written(weekday=WEEKDAYS.index(match["weekday"]))
    elif match["count"]:
        days = int(match["count"]) * (1 if match["unit"] == "일" else 7)
        return Written(after_previous=-days if match["way"] == "전" else days)
    else:
        return Written(after_previous=0 if match["same"] else 1 if match["next"] else -1)
    return Written(day.year, day.month, day.day)


def complete(
    written: Written, today: date, *, tense: Tense = None, previous: str | None = None, corrects: bool = False
) -> str | None:
    """`YYYY-MM-DD`, or less if less is known. A day that no calendar has is kept, for the user to be told.

    `previous` is a date that it is told beside, or with `corrects` the one that it replaces.
    """
    earlier = [int(part) for part in previous.split("-")] if previous else []
    past = tense == "past"
    if written.weekday is not None:
        ahead = (written.weekday - today.weekday()) % 7
        return (today + timedelta(days=ahead - 7 if past and ahead else ahead)).isoformat()
    if written.after_previous is not None:
        try:
            base = date(*earlier) if earlier else today if written.after_previous else None
        except (TypeError, ValueError):
            return None
        return (base + timedelta(days=written.after_previous)).isoformat() if base else None

    year, month, day = written.year, written.month, written.day
    if year is None and month is None:
        if len(earlier) < 2:
            return None
        year, month = earlier[:2]
        if len(earlier) == 3 and day and earlier[2] - day > 20 and not corrects:
            year, month = add_months(date(year, min(max(month, 1), 12), 1), 1).timetuple()[:2]
    elif month is None and corrects and len(earlier) == 3:
        month, day = earlier[1:]
    elif year is None and month is not None:
        if day is None and corrects and len(earlier) == 3:
            day = earlier[2]
        year = earlier[0] if earlier and corrects else _year(month, day or 28, earlier, today, tense)
    if day == 0 and year and month and month <= 12:
        day = month_end(year, month).day
    return "-".join(f"{part:02}" for part in (year, month, day) if part is not None)


def _year(month: int, day: int, earlier: list[int], today: date, tense: Tense) -> int:
    if len(earlier) == 1:
        return earlier[0]
    if earlier:
        return earlier[0] + (earlier[1] - month > 6) - (month - earlier[1] > 9)
    this_year = (month, day)
    if tense == "future":
        return today.year + (this_year < (today.month, today.day))
    if tense == "past":
        return today.year - (this_year > (today.month, today.day) and month != today.month)
    return today.year + (today.month - month > 9) - (month - today.month > 2)
