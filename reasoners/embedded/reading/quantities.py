"""Finds amounts, rates, periods and areas."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

from korean.money import EOK, MAN, find_money, parse_won
from reasoners.embedded.reading.mention import Mention
from reasoners.embedded.reading.vocabulary import cue, words

_NUMBER = r"(?<![\d.])(\d{1,4}(?:\.\d{1,4})?)"
_PERCENT = re.compile(rf"{_NUMBER}\s*(?:%|프로|퍼센트|퍼)")
_MONTHS = re.compile(
    r"(?<![\d.])(?:(\d{1,2}(?:\.5)?)\s*년(?:\s*(반(?!전세|환))"
    r"|\s*(\d{1,2})\s*(?:개월|달))?|(\d{1,3})\s*(?:개월|달(?![라래])))"
)
_AREA = re.compile(
    rf"{_NUMBER}\s*(?:m2|제곱미터|제곱|평방|헤베|타입|[a-d]타입)"
    rf"|전용\s*(?:면적)?[은이]?\s*{_NUMBER}(?![\d억천만])\s*(평)?"
)
_BARE = re.compile(r"(?<![\d.a-z])(\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(\.\d{1,4})?(?!\d)")
_SPELLED = (
    r"(?=[일이삼사오육칠팔구십백천]{2}|[십백천])(?:[이삼사오육칠팔구]?천)?"
    r"(?:[이삼사오육칠팔구]?백)?(?:[이삼사오육칠팔구]?십[삼사오육칠팔구]?)?"
)
_SPELLED_AMOUNT = re.compile(
    r"(?:(?<![가-힣\d])|(?<=월세)|(?<=전세)|(?<=보증금)|(?<=\d에)"
    rf"|(?<=[천백]에))({_SPELLED})(?<=[십백천삼사오육칠팔구])"
    r"(?=\s*[에/]\s*[\d이삼사오육칠팔구십백]|년|프로|퍼)"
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
        ["한/하나/첫", "두/둘", "세/셋", "네/넷", "다섯", "여섯", "일곱", "여덟", "아홉"], 1
    )
    for word in forms.split("/")
}
_SPELLED_AGE = re.compile(rf"({'|'.join(_TENS)})\s?({'|'.join(NATIVE_NUMBERS)})?(?:\s*살)?")
_SQUARE_METRES_PER_PYEONG = 3.3058
_LARGEST_IN_MAN = 99_999


def normalise(text: str) -> str:
    """Lower case, with spelled-out numbers that carry no unit (천에 오십, 두 달) turned into digits."""
    text = unicodedata.normalize("NFKC", text).lower()
    text = re.sub("[*ᄀ-ᇿ]+", " ", text)  # Emphasis, and ㅠㅠ or ㅋㅋ.
    for spoken, written in words("cues")["spoken"].items():
        text = re.sub(spoken, written, text)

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


def with_units(text: str) -> Iterator[Mention]:
    for match in _PERCENT.finditer(text):
        yield Mention("percent", *match.span(), Decimal(match[1]))
    for match in _MONTHS.finditer(text):
        months = Decimal(match[1] or 0) * 12 + (6 if match[2] else 0) + int(match[3] or match[4] or 0)
        yield Mention("months", *match.span(), int(months))
    for match in _AREA.finditer(text):
        area = float(match[1] or match[2]) * (_SQUARE_METRES_PER_PYEONG if match[3] else 1)
        yield Mention("area", *match.span(), round(area, 2))
    for money in find_money(text):
        yield Mention("money", money.start, money.end, money.won)


def bare_numbers(text: str) -> Iterator[Mention]:
    """A number with no unit is 만 원. With a decimal point it is a rate, or 억 after a word like 전세."""
    for match in _BARE.finditer(text):
        number = Decimal(match[0].replace(",", ""))
        before = text[max(0, match.start() - 14) : match.start()]
        if cue("counter").match(text, match.end()) or cue("not_money").search(before):
            yield Mention("count", *match.span(), number)
        elif number <= 20 and (
            cue("rate_before").search(before) or (match[2] and not cue("amount_before").search(before))
        ):
            yield Mention("percent", *match.span(), number)
        else:
            unit = EOK if match[2] else MAN if number <= _LARGEST_IN_MAN else 1
            yield Mention("money", *match.span(), int(number * unit), weak=True)
