"""Every value that a message mentions, before anyone knows what it is a value of."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import Any, Literal

from korean import quantities, spoken_dates
from korean.places import find_regions

Kind = Literal[
    "money",
    "percent",
    "months",
    "date",
    "area",
    "count",
    "age",
    "number",
    "place",
    "address",
    "name",
    "phone",
]
_PHONE = re.compile(r"(?<![\d-])0\d{1,2}[-. ]?\d{3,4}[-. ]?\d{4}(?![\d-])")
_FLAT = (
    r"(?:,? ?(?:[가-힣A-Za-z]{2,12} ?(?=\d+동|[A-Za-z]?\d+호))?"
    r"(?:\d{1,4}동|지하|\d{1,2}층|[A-Za-z]?\d{1,4}호))"
)
_ADDRESS = re.compile(
    r"(?<![가-힣])[가-힣]{1,9}\d{0,3}(?:동|리|가|(?:[로길] ?\d{1,3}번?[가-힣]?)?[로길]) ?(?:산 ?)?"
    rf"\d{{1,4}}(?:-\d{{1,4}}(?:번지)?{_FLAT}{{0,3}}|번지{_FLAT}{{0,3}}|{_FLAT}{{1,3}})(?!\d)"
)
_STREET = re.compile(r" ?(?:[가-힣\d]{1,12}[로길] ?){0,2}\d{1,4}(?![\d,.]| ?[억천백만에/년월평%층살개])")
# A lot, a flat, an account or a case number.
_SERIAL = re.compile(
    r"(?<![\d.])(?:\d{1,8}(?:-\d{1,8}){1,5}|\d{1,4} ?(?:번지|호|동(?![안시의]))"
    r"|\d{4}[가-힣]{1,2}\d{3,7}(?![\d만원]))"
)
_SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우"
    "구민나진지엄채원천방공현함변염여추도소석선설마길연표명기반왕탁라위육"
)
_NAME = re.compile(
    rf"(?<![가-힣])[{_SURNAMES}][가-힣]{{2}}"
    r"(?=$|[^가-힣]|이[고구에며야라요]|입니|[고구예에]요|고(?![가-힣])|라고|씨|님|임|요|이?랑|한테|에게|인데)"
)


@dataclass(frozen=True)
class Mention:
    kind: Kind
    start: int
    end: int
    value: Any
    """Won, a Decimal percentage or bare number, months, ㎡, a count, a `Written` date, or text."""


def find_mentions(text: str, today: date) -> list[Mention]:
    """In order, of text that `quantities.normalise` gave. A lot, flat or phone number is never an amount."""
    exact = [Mention("date", *found) for found in spoken_dates.in_figures(text, today)]
    serials = [Mention("count", *match.span(), None) for match in _SERIAL.finditer(text)]
    found = _without_overlaps(
        chain(
            (Mention("phone", *match.span(), match[0]) for match in _PHONE.finditer(text)),
            exact,
            _addresses(text),
            serials,
            (Mention("date", *found) for found in spoken_dates.find_dates(text, today)),
            (Mention(*found) for found in quantities.find_quantities(text)),
            (Mention("place", start, end, region.label) for start, end, region in find_regions(text)),
            (Mention("name", *match.span(), match[0]) for match in _NAME.finditer(text)),
        )
    )
    return [mention for mention in found if mention.value is not None]


def _addresses(text: str) -> Iterator[Mention]:
    places = find_regions(text)
    for match in _ADDRESS.finditer(text):
        start = next((p.start for p in places if p.start <= match.start() <= p.end + 1), match.start())
        yield Mention("address", start, match.end(), text[start : match.end()])
    for place in places:
        street = _STREET.match(text, place.end)
        if street and (
            re.search("[로길]", street[0]) or (place.region.town and "주소" in text[: place.start])
        ):
            yield Mention("address", place.start, street.end(), text[place.start : street.end()])


def _without_overlaps(found: Iterable[Mention]) -> list[Mention]:
    """The earlier reading of a stretch wins."""
    kept: list[Mention] = []
    used: set[int] = set()
    for mention in found:
        places = range(mention.start, mention.end)
        if used.isdisjoint(places):
            kept.append(mention)
            used.update(places)
    return sorted(kept, key=lambda mention: mention.start)
