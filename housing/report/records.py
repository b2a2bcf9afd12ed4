"""What the building ledger, the lists of tenants and an auction's papers add to a report."""

import re
from collections.abc import Iterator

from housing.records.model import Record, Tenancy
from housing.records.reader import kinds
from housing.report.addresses import same_address
from housing.report.model import House, Point, RecordView
from housing.report.texts import point, say
from korean.dates import format_date
from korean.money import format_won

_ONE_OWNER = ("다가구", "다중주택", "단독주택")


def name(record: Record) -> str:
    return str(kinds()[record.kind]["name"])


def is_elsewhere(house: House, record: Record) -> bool:
    """OCR misspells addresses too often for a difference to mean anything."""
    paper = house.register or house.lease
    if not (paper and paper.address and record.address) or record.ocr or paper.ocr:
        return False
    return same_address(paper.address, record.address) is False


def of_house(house: House) -> list[Record]:
    return [record for record in house.records if not is_elsewhere(house, record)]


def is_shop(record: Record) -> bool:
    return record.uses == ["근린생활시설"]


def has_one_owner(record: Record) -> bool:
    return not record.divided and any(use in _ONE_OWNER for use in record.uses)


def tenants_ahead(house: House, record: Record) -> list[Tenancy]:
    """Other tenants who came no later than the user. Of one unit's several contracts, the largest counts."""
    others = [row for row in record.tenancies or [] if not _is_own(house, row)]
    earlier = [row for row in others if not (house.moved_in and row.since and row.since > house.moved_in)]
    by_unit: dict[object, Tenancy] = {}
    for index, row in enumerate(sorted(earlier, key=lambda row: row.deposit or 0)):
        by_unit[row.unit or index] = row
    return list(by_unit.values())


def deposits_ahead(house: House) -> int | None:
    """None unless a list gives every amount. In a unit of its own, the listed tenant is leaving."""
    if (
        house.register
        and house.register.category == "집합건물"
        and "다가구" not in (house.register.use or "")
    ):
        return None
    lists = [r for r in of_house(house) if r.kind == "fixed_dates" and r.tenancies is not None]
    rows = tenants_ahead(house, lists[-1]) if lists else None
    return None if rows is None or not all(row.deposit for row in rows) else _total(rows)


def _total(rows: list[Tenancy]) -> int:
    return sum(row.deposit or 0 for row in rows)


def _is_own(house: House, row: Tenancy) -> bool:
    lease = house.lease
    if lease and row.start and row.start == lease.start and row.deposit == lease.deposit:
        return (
            not row.unit
            or "호" not in (lease.address or "")
            or bool(re.search(rf"(?<!\d){row.unit}", lease.address or ""))
        )
    return bool(house.moved_in and row.since == house.moved_in and row.deposit in (None, house.deposit))


def record_points(house: House) -> Iterator[Point]:
    for record in house.records:
        where = name(record)
        if is_elsewhere(house, record):
            yield point("elsewhere", where, paper=where, address=record.address)
        elif record.at_auction:
            yield from _auction_points(house, record)
        elif record.kind == "building_ledger":
            yield from _ledger_points(record)
        elif rows := tenants_ahead(house, record):
            if record.kind == "households":
                yield point("households", where, count=len(rows))
            else:
                total = format_won(_total(rows)) + ("" if all(row.deposit for row in rows) else " 이상")
                yield point(
                    "earlier_tenants",
                    where,
                    count=len(rows),
                    total=total if _total(rows) else "확인되지 않은 금액",
                )


def _ledger_points(record: Record) -> Iterator[Point]:
    if record.violation:
        yield point("위반건축물", name(record))
    if "근린생활시설" in record.uses:
        yield point("ledger_shop" if is_shop(record) else "ledger_mixed", name(record))
    elif lodging := [use for use in record.uses if "숙박" in use or use == "고시원"]:
        yield point("lodging", name(record), use=lodging[0])
    if has_one_owner(record):
        yield point("shared_house", name(record))


def _auction_points(house: House, record: Record) -> Iterator[Point]:
    yield point(
        "경매개시결정" if record.case_number or record.kind == "sale_specification" else "공매공고",
        name(record),
    )
    if day := record.demand_deadline:
        left = (day - house.today).days
        key = "deadline_passed" if left < 0 else "deadline"
        yield point(
            key, name(record), date=format_date(day), left=f"{left}일 남았습니다" if left else "오늘입니다"
        )


def view(record: Record) -> RecordView:
    days = {
        "배당요구 종기": record.demand_deadline,
        "매각기일": record.sale_date,
        "최선순위 설정일": record.first_security,
    }
    form = "구분된 집합건물(호실마다 소유자가 따로 있음)" if record.divided else "건물 전체가 하나의 등기"
    facts = {
        "주소": record.address,
        "용도": ", ".join(record.uses),
        "건물 구분": form if record.uses else None,
        "위반건축물": None
        if record.violation is None
        else "표시 있음"
        if record.violation
        else "표시를 찾지 못함",
        "사건번호": record.case_number,
        **{label: format_date(day) for label, day in days.items() if day},
        "세입자": "없다고 적혀 있음" if record.tenancies == [] else None,
        **{f"세입자 {n}": _row(row) for n, row in enumerate(record.tenancies or [], 1)},
    }
    note = "record_unread" if record.read == "unreadable" else "record_ocr" if record.ocr else "record_read"
    return RecordView(
        title=name(record),
        facts={label: value for label, value in facts.items() if value},
        note=f"{say(note)} {kinds()[record.kind]['look_for']}",
    )


def _row(row: Tenancy) -> str:
    parts = [
        row.unit,
        row.deposit and f"보증금 {format_won(row.deposit)}",
        row.since and f"{format_date(row.since)}부터",
    ]
    return ", ".join(part for part in parts if isinstance(part, str)) or "읽지 못함"
