"""What the tenant would get back at several auction prices, and on what assumptions."""

from dataclasses import asdict
from datetime import date

from core.evidence import Json
from housing import small_deposit
from housing.money import format_won
from housing.periods import format_date
from housing.regions import find_region
from housing.register.fields import amount_label
from housing.register.model import Register, Right
from housing.report.model import Auction, House, PayoutRow
from housing.report.payout import COST_PERCENT, Claim, break_even, distribute
from housing.rules import Rules

PRICE_PERCENTS = (100, 90, 80, 70, 60)
USUAL_PERCENT = 80
SECURITY = ("근저당권", "저당권", "전세권")
_NO_SUM = {
    "신탁": "신탁된 집은 빚이 신탁원부에 적혀 있어 등기부만으로는 돌려받을 금액을 계산할 수 없습니다.",
    "미확인 등기": "종류를 알 수 없는 등기가 있어 돌려받을 금액을 계산하지 않았습니다.",
}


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
    return sum(right.amount or 0 for right in rights_ahead(house, register)) + (house.other_deposits or 0)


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
        return Auction(summary="등기부를 끝까지 읽지 못해 돌려받을 금액을 계산하지 않았습니다.")
    for right in register.live:
        if right.kind in _NO_SUM:
            return Auction(summary=_NO_SUM[right.kind])
        if amount_label(right.kind) and not (right.amount and right.date):
            return Auction(
                summary=f"{right.place}의 금액이나 날짜를 읽지 못해 돌려받을 금액을 계산하지 않았습니다."
            )
    if not (deposit := house.deposit):
        return None

    senior = rights_ahead(house, register)
    ahead = [Claim(house.other_deposits or 0), *(_claim(right) for right in senior if right.amount)]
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
    summary = f"보증금 {format_won(deposit)}을 경매에서 모두 배당받으려면 낙찰가가 {format_won(enough)} 이상이어야 합니다."
    if rows:
        notes.append(summary)
        row = rows[0] if house.auction_price else rows[PRICE_PERCENTS.index(USUAL_PERCENT)]
        summary = _outcome(row, deposit)
    unknowns = _unknowns(house, register, senior)
    if unknowns:
        summary += f" 다만 {unknowns}은 빠진 계산이라 실제로는 더 불리할 수 있습니다."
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
        return f"{sold}을 전혀 배당받지 못하는 것으로 계산됩니다."
    if not row.lost:
        return f"{sold}을 모두 배당받는 것으로 계산됩니다."
    return f"{sold} 중 {format_won(row.tenant)}을 배당받고 {format_won(row.lost)}은 받지 못하는 것으로 계산됩니다."


def _unknowns(house: House, register: Register, senior: list[Right]) -> str:
    found = [
        *["압류된 세금"] * any(right.kind == "압류" for right in register.live),
        *["다른 세입자의 보증금"] * (is_shared_house(register) and house.other_deposits is None),
        *["가등기·가처분의 영향"] * any(right.kind in ("가등기", "가처분") for right in senior),
    ]
    return ", ".join(found)


def _rank_note(house: House, register: Register, senior: list[Right]) -> str:
    paid = [right for right in senior if right.amount]
    if not paid and not house.other_deposits:
        note = "순위: 등기부에서 금액이 확인되는 앞선 권리는 없습니다."
    else:
        tenants = " 및 다른 세입자의 보증금" if house.other_deposits else ""
        note = (
            f"순위: 앞선 등기 {len(paid)}건{tenants}, 모두 {format_won(burden(house, register))} 다음입니다."
        )
    if not senior and register.settled:
        note += " 가장 먼저 대항력을 갖추면 배당받지 못한 돈은 낙찰자에게 청구할 수 있습니다(주택임대차보호법 제3조의5)."
    return note


def _small_tenant(house: House, register: Register, deposit: int, rules: Rules) -> tuple[int, str]:
    late = {
        right.kind
        for right in _ranked(house, register)
        if not house.moved_in or (right.date or date.min) <= house.moved_in
    }
    if "경매개시결정" in late:
        return 0, "최우선변제: 경매개시 등기 뒤에 전입하면 받지 못합니다(주택임대차보호법 제8조)."
    if "임차권" in late:
        part = " 그 등기가 다른 호실의 것이면 달라질 수 있습니다." * is_shared_house(register)
        return (
            0,
            f"최우선변제: 임차권등기가 된 집에 그 뒤 들어오면 받지 못합니다(주택임대차보호법 제3조의3).{part}",
        )
    region = find_region(register.address or "")
    if region is None:
        return 0, "최우선변제: 주소에서 지역을 읽지 못해 없는 것으로 계산했습니다."
    secured = first_security(house, register)
    if secured and secured < date(1984, 6, 14):
        return 0, "최우선변제: 제도가 생기기 전의 담보권이 있어 없는 것으로 계산했습니다."
    found = small_deposit.protection(deposit, region, secured, house.today, rules=rules)
    table = f"가장 이른 담보권 날짜({format_date(secured)})" if secured else "오늘"
    basis = f"최우선변제: {table} 기준으로 이 지역은 보증금 {format_won(found.ceiling)} 이하가 대상"
    if found.qualifies:
        outcome = f"{basis}이어서 {format_won(found.protected)}까지 먼저 받되, 집행비용을 뺀 낙찰가의 절반을 넘지 못합니다"
    else:
        outcome = f"{basis}이라 해당하지 않습니다"
    cited = "(주택임대차보호법 제8조, 주택임대차보호법 시행령 제10조, 주택임대차보호법 시행령 제11조)."
    return found.protected, " ".join(filter(None, [outcome + cited, found.uncertain]))


def _assumptions(house: House, register: Register, senior: list[Right]) -> list[str]:
    if house.moved_in:
        rank = (
            f"{format_date(house.moved_in)}에 입주·전입신고·확정일자를 마쳤고 배당요구를 한다고 보았습니다."
        )
    else:
        rank = "지금 등기된 권리보다 늦게 전입·확정일자를 갖추고 배당요구를 한다고 보았습니다."
    found = [
        *([f"집값은 {house.price_source} {format_won(house.price)}입니다."] if house.price else []),
        rank,
        f"집행비용은 낙찰가의 {COST_PERCENT}%, 등기된 빚은 적힌 금액 전액으로 잡았고, 체납 세금·임금채권·다른 소액임차인은 넣지 않았습니다.",
    ]
    if any(right.kind == "가압류" for right in senior):
        found.append("앞선 가압류와는 금액에 비례해 나눠 받는 것으로 계산했습니다.")
    if not register.settled:
        found.append("아직 원본과 대조하지 않은 내용으로 계산했습니다.")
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
