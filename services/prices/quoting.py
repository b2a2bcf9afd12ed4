"""Comparable deals, their medians and the 전세가율. What cannot be counted is unknown, never "no deals"."""

import re
from dataclasses import asdict
from datetime import date
from typing import Literal

from pydantic import Field

from core.evidence import Evidence, Json, ToolResult
from core.reasoning import Args
from core.settings import Settings
from housing.prices import districts, matching, wording
from housing.prices.comparison import MIN_DEALS, Comparison, Home, compare, percent
from housing.prices.deals import KIND_NAMES, TRADE_NAMES, Kind
from housing.prices.districts import District
from housing.prices.wording import say
from korean.dates import add_months, month_end
from korean.money import format_percent, format_won
from services.prices import finding

SOURCE_URL = "https://rt.molit.go.kr"
_OLDEST_PRICE_MONTHS = 24
_NOTHING = dict.fromkeys(("price", "scope", "label", *TRADE_NAMES, "jeonse_ratio", "deposit_ratio"))


class PriceQuery(Args):
    address: str = Field(
        default="",
        max_length=300,
        description="In Korean: the 시군구, then if known the 동 and 지번, such as '서울 강남구 대치동 316'.",
    )
    building: str | None = Field(
        default=None, max_length=100, description="The complex's name, such as '은마'."
    )
    kind: Kind | None = Field(
        default=None, description="villa is 연립·다세대; multi_household is 단독·다가구."
    )
    area: float | None = Field(default=None, gt=0, lt=10_000, description="전용면적 in ㎡.")
    pyeong: float | None = Field(
        default=None, gt=0, lt=3000, description="The size in 평, if not given in ㎡."
    )
    trade: Literal["sale", "jeonse", "monthly"] | None = Field(
        default=None, description="If one is asked for."
    )
    deposit: int | None = Field(default=None, gt=0, lt=10**13, description="A deposit in won, to compare.")
    price: int | None = Field(
        default=None,
        gt=0,
        lt=10**13,
        description="A sale price in won that the user stated. No deals are sought.",
    )
    months: int = Field(default=12, ge=1, le=36, description="How many months of deals.")
    until: str | None = Field(
        default=None, pattern=r"^20\d\d-(0[1-9]|1[0-2])$", description="A past last month, such as '2025-06'."
    )


def find_prices(args: PriceQuery, settings: Settings, today: date) -> ToolResult:
    if args.price:
        return _stated(args.price, args.deposit)
    home = Home(args.address, args.building or "", args.kind, args.area, args.pyeong)
    if re.fullmatch(r"\d{5}", args.address):
        if args.address not in districts.by_code():
            return _unknown(say("unknown_code"))
        where = [districts.by_code()[args.address]]
    elif not (where := finding.locate(settings, home)):
        return _asking(say("where"))
    place = where[0].label if len(where) == 1 else where[0].label.rpartition(" ")[0]
    if (retired := _retired(where[0], args.address)) is not None:
        return retired

    end = min(month_end(*map(int, args.until.split("-"))), today) if args.until else None
    # The present month is not over, so a whole period reaches into one month more.
    gathered = finding.gather(settings, where, home, end or today, args.months + (end is None))
    options = compare(home, gathered.deals, args.months, end)
    if not any(option.deals for option in options) and gathered.outages:
        return _unknown(say("outage", cause=next(iter(gathered.outages.values()))))
    if not options:
        wanted = f"{place} {KIND_NAMES[args.kind]}" if args.kind else place
        return _unknown(say("empty" if settings.molit_key else "no_source", place=wanted))
    result = _described(args, options, place, today)
    result.notices = [say("partly", trade=name, cause=cause) for name, cause in gathered.outages.items()]
    return result


def _unknown(reason: str) -> ToolResult:
    summary = say("unknown", reason=reason)
    return ToolResult(ok=False, summary=summary, data={**_NOTHING, "known": False, "reason": reason})


def _asking(question: str) -> ToolResult:
    return ToolResult(summary=question, missing=question, data=_unknown(question).data)


def _stated(price: int, deposit: int | None) -> ToolResult:
    if not deposit:
        return _asking(say("which_deposit"))
    ratio = percent(deposit, price)
    line = say("stated", price=format_won(price), deposit=format_won(deposit), ratio=format_percent(ratio))
    cautions = [say("high", limit=wording.HIGH_RATIO)] * (ratio >= wording.HIGH_RATIO)
    cautions += [say("unchecked"), say("not_a_verdict")]
    words = {"opening": [line], "lines": {}, "details": [], "cautions": cautions}
    return ToolResult(
        summary=line,
        evidence=[Evidence(kind="calculation", title="전세가율", text="\n".join([line, *cautions]))],
        data={**_NOTHING, "known": True, "price": price, "deposit_ratio": float(ratio), "words": words},
    )


def _retired(district: District, address: str) -> ToolResult | None:
    """A city that got 구 is still the sum of them. A 구 that was redrawn is not, unless the 동 is known."""
    whole_city = district.label.endswith("시") and address != district.code
    if not district.successors or whole_city or matching.town_named(address):
        return None
    names = ", ".join(districts.by_code()[code].label for code in district.successors)
    return _unknown(say("retired", place=district.label, successors=names))


def _described(args: PriceQuery, options: list[Comparison], place: str, today: date) -> ToolResult:
    def enough(option: Comparison) -> bool:
        return any(option.median(trade) for trade in ([args.trade] if args.trade else TRADE_NAMES))

    # One step wider at most: a district's median says little about one building.
    found = next(filter(enough, options[:2]), options[0])
    label = wording.label(found, place)
    opening = [say("compared", label=label)]
    if found is not options[0]:
        opening.insert(0, say("widened", narrow=wording.label(options[0], place), least=MIN_DEALS))
    elif found.scope == "district" and (town := matching.town_named(args.address)):
        opening.insert(0, say("not_found", what=town))
    elif not found.buildings and (args.building or matching.lot(args.address)):
        opening.insert(0, say("not_found", what="건물"))
    lines = wording.lines(found, args.deposit)
    details, cautions = wording.details(found), wording.cautions(found, args.deposit, today)
    evidence = Evidence(
        kind="query",
        title=f"국토교통부 실거래가: {label}",
        text="\n".join([*opening, *lines.values(), *details, *cautions]),
        effective=max((deal.day for deal in found.deals), default=None),
        url=SOURCE_URL,
    )
    words = {"opening": opening, "lines": lines, "details": details, "cautions": cautions}
    known = enough(found)
    return ToolResult(
        summary=f"{label} 거래 {len(found.deals):,}건"
        if known
        else say("unknown", reason=say("too_few", least=MIN_DEALS)),
        evidence=[evidence],
        table=wording.table(found) if found.deals else None,
        data={**_figures(found, args.deposit, today), "known": known, "label": label, "words": words},
    )


def _figures(found: Comparison, deposit: int | None, today: date) -> Json:
    """`price` is the one figure that may stand for the home itself."""
    sale, ratio = found.figures("sale"), found.jeonse_ratio
    recent = sale and sale.last >= add_months(today, -_OLDEST_PRICE_MONTHS).isoformat()
    price = found.median("sale") if recent and found.one_size else None
    return {
        "price": price,
        "reason": None if price else say("no_price", least=MIN_DEALS),
        "scope": found.scope,
        **{trade: asdict(figures) if (figures := found.figures(trade)) else None for trade in TRADE_NAMES},
        "cancelled": found.cancelled,
        "jeonse_ratio": float(ratio) if ratio else None,
        "deposit_ratio": float(percent(deposit, price)) if deposit and price else None,
    }
