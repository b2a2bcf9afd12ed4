"""Reads the CSV of rt.molit.go.kr (조건별 자료제공), also after a spreadsheet has saved it again."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from statistics import median
from typing import TypeVar

from core.errors import InputError
from housing.prices import deals, districts
from housing.prices.deals import Deal, Kind
from ingest.readers import delimited
from korean.money import EOK, MAN, format_won

T = TypeVar("T")
_HEADER_LINES = 60
_PRICE, _DEPOSIT, _RENT, _CANCELLED = "거래금액(만원)", "보증금(만원)", "월세금(만원)", "해제사유발생일"
_AREAS = ("전용면적(m2)", "계약면적(m2)", "연면적(m2)")
_KINDS: dict[str, Kind] = {
    "오피스텔": "officetel",
    "연립|다세대": "villa",
    "단독|다가구": "multi_household",
    "아파트": "apartment",
}
_TOTAL = re.compile(r"(.* )?([총합소] ?계|총합계|계|요약|평균|total)", re.IGNORECASE)
_BLANK = {"", "-", "–", "—", "n/a", "na", "#n/a", "null", "none", "nan"}
# Far beyond any reported home, and far short of what won under a 만원 heading comes to.
_MOST_AMOUNT, _MOST_RENT, _LEAST_PRICE = 5000 * EOK, 2 * EOK, 50 * MAN
_MEDIAN_PER_M2 = (3 * MAN, 2 * EOK)
_IN_MAN = "금액은 만 원 단위여야 합니다(8억 2,500만 원은 82,500)."
_SOURCE = "rt.molit.go.kr의 조건별 자료제공에서 CSV로 다시 내려받아 주세요."


def read(text: str, name: str) -> list[Deal]:
    return read_rows(_rows(text, name), name)


def read_rows(numbered: Iterable[tuple[int, list[str]]], name: str) -> list[Deal]:
    """Every row, cancelled ones too. One bad row refuses the file: a median of the rest could mislead."""
    rows = ((n, [" ".join(unicodedata.normalize("NFKC", c).split()) for c in row]) for n, row in numbered)
    preamble, header = _header(rows, name)
    _check_columns(header, preamble, name)
    kind = _kind(header, preamble, name)
    found = []
    for number, cells in rows:
        filled = [cell for cell in cells if cell]
        is_note = len(filled) <= 1 and not "".join(filled).isdigit()
        if is_note or _TOTAL.fullmatch(filled[0]) or _headings(cells) == header:
            continue
        if {_PRICE, _DEPOSIT, _RENT, _CANCELLED, "건축년도"} & set(header[len(cells) :]):
            raise InputError(f"{name} {number}행이 중간에 끊겨 있습니다. {_SOURCE}")
        if any(cells[len(header) :]):
            raise InputError(f"{name} {number}행: 칸이 열 이름보다 많습니다. {_SOURCE}")
        row = {key: "" if cell.lower() in _BLANK else cell for key, cell in zip(header, cells, strict=False)}
        found.append(_deal(row, kind, f"{name} {number}행"))
        _check_amounts(found[-1], f"{name} {number}행")
    if not found:
        raise InputError(f"{name}에 거래가 한 건도 없습니다. 지역과 기간을 넓혀 {_SOURCE}")
    per_m2 = [
        deal.amount / deal.area for deal in found if deal.trade != "monthly" and deal.area and deal.amount
    ]
    if len(per_m2) > 2 and not _MEDIAN_PER_M2[0] <= median(per_m2) <= _MEDIAN_PER_M2[1]:
        usual = format_won(round(median(per_m2)))
        raise InputError(
            f"{name}: ㎡당 금액이 보통 {usual}이라 실제 거래로 보기 어렵습니다. {_IN_MAN} {_SOURCE}"
        )
    return found


def _check_amounts(deal: Deal, where: str) -> None:
    too_low = deal.trade == "sale" and deal.amount < _LEAST_PRICE and not deal.cancelled
    if too_low or deal.amount > _MOST_AMOUNT or deal.rent > _MOST_RENT:
        odd = format_won(deal.rent if deal.rent > _MOST_RENT else deal.amount)
        raise InputError(f"{where}: {odd}은 실제 거래로 보기 어렵습니다. {_IN_MAN} {_SOURCE}")


def _headings(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s\ufeff]", "", cell).lower() for cell in cells]


def _header(rows: Iterator[tuple[int, list[str]]], name: str) -> tuple[str, list[str]]:
    """The notes above the column names, and those names."""
    notes: list[str] = []
    for _, cells in islice(rows, _HEADER_LINES):
        if "시군구" in (header := _headings(cells)) and len(header) > 3:
            return "\n".join(notes), header
        notes.append(" ".join(cells))
    raise InputError(f"{name}에서 실거래가의 열 이름(시군구, 계약년월 …)을 찾지 못했습니다. {_SOURCE}")


def _check_columns(header: list[str], preamble: str, name: str) -> None:
    if re.search("실거래구분.*(분양|입주권|토지|상업|공장)", preamble) or any("분양권" in h for h in header):
        raise InputError(
            f"{name}: 아파트, 연립·다세대, 오피스텔, 단독·다가구의 매매와 전월세만 읽을 수 있습니다."
        )
    needed = ["계약년월", "계약일", *((_DEPOSIT, _RENT) if _DEPOSIT in header else (_PRICE, _CANCELLED))]
    needed.append(next((heading for heading in _AREAS if heading in header), _AREAS[0]))
    for heading in needed:
        if header.count(heading) != 1:
            raise InputError(f"{name}에는 '{heading}' 열이 하나 있어야 합니다. {_SOURCE}")


def _kind(header: list[str], preamble: str, name: str) -> Kind:
    stated = re.search("실거래구분.*", preamble)
    if stated and (kind := _kind_in(stated[0])):
        return kind
    if "도로조건" in header:
        return "multi_household"
    if "건물명" in header:
        return "villa"
    if "단지명" not in header:
        raise InputError(f"{name}에 '단지명'이나 '건물명' 열이 없어 주택 종류를 알 수 없습니다. {_SOURCE}")
    by_columns: Kind = "apartment" if {"동", "주택유형"} & set(header) else "officetel"
    return _kind_in(unicodedata.normalize("NFC", name)) or by_columns


@lru_cache(maxsize=64)
def _kind_in(text: str) -> Kind | None:
    return next((kind for words, kind in _KINDS.items() if re.search(words, text)), None)


def _rows(text: str, name: str) -> Iterator[tuple[int, list[str]]]:
    try:
        yield from delimited.rows(text)
    except InputError as error:
        raise InputError(f"{name}: {error} {_SOURCE}") from None


def _deal(row: dict[str, str], kind: Kind, where: str) -> Deal:
    def cell(heading: str, parse: Callable[[str], T], example: str) -> T:
        try:
            return parse(row.get(heading, ""))
        except ValueError:
            value = row.get(heading, "")[:30]
            raise InputError(
                f"{where} '{heading}'의 값 '{value}'을(를) 읽을 수 없습니다. {example}처럼 고치거나 {_SOURCE}"
            ) from None

    is_sale = _DEPOSIT not in row
    district, town = cell("시군구", _place, "서울특별시 관악구 신림동")
    year, month = cell("계약년월", _month, "202601")
    has_no_rent = is_sale or (not row.get(_RENT) and row.get("전월세구분") == "전세")
    rent = 0 if has_no_rent else cell(_RENT, deals.won, "65")
    # A spreadsheet turns 번지 1-28 into a date, but leaves 본번 and 부번 alone.
    parts = "-".join(row.get(part, "").removesuffix(".0") for part in ("본번", "부번"))
    return Deal(
        district=district,
        town=town,
        lot=deals.lot(row.get("번지", "")) or deals.lot(parts),
        building=row.get("단지명") or row.get("건물명", ""),
        kind=_kind_in(row.get("주택유형", "")) or kind,
        trade=deals.trade(is_sale, rent),
        day=cell("계약일", lambda day: deals.contract_day(year, month, deals.whole(day)), "15"),
        amount=cell(_PRICE if is_sale else _DEPOSIT, deals.won, "82,500"),
        rent=rent,
        area=cell(next((h for h in _AREAS if h in row), _AREAS[0]), deals.square_metres, "84.99"),
        floor=deals.floor(row.get("층", "")),
        renewal=row.get("계약구분") == "갱신",
        cancelled=bool(row.get(_CANCELLED)),
    )


def _month(text: str) -> tuple[int, int]:
    written = re.fullmatch(r"(\d{4})[-/.](\d\d)", text)
    year, month = divmod(deals.whole(written[1] + written[2] if written else text), 100)
    deals.contract_day(year, month, 1)
    return year, month


@lru_cache(maxsize=4096)
def _place(address: str) -> tuple[str, str]:
    """The district's code and the 동, or the 읍·면 with its 리."""
    words = districts.plain_address(address).split()
    town = [word for word in words[1:] if word[-1] not in "시군구"]
    found = districts.named(" ".join(word for word in words if word not in town))
    if not town or len(found) != 1:
        raise ValueError(address)
    return found[0].code, " ".join(town)
