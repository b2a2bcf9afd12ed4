"""소액임차인 최우선변제: what a small tenant is paid ahead of every secured creditor."""

from dataclasses import dataclass
from datetime import date

from housing.rules import Rules, load
from housing.rules.rows import CrowdedArea, Group, SmallDeposit
from korean.places import Region

GROUP_LABELS: dict[Group, str] = {
    "seoul": "서울특별시",
    "crowded": "과밀억제권역 등",
    "metropolitan": "광역시 등",
    "other": "그 밖의 지역",
}


@dataclass(frozen=True)
class Protection:
    table: SmallDeposit
    group: Group
    ceiling: int
    """The highest deposit that qualifies."""
    limit: int
    """The highest sum that is protected."""
    qualifies: bool
    protected: int
    halved: bool
    """Whether half the house's value, rather than the table, set the sum."""
    uncertain: str | None
    """Set when a finer address would change the result. The figures are then the lowest possible."""
    border: CrowdedArea | None
    """Set when the result rests on where the border runs inside a city."""

    @property
    def group_label(self) -> str:
        return GROUP_LABELS[self.group]


def protection(
    deposit: int,
    region: Region,
    security_date: date | None,
    today: date,
    house_value: int | None = None,
    rules: Rules | None = None,
) -> Protection:
    """The earliest security right picks the table; with none, today's table applies."""
    rules = rules or load()
    table = rules.on(SmallDeposit, security_date or today)
    area = rules.on(CrowdedArea, today)
    groups = sorted(possible_groups(region, table, area), key=table.amounts.__getitem__)

    def paid(group: Group) -> int:
        ceiling, limit = table.amounts[group]
        return min(deposit, limit) if deposit <= ceiling else 0

    ceiling, limit = table.amounts[groups[0]]
    by_table = paid(groups[0])
    protected = by_table if house_value is None else min(by_table, house_value // 2)
    doubt = f"{region.label} 안에서도 위치에 따라 기준이 달라, 가장 낮은 기준으로 계산했습니다."
    split = any(region.within(place) for place in (*area.only_towns, *area.except_towns))
    return Protection(
        table=table,
        group=groups[0],
        ceiling=ceiling,
        limit=limit,
        qualifies=deposit <= ceiling,
        protected=protected,
        halved=protected < by_table,
        uncertain=doubt if paid(groups[-1]) != by_table else None,
        border=area if split else None,
    )


def possible_groups(region: Region, table: SmallDeposit, area: CrowdedArea) -> set[Group]:
    """The groups in which a place may fall under that table: one, if the address is fine enough."""
    if region.province == "서울":
        return {"seoul"}
    if any(map(region.within, table.crowded_also)):
        return {"crowded"}
    in_metropolis = (
        region.metropolitan and not region.county and region.province not in table.metropolitan_except
    )
    outside: Group = (
        "metropolitan" if in_metropolis or any(map(region.within, table.metropolitan_also)) else "other"
    )
    if "crowded" not in table.amounts:
        return {outside}
    if any(map(region.within, area.whole)):
        return {"crowded"}
    for towns_by_place, listed_is_inside in ((area.only_towns, True), (area.except_towns, False)):
        for place, towns in towns_by_place.items():
            if region.within(place) and region.town:
                return {"crowded"} if (region.town in towns) == listed_is_inside else {outside}
            if region.within(place):
                return {"crowded", outside}
    return {"crowded", outside} if any(map(region.contains, area.whole)) else {outside}
