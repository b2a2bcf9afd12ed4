"""Works out which districts an address means, and gathers their deals."""

from dataclasses import dataclass, field
from datetime import date

from core.errors import ServiceError
from core.settings import Settings
from housing.prices import districts, matching
from housing.prices.comparison import Home
from housing.prices.deals import Deal, Kind
from housing.prices.districts import District
from services.prices import api, store, table

MOST_DISTRICTS = 5
"""Enough for any city that is divided into 구, and too few for a province."""
_FETCH_SECONDS = 12


@dataclass
class Gathered:
    deals: list[Deal] = field(default_factory=list)
    outages: dict[str, str] = field(default_factory=dict)
    """Why 매매 or 전월세 could not be fetched."""


def locate(settings: Settings, home: Home) -> list[District]:
    """A 동 or a building that only one district's stored deals know needs no 시군구."""
    named = districts.named(home.address)
    if 0 < len(named) <= MOST_DISTRICTS:
        return named
    inside = {district.code for district in named}
    places = [place for place in store.places(settings) if not inside or place[0] in inside]
    if towns := matching.towns(home.address, {town for _, town, _ in places}):
        codes = {code for code, town, _ in places if town in towns}
    elif matching.town_named(home.address):
        codes = set()
    else:
        names, whole = matching.buildings(f"{home.address} {home.building}", {name for *_, name in places})
        codes = {code for code, _, name in places if whole and name in names}
    return [districts.by_code()[codes.pop()]] if len(codes) == 1 else []


def gather(settings: Settings, where: list[District], home: Home, last: date, months: int) -> Gathered:
    """The stored deals, brought up to date first when there is a key."""
    found, codes = Gathered(), districts.in_use(where)
    if settings.molit_key:
        found.outages = _refresh(settings, codes, home.kind or "apartment", last, months)
    # A divided district's old and new codes cover different areas, so only a 동 can be sought in both.
    divided = any(district.successors for district in where)
    if divided or matching.town_named(home.address):
        codes = districts.with_predecessors(codes)
    found.deals = store.load(settings, codes)
    return found


def _refresh(settings: Settings, codes: list[str], kind: Kind, last: date, months: int) -> dict[str, str]:
    """Sales and leases are separate services, and a key may be good for only one."""
    outages, changed = {}, False
    for is_sale, name in ((True, "매매"), (False, "전월세")):
        wanted = store.not_fetched_today(settings, api.batches(codes, kind, is_sale, last, months))
        try:
            fetched = api.fetch(settings, wanted, _FETCH_SECONDS)
        except ServiceError as error:
            outages[name] = str(error)
        else:
            store.replace(settings, fetched)
            changed = changed or any(fetched.values())
    if changed:
        table.publish(settings)
    return outages
