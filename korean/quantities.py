"""Finds amounts, rates, periods, areas, ages and counts."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from core.wordlists import beside
from korean.money import EOK, MAN, find_money, parse_won

_NUMBER = r"(?<![\d.])(\d{1,4}(?:\.\d{1,4})?)"
_PERCENT = re.compile(rf"{_NUMBER}\s*(?:%|프로|퍼센트|퍼)")
_MONTHS = re.compile(
    r"(?<![\d.])(?:(\d{1,2}(?:\.5)?)\s*년(?:\s*(반(?!전세|환))"
    r"|\s*(\d{1,2})\s*(?:개월|달))?|(\d{1,3})\s*(?:개월|달(?![라래])))"
)
_AREA = re.compile(
    rf"{_NUMBER}\s*(?:m2|제곱미터|제곱|평방|헤베|타입|[a-dA-D]타입|[mM]²?(?![a-z]))"
    rf"|전용\s*(?:면적)?[은이]?\s*{_NUMBER}(?![\d억천만])\s*(?:(평)|m2|제곱미터|제곱)?"
)
_BARE = re.compile(r"(?<![\d.A-Za-z])(\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(\.\d{1,4})?(?!\d)")
_SPELLED = (
    r"(?=[일이삼사오육칠팔구십백천]{2}|[십백천])(?:[이삼사오육칠팔구]?천)?"
    r"(?:[이삼사오육칠팔구]?백)?(?:[이삼사오육칠팔구]?십[삼사오육칠팔구]?)?"
)
_SPELLED_AMOUNT = re.compile(
    r"(?:(?<![가-힣\d])|(?<=월세)|(?<=전세)|(?<=보증금)|(?<=\d에)"
    rf"|(?<=[천백]에))({_SPELLED})(?<=[십백천삼사오육칠팔구])"
    r"(?=\s*[에/]\s*[\d이삼사오육칠팔구십백]|년|프로|퍼|(?<=[가-힣]{2})(?:으로|까지|이에요|이요|인데|이고|짜리))"
    rf"|(?:(?<=월세)|(?<=\s월)|(?<=전세)|(?<=보증금)|(?<=[\d천백억]에))[은는이가]?\s*({_SPELLED})"
    r"(?<=[십백천삼사오육칠팔구])(?![만억원안일이삼사오육칠팔구십백천](?<![이일])|\s?[만억]|[이일][만십백])"
)
_SPELLED_DATE = re.compile(
    r"(?<![가-힣\d])(?:이천[이삼십일사오육칠팔구]{0,3}년\s*)?(?:십[일이]"
    r"|[일이삼사오칠팔구])월\s*[이삼]?십?[일이삼사오육칠팔구]?(?<![월\s])일"
)
_TENS = {"스물": 20, "서른": 30, "마흔": 40}
NATIVE_NUMBERS = {
    word: number
    for number, forms in enumerate(
        ["한/하나/첫", "두/둘", "세/셋/석", "네/넷/넉", "다섯", "여섯", "일곱", "여덟", "아홉"], 1
    )
    for word in forms.split("/")
}
_SPELLED_AGE = re.compile(rf"({'|'.join(_TENS)})\s?({'|'.join(NATIVE_NUMBERS)})?(?:\s*살)?")
_NATIVE = "|".join(NATIVE_NUMBERS)
# 한 달에 means "a month" and 첫 달 "the first month"; neither is a period.
_SPELLED_MONTHS = re.compile(
    rf"(?:(?<![가-힣])|(?=[두석넉]))(?!첫|한\s*달\s*[에얼이월원상])({_NATIVE})\s*달(?![라래])"
)
_SPELLED_RATE = re.compile(r"(?<![가-힣])([이삼사오육칠팔구십])\s?(?:프로|퍼센트)(?!그|젝|필)")
_AGE = re.compile(r"(?<![\d.])(\d\d?)\s*(?:살(?![고아았던면])|세(?![대금입액]))|(?<=만 )(\d\d)(?![\d년개])")
_COUNTERS = r"명|인(?![데가지상하])|채|주택|분(?!기)|자녀|시간|번째|기분?(?![준간])"
_COUNT = re.compile(
    rf"(?<![\d.])(\d\d?)\s*(?:{_COUNTERS})|({_NATIVE})\s*(?:명|채|분|자녀|번째|식구)|(?<![가-힣]{{3}})(하나|둘|셋|넷)(?![도째다])"
)
_OTHER_COUNTER = re.compile(
    r"\s?(?:층|순위|번|개(?!월)|건|회|차|시(?![세가])|대(?![전구출])|점|조(?!정)|항|룸|호선|학년|등|배|곳|주(?![인고는담택신시셨기면]))"
)
_SQUARE_METRES_PER_PYEONG = 3.3058
_LARGEST_IN_MAN, _LARGEST_IN_EOK = 99_999, 25


def normalise(text: str) -> str:
    """With spelled-out numbers that carry no unit (천에 오십, 두 달) turned into digits."""
    text = unicodedata.normalize("NFKC", text)
    text = re.sub("[*ᄀ-ᇿ]+", " ", text)  # Emphasis, and ㅠㅠ or ㅋㅋ.
    for spoken, written in beside(__file__)["spoken"].items():
        text = re.sub(spoken, written, text)

    text = _SPELLED_MONTHS.sub(lambda match: f"{NATIVE_NUMBERS[match[1]]}개월", text)
    text = _SPELLED_RATE.sub(lambda match: f"{'영일이삼사오육칠팔구십'.index(match[1])}%", text)
    text = _SPELLED_DATE.sub(lambda match: _in_digits(match[0]), text)
    text = _SPELLED_AGE.sub(lambda match: f"{_TENS[match[1]] + NATIVE_NUMBERS.get(match[2], 0)}살", text)

    def digits(match: re.Match[str]) -> str:
        won = parse_won(f"{match[1] or match[2]}만원")
        return f" {won // MAN}" if won and (match[1] or match[2]) else match[0]

    return re.sub(r"[^\S\n]+", " ", _SPELLED_AMOUNT.sub(digits, text)).strip()


def _in_digits(date: str) -> str:
    def number(match: re.Match[str]) -> str:
        return f"{(parse_won(f'{match[1]}만원') or 0) // MAN}{match[2]}"

    return re.sub(r"([일이삼사오육칠팔구십천]+)([년월일])", number, date)


def find_quantities(text: str) -> Iterator[tuple[Any, int, int, Any]]:
    """Each as its kind, start, end and value. Those with a unit come first, and bare numbers last."""
    for match in _PERCENT.finditer(text):
        yield "percent", *match.span(), Decimal(match[1])
    for match in _MONTHS.finditer(text):
        months = Decimal(match[1] or 0) * 12 + (6 if match[2] else 0) + int(match[3] or match[4] or 0)
        yield "months", *match.span(), int(months)
    for match in _AREA.finditer(text):
        area = float(match[1] or match[2]) * (_SQUARE_METRES_PER_PYEONG if match[3] else 1)
        yield (
            "area",
            match.start(1 if match[1] else 2),
            match.start() + len(match[0].rstrip()),
            round(area, 2),
        )
    for money in find_money(text):
        yield "money", money.start, money.end, money.won
    for match in _AGE.finditer(text):
        yield "age", *match.span(), int(match[1] or match[2])
    for match in _COUNT.finditer(text):
        yield "count", *match.span(), int(match[1]) if match[1] else NATIVE_NUMBERS[match[2] or match[3]]
    for match in _BARE.finditer(text):
        if not (_OTHER_COUNTER.match(text, match.end()) or text.startswith("평", match.end())):
            yield "number", *match.span(), Decimal(match[0].replace(",", ""))


def as_won(number: Decimal) -> int:
    """A number with no unit is 만 원 in speech, or 억 if it has a decimal point."""
    is_in_eok = number != int(number) and number < _LARGEST_IN_EOK
    return int(number * (EOK if is_in_eok else MAN if number <= _LARGEST_IN_MAN else 1))
