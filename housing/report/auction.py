"""What the tenant would get back at several auction prices, and on what assumptions."""

from dataclasses import asdict
from datetime import date

from core.evidence import Json
from housing import small_deposit
from housing.register.fields import amount_label
from housing.register.model import Register, Right
from housing.report.model import Auction, House, PayoutRow
from housing.report.payout import COST_PERCENT, Claim, break_even, distribute
from housing.report.stated import unlisted_claims
from housing.report.texts import say
from housing.rules import Rules
from korean.dates import format_date
from korean.money import format_won
from korean.places import find_region

PRICE_PERCENTS = (100, 90, 80, 70, 60)
USUAL_PERCENT = 80
SECURITY = ("근저당권", "저당권", "전세권")
_NO_SUM = {"신탁": "no_sum_trust", "미확인 등기": "no_sum_unknown"}


def is_shared_house(register: Register) -> bool:
    return register.category == "건물" or "다가구" in (register.use or "")


def is_tenants_own(house: House, right: Right) -> bool:
    return right.kind in ("전세권", "임차권") and bool(
        house.lease and right.holder and right.holder == house.lease.tenant
    )


def _day(right: Right) -> date:
    return right.ranks_from or right.date or date.min


def _is_ahead(house: House, right: Right) -> bool:
    """The tenant's rank begins the day after moving in, so an entry of that very day is ahead."""
    return house.moved_in is None or _day(right) <= house.moved_in


def rights_ahead(house: House, register: Register) -> list[Right]:
    return [right for right in _ranked(house, register) if _is_ahead(house, right)]


def burden(house: House, register: Register) -> int:
    listed = sum(right.amount or 0 for right in rights_ahead(house, register))
    return listed + unlisted_claims(house) + (house.other_deposits or 0)


def first_security(house: House, register: Register) -> date | None:
    """A 가등기 may secure a loan, and the register does not say, so it counts."""
    dates = [r.date for r in _ranked(house, register) if r.date and r.kind in (*SECURITY, "가등기")]
    return min(dates, default=None)


def _ranked(house: House, register: Register) -> list[Right]:
    others = (right for right in register.live if not is_tenants_own(house, right))
    return sorted(others, key=lambda right: (_day(right), right.receipt or 0))


def _claim(right: Right) -> Claim:
    return Claim(right.amount or 0, secured=right.kind != "가압류")


def estimate(house: House, register: Register, rules: Rules) -> Auction | None:
    if not register.whole or register.read == "unreadable":
        return Auction(summary=say("no_sum_unread"))
    for right in register.live:
        if right.kind in _NO_SUM:
            return Auction(summary=say(_NO_SUM[right.kind]))
        if amount_label(right.kind) and not (right.amount and right.date):
            return Auction(summary=say("no_sum_row", place=right.place))
    if not (deposit := house.deposit):
        return None

    senior = rights_ahead(house, register)
    unregistered = Claim((house.other_deposits or 0) + unlisted_claims(house))
    ahead = [unregistered, *(_claim(right) for right in senior if right.amount)]
    behind = [_claim(right) for right in _ranked(house, register) if right.amount and right not in senior]
    protected, small = _small_tenant(house, register, deposit, rules)
    prices = {f"시세의 {p}%": house.price * p // 100 for p in PRICE_PERCENTS} if house.price else {}
    if house.auction_price:
        prices = {"말씀하신 낙찰가": house.auction_price, **prices}
    rows = []
    for label, price in prices.items():
        paid = distribute(price, deposit, ahead, behind, protected=protected)
        rows.append(PayoutRow(label=label, tenant=paid.tenant, **asdict(paid)))
    enough = break_even(deposit, ahead, behind, protected=protected)
    notes = [_rank_note(house, register, senior), small]
    summary = say("break_even", deposit=format_won(deposit), price=format_won(enough))
    if rows:
        notes.append(summary)
        row = rows[0] if house.auction_price else rows[PRICE_PERCENTS.index(USUAL_PERCENT)]
        summary = _outcome(row, deposit)
    unknowns = _unknowns(house, register)
    if any(right.kind in ("가등기", "가처분", "환매특약", "예고등기", "권리소멸약정") for right in senior):
        summary = say("title_at_risk", outcome=summary)
    if unknowns:
        summary += say("leaves_out", unknowns=unknowns)
    return Auction(
        summary=summary,
        deposit=deposit,
        break_even=enough,
        rows=rows,
        notes=notes,
        assumptions=_assumptions(house, register, senior),
    )


def _outcome(row: PayoutRow, deposit: int) -> str:
    sold = f"{row.label}인 {format_won(row.price)}에 낙찰되면 보증금 {format_won(deposit)}"
    if not row.tenant:
        return say("gets_nothing", sold=sold)
    if not row.lost:
        return say("gets_all", sold=sold)
    return say("gets_part", sold=sold, paid=format_won(row.tenant), lost=format_won(row.lost))


def _unknowns(house: House, register: Register) -> str:
    found = [
        *["압류된 세금"] * any(right.kind == "압류" for right in register.live),
        *["다른 세입자의 보증금"] * (is_shared_house(register) and house.other_deposits is None),
    ]
    return ", ".join(found)


def _rank_note(house: House, register: Register, senior: list[Right]) -> str:
    paid = [right for right in senior if right.amount]
    if not burden(house, register):
        note = say("rank_first")
    else:
        tenants = " 및 다른 세입자의 보증금" if house.other_deposits else ""
        tenants += " 및 말씀하신 빚" if unlisted_claims(house) else ""
        note = say("rank_after", count=len(paid), tenants=tenants, total=format_won(burden(house, register)))
    if not senior and register.settled and not unlisted_claims(house):
        note += say("buyer_assumes")
    return note


def _small_tenant(house: House, register: Register, deposit: int, rules: Rules) -> tuple[int, str]:
    late = {
        right.kind
        for right in _ranked(house, register)
        if not house.moved_in or (right.date or date.min) <= house.moved_in
    }
    if "경매개시결정" in late:
        return 0, say("small_after_auction")
    if "임차권" in late:
        part = say("small_other_unit") * is_shared_house(register)
        return (
            0,
            say("small_after_lease", part=part),
        )
    region = find_region(register.address or "")
    if region is None:
        return 0, say("small_no_region")
    secured = first_security(house, register)
    if secured and secured < date(1984, 6, 14):
        return 0, say("small_too_early")
    found = small_deposit.protection(deposit, region, secured, house.today, rules=rules)
    table = f"가장 이른 담보권 날짜({format_date(secured)})" if secured else "오늘"
    basis = say("small_table", table=table, ceiling=format_won(found.ceiling))
    if found.qualifies:
        outcome = say("small_qualifies", basis=basis, protected=format_won(found.protected))
    else:
        outcome = say("small_too_large", basis=basis)
    cited = say("small_articles")
    return found.protected, " ".join(filter(None, [outcome + cited, found.uncertain]))


def _assumptions(house: House, register: Register, senior: list[Right]) -> list[str]:
    day = house.moved_in
    rank = say("assume_moved_in", day=format_date(day)) if day else say("assume_last")
    found = [
        *(
            [say("assume_price", source=house.price_source, price=format_won(house.price))]
            if house.price
            else []
        ),
        rank,
        say("assume_costs", percent=COST_PERCENT),
    ]
    if any(right.kind == "가압류" for right in senior):
        found.append(say("assume_pro_rata"))
    if not register.settled:
        found.append(say("assume_unconfirmed"))
    return found


def chart(auction: Auction) -> Json | None:
    """A Vega-Lite spec: the deposit at each price, split into what comes back and what is lost."""
    if not auction.rows:
        return None
    parts = {"최우선변제": "#1f6f5c", "순위 배당": "#4c8fd6", "받지 못하는 돈": "#d9822b"}
    values = [
        {
            "낙찰가": f"{row.label} ({format_won(row.price)})",
            "구분": part,
            "순서": index,
            "금액": won / 10_000,
        }
        for row in auction.rows
        for index, (part, won) in enumerate(zip(parts, (row.first, row.ranked, row.lost), strict=True))
    ]
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v5.json",
        "title": "낙찰가별 보증금 회수 예상",
        "description": auction.summary,
        "width": 320,
        "data": {"values": values},
        "mark": "bar",
        "encoding": {
            "y": {
                "field": "낙찰가",
                "type": "nominal",
                "sort": None,
                "title": None,
                "axis": {"labelLimit": 260},
            },
            "x": {
                "field": "금액",
                "type": "quantitative",
                "title": "금액(만 원)",
                "axis": {"format": ",.0f", "tickCount": 5},
            },
            "color": {
                "field": "구분",
                "type": "nominal",
                "scale": {"domain": list(parts), "range": list(parts.values())},
                "legend": {"orient": "bottom", "title": None},
            },
            "order": {"field": "순서", "type": "ordinal"},
        },
    }
