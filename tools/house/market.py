"""A house's price from recent sales, where there are enough of them."""

from collections.abc import Callable

from core.evidence import Evidence
from core.reasoning import Turn
from housing.report.insurance import property_kind
from housing.report.model import House
from tools import registry


def look_up(house: House, turn: Callable[[], Turn]) -> list[Evidence]:
    """Fills in the price if the same building has comparable sales. An unknown price stays unknown."""
    register = house.register
    if house.price or not (register and register.whole and register.address):
        return []
    house.price_note = "실거래가로는 이 집의 시세를 확인하지 못했습니다."
    if (kind := property_kind(register)) not in ("apartment", "villa", "officetel") or not register.area:
        return []
    from tools.get_prices import get_prices

    result = registry.invoke(
        get_prices, {"address": register.address, "kind": kind, "area": register.area}, turn()
    )
    if not (result.ok and result.data.get("price")):
        return []
    house.price, house.price_note = result.data["price"], ""
    house.price_source = f"같은 건물 실거래 {result.data['sale']['count']}건의 중앙값"
    return result.evidence
