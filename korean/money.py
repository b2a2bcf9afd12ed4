"""Amounts of won as people write them, and as the product writes them."""

import re
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

MAN = 10_000
EOK = 100_000_000
_DIGITS = "일이삼사오육칠팔구"
_SMALL = {"십": 10, "백": 100, "천": 1000}
_LARGE = {"만": MAN, "억": EOK, "조": 10**12}

_NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,16}(?!\d))(?:\.\d{1,4}(?!\d))?"
# What follows a count, a date or a rate rather than an amount.
_COUNTER = (
    r"(?:[.,]?\d|\s?(?:%|㎡|m2|프로|퍼)|년|월(?!세)|일(?![때경])|개월|달(?![라래])|평|층|타입|살|점"
    r"|\s?(?:명|건|채|호|개|가구|세대|제곱|달러|엔)(?![가-힣])|명|건|채|호|개|가구|세대|제곱|달러)"
)
_MAN = r"(?:만(?!기|료|약)| 만(?= ?원|(?![가-힣]| ?\d)))"
_GROUP = (
    rf"(?:(?:{_NUMBER})?천(?: ?\d?백)?(?:\d?십)?(?:\d{{1,3}}(?!\d)| \d{{3}}(?=만))?"
    rf"|\d?백(?:\d?십)?(?:\d{{1,2}}(?!\d))?|\d?십\d?|{_NUMBER})"
)
_ROUND = (
    rf"(?:(?:{_NUMBER})천|천(?![가-힣])|천(?=[에인이원짜]))(?: ?\d백(?:\d십|\d\d"
    rf"(?!\d))?|\d{{2,3}}(?!{_COUNTER})| \d00(?!{_COUNTER}|[만/]))?|\d백(?:\d십)?"
)
_BELOW_MAN = rf"(?: ?{_GROUP}(?= ?원(?!룸|리|금|래))|\d천(?:\d백)?)"
_WON = r"(?: ?원(?!룸|리금|래|금균))"
_IN_DIGITS = (
    rf"(?<![\d제])(?<!\d[.,])(?=\d)(?:"
    rf"(?:{_GROUP}조 ?)?{_GROUP} ?억(?: ?{_GROUP}{_MAN}{_BELOW_MAN}?| ?(?:{_ROUND})"
    rf"| ?{_NUMBER}(?= ?원(?!룸|리|금|래))|(?: ?(?:\d,?\d{{3}})"
    rf"|\d{{1,3}})(?!{_COUNTER}|[/-]\d\d?[/-]))?{_WON}?"
    rf"|{_GROUP}{_MAN}{_BELOW_MAN}?{_WON}?|{_GROUP}조?{_WON}|(?:{_ROUND}))"
    rf"(?!(?<=[만억천백]){_COUNTER}|(?<=[천백])[만억](?!기|료))"
)
_WORD = rf"(?=[{_DIGITS}십백천])(?:[{_DIGITS}]?천 ?)?(?:[{_DIGITS}]?백 ?)?(?:[{_DIGITS}]?십)?[{_DIGITS}]?"
_WORD_ROUND = rf"[{_DIGITS}]?천(?: ?[{_DIGITS}]백|백)?|[{_DIGITS}]백"
# Hangul numerals are also ordinary syllables (사원, 이만, 천만에요), so they need 억 or 원 beside them.
_IN_HANGUL = (
    rf"(?:(?<![가-힣\d])|(?<=금))(?:{_WORD}억(?: ?{_WORD}만"
    rf"(?: ?{_WORD}(?= ?원))?| ?(?:{_WORD_ROUND}))?{_WON}?"
    rf"|{_WORD}만(?: ?{_WORD})?{_WON}|(?:{_WORD_ROUND})만(?!에요|다행|기)|(?:만|[{_DIGITS}]?천)원)"
)
_AMOUNT = re.compile(rf"[₩￦] ?{_NUMBER}(?![만억천]){_WON}?|{_IN_DIGITS}|{_IN_HANGUL}")
_TOKEN = re.compile(rf"[\d,.]+|[{_DIGITS}십백천만억조]")


class Money(NamedTuple):
    start: int
    end: int
    won: int


def find_money(text: str) -> list[Money]:
    """Every amount that carries a unit. 2억5천 and a bare 5천 count in 만 원, as they do in speech."""
    return [Money(m.start(), m.start() + len(m[0].rstrip()), _value(m[0])) for m in _AMOUNT.finditer(text)]


def parse_won(text: str) -> int | None:
    """The value of a text that is one amount and nothing else. Plain digits are won."""
    bare = re.sub(r"^(?:일금|금)|정$", "", "".join(text.split()))
    if re.fullmatch(r"\d{1,16}|\d{1,3}(?:,\d{3}){1,5}", bare):
        return int(bare.replace(",", ""))
    return _value(bare) if _AMOUNT.fullmatch(bare) else None


def format_won(won: int) -> str:
    """120000000 is `1억 2,000만 원`; 137500 is `13만 7,500원`."""
    if won < 0:
        return f"-{format_won(-won)}"
    eok, man, rest = won // EOK, won % EOK // MAN, won % MAN
    parts = [f"{count:,}{unit}" for count, unit in ((eok, "억"), (man, "만")) if count]
    return " ".join([*parts, f"{rest:,}원" if rest or not parts else "원"])


def round_won(amount: Decimal) -> int:
    return int(amount.to_integral_value(ROUND_HALF_UP))


def format_percent(percent: Decimal) -> str:
    """Decimal('5.250') is `5.25%`."""
    return f"{percent.normalize():f}%"


def _value(written: str) -> int:
    total = group = Decimal(0)
    number: Decimal | None = None
    last_large = 0
    has_small = False
    for token in _TOKEN.findall(written):
        if token in _SMALL:
            group += (1 if number is None else number) * _SMALL[token]
            number, has_small = None, True
        elif token in _LARGE:
            count = group + (number or 0)
            last_large = _LARGE[token]
            total += (count if has_small or number is not None else 1) * last_large
            group, number, has_small = Decimal(0), None, False
        else:
            number = Decimal(_DIGITS.index(token) + 1 if token in _DIGITS else token.replace(",", ""))
    rest = group + (number or 0)
    in_won = written.endswith("원") or written[0] in "₩￦"
    if last_large == EOK and (has_small or not in_won):
        # 2억5 is two and a half 억.
        rest *= MAN * 1000 if rest < 10 else MAN
    elif not last_large and not in_won:
        rest *= MAN
    return int(total + rest)
