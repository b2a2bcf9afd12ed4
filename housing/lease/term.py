"""A lease's first and last day."""

import re
from datetime import date, timedelta

from housing.lease.text import DAY, to_day
from korean.dates import add_months

_DAY = rf"{DAY}(?:\s*\([월화수목금토일](?:요일)?\))?"
_FROM = r"(?:[으]?로?\s?부\s?터|[~∼〜–-]|에서)"
_LENGTH = r"(?<![\d.])(?:(\d)\s*년(?:\s*(\d{1,2})\s*개월)?|(\d{1,3})\s*\)?\s*개월)"
_EVENT = r"(?:인\s?도|입\s?주|잔\s?금\s?(?:지급)?|시작|개시)\s?(?:예정)?일"
_STARTS = (
    rf"{_DAY}\s*{_FROM}\s*\(?{_LENGTH}",
    rf"{_DAY}\s*(?:까지|에)[^.\d]{{0,40}}?(?:인\s?도|입\s?주|넘겨)",
    rf"(?:인\s?도|입\s?주|시작|개시)\s?(?:예정)?일자?[은는 :(]*{_DAY}",
    rf"기\s?간[은는 :)]*{_DAY}\s*{_FROM}",
)
_ENDS = (
    rf"{_EVENT}(?:\s*\([^)]*\))?\s*{_FROM}\s*(?:\d+\s*(?:년|개월)간?\W*)??{_DAY}",
    rf"(?:만\s?[기료]|종\s?료)\s?일?자?[은는 :(]*{_DAY}",
    rf"(?:기\s?간[은는 :)]*|(?:\d\s*년|개월)간?[ ,(]*){_DAY}\s*까지",
    rf"{_DAY}\s*에?\s*(?:만료|종료|끝난)",
)


def read_term(body: str) -> tuple[date | None, date | None]:
    flat = " ".join(re.sub(r"갱신 전[\s\S]{0,120}?보증금", "", body).split())
    spans = list(re.finditer(rf"{_DAY}\s*{_FROM}\s*(?:\d+\s*(?:년|개월)간?\W*)??{_DAY}", flat))
    # Works and rent-free weeks have spans too, so one that is called the term comes first.
    spans.sort(
        key=lambda span: (
            not re.search(
                r"(?:임대차?|계약|존속)\s?기\s?간[^.]{0,15}$", flat[max(span.start() - 30, 0) : span.start()]
            )
        )
    )
    if spans:
        return to_day(spans[0].groups()[:3]), to_day(spans[0].groups()[-3:])
    start, end = _first(_STARTS, flat), _first(_ENDS, flat)
    if start is None and re.search(rf"잔\s?금\s?(?:지급)?일\s*{_FROM}", flat):
        start = _first((rf"잔\s?금[^.]{{0,50}}?{_DAY}",), flat)
    length = re.search(
        rf"(?:기\s?간[은는 :)]*|(?:{_EVENT}|\d\s?[일.]?(?:\s*\(\w+\))?)\s*{_FROM}\s*)\(?\s*"
        rf"{_LENGTH}(?!\s*(?:전|이내|안|마다))",
        flat,
    )
    if start and length and not end:
        years, more, months = (int(part or 0) for part in length.groups())
        after = add_months(start, 12 * years + more + months)
        # 민법 제160조: the day before the same date, or the last day of a month that lacks it.
        end = after - timedelta(days=after.day == start.day)
    return start, end


def _first(patterns: tuple[str, ...], text: str) -> date | None:
    found = next(filter(None, (re.search(pattern, text) for pattern in patterns)), None)
    return to_day(found.groups()[:3]) if found else None
