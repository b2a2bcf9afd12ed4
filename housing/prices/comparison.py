"""Chooses the deals that compare with a home, and counts them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from statistics import median
from typing import Literal

from housing.prices import districts, matching
from housing.prices.deals import Deal, Kind, Trade
from korean.dates import add_months
from korean.money import round_won
from korean.places import find_regions

MIN_DEALS = 3
SAME_BUILDING, NEARBY = 0.05, 0.10
"""How far an area may differ."""
_PYEONG = 400 / 121
# An apartment's 평형 counts shared space too; this share of it is 전용면적.
_EXCLUSIVE_SHARE = (0.70, 0.82)
Scope = Literal["building", "neighbourhood", "district"]


@dataclass(frozen=True)
class Home:
    address: str
    building: str = ""
    kind: Kind | None = None
    area: float | None = None
    pyeong: float | None = None


@dataclass(frozen=True)
class Figures:
    count: int
    median: int | None
    """None below `MIN_DEALS`."""
    low: int
    high: int
    first: str
    last: str


@dataclass(frozen=True)
class Comparison:
    scope: Scope
    kind: Kind
    town: str
    buildings: tuple[str, ...]
    areas: tuple[float, float] | None
    deals: tuple[Deal, ...]
    """Without the cancelled ones."""
    cancelled: int

    def of(self, trade: Trade) -> list[Deal]:
        return [deal for deal in self.deals if deal.trade == trade]

    def figures(self, trade: Trade) -> Figures | None:
        amounts, days = [d.amount for d in self.of(trade)], [d.day for d in self.of(trade)]
        if not amounts:
            return None
        return Figures(len(amounts), middle(amounts), min(amounts), max(amounts), min(days), max(days))

    def median(self, trade: Trade) -> int | None:
        return middle([deal.amount for deal in self.of(trade)])

    @property
    def one_size(self) -> bool:
        """Whether the deals are of one building and one size, so that their median can stand for a home."""
        sizes = [deal.area for deal in self.deals]
        alike = bool(self.areas or not sizes) or max(sizes) <= min(sizes) * (1 + SAME_BUILDING)
        return self.scope == "building" and alike

    @property
    def jeonse_ratio(self) -> Decimal | None:
        sale, jeonse = self.median("sale"), self.median("jeonse")
        return percent(jeonse, sale) if sale and jeonse else None

    @property
    def paired_ratio(self) -> tuple[int, Decimal] | None:
        """How many buildings and sizes have both a sale and a 전세, and the median of their own ratios."""
        groups: dict[tuple[str, str, str, int], dict[Trade, list[Decimal]]] = defaultdict(dict)
        for d in self.deals:
            if d.building and d.amount:
                groups[d.town, d.lot, d.building, int(d.area)].setdefault(d.trade, []).append(
                    Decimal(d.amount)
                )
        ratios = [
            median(g["jeonse"]) / median(g["sale"]) for g in groups.values() if {"sale", "jeonse"} <= {*g}
        ]
        return (len(ratios), percent(median(ratios), 1)) if len(ratios) >= MIN_DEALS else None


def middle(amounts: Sequence[int]) -> int | None:
    return round_won(median(map(Decimal, amounts))) if len(amounts) >= MIN_DEALS else None


def percent(part: int | Decimal, whole: int) -> Decimal:
    return (Decimal(part) * 100 / whole).quantize(Decimal("0.1"), ROUND_HALF_UP)


def compare(home: Home, known: Sequence[Deal], months: int, end: date | None = None) -> list[Comparison]:
    """From the narrowest set of deals to the widest: the building, its 동, the district.

    `known` are the district's deals. Without `end`, the period ends at the newest deal of the home's kind.
    """
    known = [deal for deal in known if home.kind in (None, deal.kind)]
    if not known:
        return []
    address = districts.plain_address(home.address)
    towns = matching.towns(address, {deal.town for deal in known})
    nearby = [deal for deal in known if deal.town in towns]
    # A 동 without deals must not borrow a namesake building from another.
    own, whole = _own_deals(home, address, nearby if towns or matching.town_named(address) else known)
    kinds = Counter(deal.kind for deal in own or nearby or known)
    kind: Kind = "apartment" if not own and "apartment" in kinds else kinds.most_common(1)[0][0]
    last = end or date.fromisoformat(max(deal.day for deal in known if deal.kind == kind))
    first = add_months(last + timedelta(days=1), -months)

    def gathered(scope: Scope, deals: Sequence[Deal], *, by_name: bool = False) -> Comparison:
        areas = _areas(home, kind, SAME_BUILDING if scope == "building" else NEARBY)
        deals = [deal for deal in deals if deal.kind == kind]
        fitting = [
            deal
            for deal in deals
            if first.isoformat() <= deal.day <= last.isoformat()
            and (areas is None or areas[0] <= deal.area <= areas[1])
        ]
        standing = tuple(deal for deal in fitting if not deal.cancelled)
        names = tuple(sorted({deal.building for deal in deals})) if by_name else ()
        town = "·".join(sorted({deal.town for deal in deals})[:4]) if scope != "district" else ""
        return Comparison(scope, kind, town, names, areas, standing, len(fitting) - len(standing))

    found = [gathered("building" if whole else "neighbourhood", own, by_name=True)] if own else []
    if around := nearby or [deal for deal in known if whole and deal.town == own[0].town]:
        eup = {deal.town.partition(" ")[0] for deal in around}
        wider = gathered("neighbourhood", around)
        found.append(replace(wider, town=eup.pop()) if len(towns) > 1 and len(eup) == 1 else wider)
    return [*found, gathered("district", known)]


def _own_deals(home: Home, address: str, deals: Sequence[Deal]) -> tuple[list[Deal], bool]:
    """The deals under the home's lot or name, and whether they are certain to be of one building."""
    words = home.building or _without_places(address)
    names, whole = matching.buildings(words, {deal.building for deal in deals})
    if not whole and (town := matching.town_named(address)):
        # Names often repeat the 동, and people often do not, or the other way round.
        for other in (town[:-1] + words.strip(), words.strip().removeprefix(town[:-1])):
            again, whole = matching.buildings(other, {deal.building for deal in deals})
            if whole:
                names = again
                break
    lot = matching.lot(address)
    if on_lot := [deal for deal in deals if lot and deal.lot == lot]:
        own = [deal for deal in on_lot if deal.building in names] or on_lot
        return own, len({deal.town for deal in own}) == 1
    own = [deal for deal in deals if deal.building in names]
    # An apartment complex can span lots, but two villas of one name are two buildings.
    if own and any(deal.kind != "apartment" for deal in own):
        if lot:
            return [], False
        whole = whole and len({deal.lot for deal in own}) == 1
    return own, whole and len({(deal.town, deal.kind) for deal in own}) == 1


def _without_places(address: str) -> str:
    """Keeps a bare name that may begin a building's, as in 잠실 엘스 or 분당 파크뷰."""
    for start, end, _ in reversed(find_regions(address)):
        address = address[:start] + re.sub(r"\S+[도시군구동읍면]\b", " ", address[start:end]) + address[end:]
    return address


def _areas(home: Home, kind: Kind, margin: float) -> tuple[float, float] | None:
    if home.area:
        low, high = home.area * (1 - margin), home.area * (1 + margin)
    elif home.pyeong:
        shares = _EXCLUSIVE_SHARE if kind == "apartment" else (1 - NEARBY, 1 + NEARBY)
        low, high = (home.pyeong * _PYEONG * share for share in shares)
    else:
        return None
    return round(low, 1), round(high, 1)
