"""Finds amounts, rates, dates, periods and counts, whatever their notation."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from korean.money import find_money

FigureKind = Literal["won", "percent", "months", "days", "date", "count", "number"]
Day = tuple[int | None, int | None, int | None]


class Figure(NamedTuple):
    kind: FigureKind
    value: Decimal | Day
    start: int
    end: int
    unit: str = ""
    """Of a count."""
    names_month: bool = False
    """`3월` is March in speech and three months in a statute."""


_N = r"(?<![\d.,제])(\d{1,3}(?:,\d{3}){1,6}|\d{1,18})(\.\d{1,6})?"
_NATIVE = {
    "한": 1,
    "두": 2,
    "세": 3,
    "석": 3,
    "네": 4,
    "넉": 4,
    "다섯": 5,
    "여섯": 6,
    "일곱": 7,
    "여덟": 8,
    "아홉": 9,
}
_NATIVE |= {"열": 10, "열한": 11, "열두": 12}
_SINO = dict(zip("일이삼사오육칠팔구십", range(1, 11), strict=True))
_SINO_TENS = "[이삼사오육칠팔구]?십[일이삼사오육칠팔구]?|[일이삼사오육칠팔구]"
_WORDS = "|".join(sorted(_NATIVE, key=len, reverse=True))
_NAMED_DAYS = {"이틀": 2, "사흘": 3, "나흘": 4, "닷새": 5, "열흘": 10, "보름": 15, "일주일": 7}
_UNITS = {"번": "회", "차례": "회", "m2": "㎡", "m²": "㎡", "제곱미터": "㎡", "살": "세"}
_SCALE: dict[str, tuple[FigureKind, int]] = {
    "년": ("months", 12),
    "개월": ("months", 1),
    "달": ("months", 1),
    "월": ("months", 1),
    "주": ("days", 7),
    "일": ("days", 1),
}
# Digits that are names: links, articles, case numbers, telephones, pages and ranks.
_NOT_FIGURES = re.compile(
    r"https?://[^\s)]+|제\s?\d+\s?[조항호장절](?:의\s?\d+)?|\d+조의\d+|별표\s?\d+|\d{2,4}[가-힣]{1,2}\d{3,7}(?![\d,]*\s?[만원천%])"
    r"(?<![억만천]\d{3})(?<![억만천]\d{4})|\b\d{2,4}-\d{3,4}(?:-\d{4})?\b|<(?:개정|신설)[^>\n]{0,200}>|\d+\s?(?:쪽|페이지)"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"\b(?P<name>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_ENGLISH = {"year": "년", "month": "개월", "week": "주", "day": "일"}
_TIMES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_Reader = Callable[[re.Match[str]], tuple[FigureKind, Decimal | Day, str]]


def _number(match: re.Match[str], group: int = 1) -> Decimal:
    return Decimal(match[group].replace(",", "") + (match[group + 1] or ""))


def _sino(word: str) -> Decimal:
    tens, has_ten, ones = word.rpartition("십")
    return Decimal((_SINO.get(tens, 1) * 10 if has_ten else 0) + _SINO.get(ones, 0))


def _day(match: re.Match[str]) -> tuple[FigureKind, Day, str]:
    year, month, day = (int(part) if (part := match.groupdict().get(name)) else None for name in "ymd")
    if name := match.groupdict().get("name"):
        month = _MONTHS.index(name[:3].lower()) + 1
    return "date", (year + 2000 if year is not None and year < 100 else year, month, day), ""


def _fraction(match: re.Match[str]) -> tuple[FigureKind, Decimal, str]:
    whole = Decimal(match["whole"] or 1) * {"천": 1000, "만": 10_000}.get(
        match.groupdict().get("unit") or "", 1
    )
    return "percent", round(Decimal(match["part"]) * 100 / (whole or 1), 6), ""


def _period(amount: Decimal | int, unit: str) -> tuple[FigureKind, Decimal, str]:
    kind, scale = _SCALE[unit]
    return kind, Decimal(amount) * scale, ""


def _won(match: re.Match[str]) -> tuple[FigureKind, Decimal, str]:
    return "won", _number(match) * _TIMES.get(match[3], 1), ""


# These are read before money, since their digits would pass for it.
_FIRST: list[tuple[str, _Reader]] = [
    (r"(?<![\d.])(?P<y>(?:19|20)\d\d)\s?[-./]\s?(?P<m>[01]?\d)\s?[-./]\s?(?P<d>[0-3]?\d)(?!\d)", _day),
    (r"(?<![\d.])(?P<y>\d\d)\.(?P<m>[01]?\d)\.(?P<d>[0-3]?\d)(?![\d%])", _day),
    (r"(?<!\d)(?:(?P<y>(?:19|20)?\d\d)년\s?)?(?P<m>[01]?\d)월\s?(?P<d>[0-3]?\d)일", _day),
    (r"(?<!\d)(?P<y>(?:19|20)\d\d)(?:년\s?(?P<m>[01]?\d)월|년)", _day),
    (r"(?<![\d.])(?P<y>(?:19|20)\d\d)-(?P<m>[01]\d)(?!\d)", _day),
    (
        r"(?<!\d)(?=[\d천만])(?P<whole>\d{1,6})?(?P<unit>[천만])?\s?분의\s?(?P<part>\d{1,6}(?:\.\d+)?)",
        _fraction,
    ),
    (r"(?<![\d/])(?P<part>[1-9])/(?P<whole>[2-5]|10|20)(?![\d/])", _fraction),
]
_IN_ENGLISH: list[tuple[str, _Reader]] = [
    (rf"{_MONTH} (?P<d>[0-3]?\d)(?:st|nd|rd|th)?(?!\d)(?:,? (?P<y>20\d\d))?", _day),
    (rf"(?<!\d)(?P<d>[0-3]?\d)(?:st|nd|rd|th)? {_MONTH}(?:,? (?P<y>20\d\d))?", _day),
    (rf"{_MONTH} (?P<y>20\d\d)", _day),
    (rf"(?:KRW ?|₩){_N}(?: ({'|'.join(_TIMES)}))?(?: won)?", _won),
    (rf"{_N}(?: ({'|'.join(_TIMES)}))? ?(?:won|KRW)\b", _won),
    (rf"{_N} ({'|'.join(_TIMES)})\b", _won),
    (rf"{_N}[ -]({'|'.join(_ENGLISH)})s?\b", lambda m: _period(_number(m), _ENGLISH[m[3]])),
    (rf"{_N} per ?cent\b", lambda m: ("percent", _number(m), "")),
]
_LAST: list[tuple[str, _Reader]] = [
    (
        rf"{_N}\s{{0,2}}(?:%|％|퍼센트|프로(?![그젝세필])|퍼(?![가-힣]))",
        lambda m: ("percent", _number(m), ""),
    ),
    (rf"{_N}\s?할(?![인부증])", lambda m: ("percent", _number(m) * 10, "")),
    (r"(?<![\d.])(\d{1,2})년\s?(\d{1,2})개월", lambda m: _period(int(m[1]) * 12 + int(m[2]), "개월")),
    (
        rf"{_N}\s{{0,2}}(년|개월|달(?![러라])|주(?![택차고면는기세신시셨])|일(?![자반부]))",
        lambda m: _period(_number(m), m[3]),
    ),
    (rf"{_N}(월)(?!세)", lambda m: _period(_number(m), "월")),
    (
        rf"(?<![가-힣])({_WORDS})\s?"
        r"(달(?![라러리])(?!에| ?(?:관리비|월세|이자|납입|수입))|주(?=[일 간가를에]))",
        lambda m: _period(_NATIVE[m[1]], m[2]),
    ),
    (rf"(?<![가-힣])([{''.join(_SINO)}])(?: ?(개월)|(년))", lambda m: _period(_SINO[m[1]], m[2] or m[3])),
    (rf"(?<![가-힣])({'|'.join(_NAMED_DAYS)})", lambda m: _period(_NAMED_DAYS[m[1]], "일")),
    (rf"(?<![가-힣])({_SINO_TENS}) ?(?:퍼센트|프로(?![그젝세필]))", lambda m: ("percent", _sino(m[1]), "")),
    (r"(?<![가-힣])([이삼육구]십|십[사오]) ?일", lambda m: _period(_sino(m[1]), "일")),
    # Rent falls due monthly, so 2기분 and 두 달 치 say the same.
    (rf"{_N}기(?=[의분를에가]| (?:이상|연체|차임))", lambda m: _period(_number(m), "달")),
    # 한 번 is left out: it mostly means "just try".
    (r"(?<![가-힣])(두|세|네) ?(?:번|차례)(?=까지|만)", lambda m: ("count", Decimal(_NATIVE[m[1]]), "회")),
    (r"(?<![가-힣])반년", lambda _: _period(6, "개월")),
    (
        rf"{_N}\s{{0,2}}(회|차례|점|배(?!당)|㎡|m2|m²|제곱미터|시간|세(?![대입금액])|살)",
        lambda m: ("count", _number(m), _UNITS.get(m[3], m[3])),
    ),
]
_READ_FIRST, _READ_IN_ENGLISH, _READ_LAST = (
    [(re.compile(pattern), reader) for pattern, reader in table] for table in (_FIRST, _IN_ENGLISH, _LAST)
)
_MONTH_NAME = re.compile("(?:1[0-2]|0?[1-9])월")
_BARE = re.compile(_N)
# The first half of `6~2개월` or `1~3%` borrows the unit of the second.
_RANGE_START = re.compile(rf"{_N}\s?[~∼]\s?$")


def find_figures(text: str, *, bare: bool = False) -> list[Figure]:
    """The figures of a text, in order. `bare` adds numbers without a known unit."""
    rest = _NOT_FIGURES.sub(lambda match: " " * len(match[0]), text).replace("*", " ")
    found: list[Figure] = []

    def take(figures: list[Figure]) -> str:
        found.extend(figures)
        return blank(rest, figures, " ")

    for pattern, reader in [*_READ_FIRST, *(_READ_IN_ENGLISH if re.search("[A-Za-z]{3}", rest) else ())]:
        rest = take(list(_matches(pattern, reader, rest)))
    rest = take([Figure("won", Decimal(m.won), m.start, m.end) for m in find_money(rest)])
    for pattern, reader in _READ_LAST:
        rest = take(list(_matches(pattern, reader, rest)))
    rest = take(list(_range_starts(rest, found)))
    if bare:
        found.extend(Figure("number", _number(m), m.start(), m.end()) for m in _BARE.finditer(rest))
    return sorted(found, key=lambda figure: figure.start)


def _matches(pattern: re.Pattern[str], reader: _Reader, text: str) -> Iterator[Figure]:
    for match in pattern.finditer(text):
        kind, value, unit = reader(match)
        yield Figure(kind, value, match.start(), match.end(), unit, bool(_MONTH_NAME.fullmatch(match[0])))


def _range_starts(rest: str, found: list[Figure]) -> Iterator[Figure]:
    for figure in found:
        match = _RANGE_START.search(rest, max(0, figure.start - 12), figure.start)
        if match and figure.kind in ("percent", "days", "count"):
            yield figure._replace(value=_number(match), start=match.start(), end=figure.start)


def blank(text: str, figures: list[Figure], filler: str) -> str:
    """The text with its figures written over, so that positions stay the same."""
    for figure in figures:
        text = text[: figure.start] + filler * (figure.end - figure.start) + text[figure.end :]
    return text


def supports(evidence: Figure, claim: Figure) -> bool:
    """Whether a figure of the evidence says what a claim says. A date supports its own year and month."""
    if isinstance(claim.value, tuple):
        given = evidence.value
        return isinstance(given, tuple) and all(
            c in (None, g) for c, g in zip(claim.value, given, strict=True)
        )
    if isinstance(evidence.value, tuple):
        return False
    if "number" in (evidence.kind, claim.kind):
        return evidence.value == claim.value
    return (evidence.kind, evidence.value, evidence.unit) == (claim.kind, claim.value, claim.unit)
