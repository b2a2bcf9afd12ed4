"""Puts a comparison into Korean lines, by topic, and into a table."""

from collections import defaultdict
from datetime import date

from core.evidence import Table
from core.wordlists import beside
from housing.prices.comparison import MIN_DEALS, Comparison, middle, percent
from housing.prices.deals import KIND_NAMES, TRADE_NAMES, Deal, Trade
from korean.dates import format_date, full_months
from korean.money import format_percent, format_won

HIGH_RATIO = 80
STALE_MONTHS = 6
_TABLE_ROWS, _NAMES, _SIZES = 10, 3, 4


def say(template: str, **values: object) -> str:
    return str(beside(__file__)[template]).format(**values)


def label(found: Comparison, district: str) -> str:
    names = ", ".join(found.buildings[:_NAMES]) + (" 등" if len(found.buildings) > _NAMES else "")
    kind = KIND_NAMES[found.kind]
    size = f"(면적 {found.areas[0]:g}~{found.areas[1]:g}㎡)" if found.areas else ""
    return " ".join(filter(None, (district, found.town, names, "" if kind in names else kind))) + size


def lines(found: Comparison, deposit: int | None) -> dict[str, str]:
    """A sentence for each trade, for the 전세가율 and for the user's deposit."""
    said: dict[str, str] = {trade: _trade(found, trade) for trade in TRADE_NAMES}
    ratio, sale = found.jeonse_ratio, found.median("sale")
    said["ratio"] = say("ratio", ratio=format_percent(ratio)) if ratio else say("no_ratio", least=MIN_DEALS)
    if not found.one_size and (paired := found.paired_ratio):
        said["paired"] = say("paired", count=paired[0], ratio=format_percent(paired[1]))
    if deposit and sale:
        template = "deposit" if found.one_size else "deposit_roughly"
        said["deposit"] = say(
            template, deposit=format_won(deposit), ratio=format_percent(percent(deposit, sale))
        )
    elif deposit and (jeonse := found.median("jeonse")):
        gap = deposit - jeonse
        how = f"보다 {format_won(abs(gap))} {'높습니다' if gap > 0 else '낮습니다'}" if gap else "과 같습니다"
        said["deposit"] = say("deposit_against_jeonse", deposit=format_won(deposit), how=how)
    return said


def _trade(found: Comparison, trade: Trade) -> str:
    figures, name = found.figures(trade), TRADE_NAMES[trade]
    if figures is None:
        return say("none", trade=name)
    if figures.median is None:
        return say("few", trade=name, count=figures.count)
    rent = middle([deal.rent for deal in found.of(trade)]) or 0
    amounts = {"median": figures.median, "low": figures.low, "high": figures.high, "rent": rent}
    return say(trade, count=f"{figures.count:,}", **{key: format_won(won) for key, won in amounts.items()})


def details(found: Comparison) -> list[str]:
    days = sorted(date.fromisoformat(deal.day) for deal in found.deals)
    said = [say("period", first=format_date(days[0]), last=format_date(days[-1]))] if days else []
    if found.cancelled:
        said.append(say("cancelled", count=f"{found.cancelled:,}"))
    if found.scope == "building" and not found.one_size:
        said += _by_size(found)
    return said


def _by_size(found: Comparison) -> list[str]:
    groups: dict[int, list[Deal]] = defaultdict(list)
    for deal in found.deals:
        groups[int(deal.area)].append(deal)
    said = []
    for size in sorted(sorted(groups, key=lambda size: -len(groups[size]))[:_SIZES]):
        amounts = {t: [d.amount for d in groups[size] if d.trade == t] for t in TRADE_NAMES if t != "monthly"}
        parts = [
            f"{TRADE_NAMES[t]} {format_won(m)}({len(a)}건)" for t, a in amounts.items() if (m := middle(a))
        ]
        if parts:
            said.append(say("size", size=size, parts=", ".join(parts)))
    return said


def cautions(found: Comparison, deposit: int | None, today: date) -> list[str]:
    sale, said = found.median("sale"), []
    ratios = [found.jeonse_ratio or 0, percent(deposit, sale) if deposit and sale else 0]
    if max(ratios) >= HIGH_RATIO:
        said.append(say("high", limit=HIGH_RATIO))
    last = max((deal.day for deal in found.deals), default=today.isoformat())
    if (age := full_months(date.fromisoformat(last), today)) >= STALE_MONTHS:
        said.append(say("stale", months=age))
    if found.deals and not found.one_size:
        said.append(say("mixed_sizes" if found.scope == "building" else "mixed_buildings"))
    if renewals := sum(deal.renewal for deal in found.of("jeonse")):
        said.append(say("renewals", count=f"{renewals:,}"))
    return [*said, say("not_a_verdict")]


def table(found: Comparison) -> Table:
    newest = sorted(found.deals, key=lambda deal: (deal.day, deal.amount), reverse=True)
    rows = [
        [d.day, TRADE_NAMES[d.trade], d.building or d.town, d.area, d.floor, d.amount, d.rent or None]
        for d in newest[:_TABLE_ROWS]
    ]
    columns = ["계약일", "거래", "건물", "면적(㎡)", "층", "매매가·보증금(원)", "월세(원)"]
    return Table(columns=columns, rows=rows, truncated=len(newest) > _TABLE_ROWS)
