"""The 의심 포인트 of a house, worst first."""

import re
from collections.abc import Iterator
from fractions import Fraction

from housing.lease.model import Lease
from housing.register.compare import compare, describe
from housing.register.fields import squeeze
from housing.register.model import Register
from housing.report.addresses import same_address
from housing.report.auction import burden, is_shared_house, is_tenants_own
from housing.report.model import LEVELS, House, Point
from housing.report.records import record_points
from housing.report.stated import differences
from housing.report.texts import point, texts
from korean.dates import add_months, format_date
from korean.money import format_won

OLD_AFTER_DAYS = 30
RECENT_MONTHS = 12
LOADED_PERCENT, OVERLOADED_PERCENT = 70, 80
_TROUBLE = ("임차권", "경매개시결정", "압류", "가압류")


def find_points(house: House) -> list[Point]:
    points: list[Point] = []
    if house.register:
        points += [*_rights(house, house.register), *_building(house, house.register)]
        points += [*_ownership(house, house.register), *_copy(house, house.register)]
    if house.lease:
        points += _lease(house.lease)
    if house.register and house.lease and house.register.address and house.lease.address:
        points += _addresses(house.lease.address, house.register.address)
    for found in differences(house):
        said, written = (format_won(won) if won else "0원" for won in (found.said, found.written))
        used = said if found.said > found.written else written
        points.append(point(f"said_{found.key}", found.paper, said=said, written=written, used=used))
    # What the register shows too is said once.
    points += [found for found in record_points(house) if found.id not in {p.id for p in points}]
    order = list(texts()["points"])
    return sorted(points, key=lambda found: (list(LEVELS).index(found.level), order.index(found.id)))


def _rights(house: House, register: Register) -> Iterator[Point]:
    for kind in dict.fromkeys(right.kind for right in register.live):
        rights = [r for r in register.live if r.kind == kind and not is_tenants_own(house, r)]
        where = ", ".join(right.place for right in rights)
        total = sum(right.amount or 0 for right in rights)
        if kind == "근저당권":
            known = register.whole and all(right.amount for right in rights)
            joint = " 다른 부동산과 공동담보인 것도 전액으로 셌습니다." * any(right.joint for right in rights)
            amount = format_won(total) + ("" if known else " 이상") if total else "확인되지 않은 금액"
            yield point("mortgage", where, count=len(rights), total=amount, joint=joint)
        elif rights:
            key = kind if kind in texts()["points"] else "미확인 등기"
            yield point(key, where, amount=f" {format_won(total)}" if total else "")
    if past := [right for right in register.cancelled if right.kind in _TROUBLE]:
        kinds = "·".join(dict.fromkeys(right.kind for right in past))
        yield point("past_trouble", ", ".join(right.place for right in past), kinds=kinds)
    if house.deposit and house.price:
        total = house.deposit + burden(house, register)
        ratio = round(100 * total / house.price)
        if ratio >= LOADED_PERCENT:
            key = "overloaded" if ratio >= OVERLOADED_PERCENT else "loaded"
            found = point(
                key,
                total=format_won(total),
                source=house.price_source,
                price=format_won(house.price),
                ratio=ratio,
            )
            yield (
                found.model_copy(update={"title": "빚과 보증금이 집값을 넘음"})
                if total > house.price
                else found
            )
    if house.land and house.land.live:
        yield point("land", "토지 등기부", rights=", ".join(map(describe, house.land.live)))


def _building(house: House, register: Register) -> Iterator[Point]:
    use = register.use or ""
    if "근린생활시설" in use:
        yield point("shop" if use == "근린생활시설" else "mixed", "표제부")
    elif "숙박" in use or use == "고시원":
        yield point("lodging", "표제부", use=use)
    if register.category == "토지":
        yield point("land_only", "표제부")
    if is_shared_house(register):
        yield point("shared_house", "표제부")
    for mark in register.marks:
        yield point(mark, "갑구" if mark == "민간임대주택" else "표제부")
    if house.land and house.land.owners and house.land.owners != register.owners:
        yield point("land_owner", "토지 등기부", owners=", ".join(owner.label for owner in house.land.owners))


def _ownership(house: House, register: Register) -> Iterator[Point]:
    last = register.last_transfer
    where = f"갑구 {last.rank}번" if last else "갑구"
    if last and last.date and add_months(last.date, RECENT_MONTHS) >= house.today:
        yield point("new_building" if last.first else "new_owner", where, date=format_date(last.date))
    if (
        last
        and last.date
        and last.price
        and house.deposit
        and house.deposit >= last.price
        and not house.price
    ):
        yield point("above_purchase", where, date=format_date(last.date), price=format_won(last.price))

    owners = ", ".join(owner.label for owner in register.owners)
    if house.landlord and register.owners:
        named = {_bare(name) for name in house.landlord.split(",")}
        share = sum(Fraction(owner.share) for owner in register.owners if _bare(owner.name) in named)
        if not share:
            former = named & set(map(_bare, register.past_owners))
            past = " 임대인은 예전 소유자일 뿐 지금은 소유자가 아닙니다." if former else ""
            yield point("landlord", where, landlord=house.landlord, owners=owners, past=past)
        elif share < 1:
            found = point("some_owners", "갑구", landlord=house.landlord, owners=owners)
            yield found if share > Fraction(1, 2) else found.model_copy(update={"level": "danger"})
    elif len(register.owners) > 1:
        yield point("co_owned", "갑구", owners=owners)


def _bare(name: str) -> str:
    return re.sub(r"주식회사|\(주\)", "", squeeze(name))


def _copy(house: House, register: Register) -> Iterator[Point]:
    if not register.whole or register.read == "unreadable":
        yield point("unread")
    if register.issued is None:
        yield point("undated")
    elif (days := (house.today - register.issued).days) > OLD_AFTER_DAYS or days < 0:
        yield point("old" if days > 0 else "future", "열람일시", date=format_date(register.issued), days=days)
    if register.current_only:
        yield point("current_only")
    if house.earlier and (
        worse := [change.text for change in compare(house.earlier, register) if change.worse]
    ):
        yield point("worse", changes=". ".join(worse))


def _lease(lease: Lease) -> Iterator[Point]:
    for mismatch in lease.mismatches:
        hangul, digits = format_won(mismatch.hangul), format_won(mismatch.digits)
        label = "월세 금액" if mismatch.label == "월세" else mismatch.label
        yield point("mismatch", "계약서", label=label, hangul=hangul, digits=digits)
    if lease.instalments and lease.deposit and lease.instalments != lease.deposit:
        yield point(
            "instalments", "계약서", sum=format_won(lease.instalments), deposit=format_won(lease.deposit)
        )
    for number, clause in enumerate(lease.clauses, 1):
        if clause.verdict == "void":
            yield point("void", f"특약 {number}번", reason=clause.reason)
    for clause in lease.body_clauses:
        yield point("void", "계약서 본문", reason=clause.reason)
    if bad := [f"{n}번" for n, clause in enumerate(lease.clauses, 1) if clause.verdict == "unfavourable"]:
        yield point("unfavourable", f"특약 {', '.join(bad)}", count=len(bad))
    parties = {_bare(name) for name in f"{lease.landlord},{lease.tenant}".split(",")}
    if lease.landlord and (others := [name for name in lease.payees if _bare(name) not in parties]):
        yield point("payee", "계약서", payee=", ".join(others), landlord=lease.landlord)
    if lease.agent:
        yield point("agent", "계약서")
    if lease.start and lease.end and not lease.commercial:
        if lease.end <= lease.start:
            yield point("backwards", "계약서")
        elif (add_months(lease.start, 24) - lease.end).days > 1:
            yield point("short_term", "계약서")


def _addresses(lease: str, register: str) -> Iterator[Point]:
    if not (same := same_address(lease, register)):
        yield point("road_address" if same is None else "address", "표제부", lease=lease, register=register)
