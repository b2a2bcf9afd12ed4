"""A house's price from recent sales, where there are enough of them."""

from core.evidence import Evidence
from core.settings import Settings
from housing.report.insurance import property_kind
from housing.report.model import House


def look_up(house: House, settings: Settings) -> list[Evidence]:
    """Fills in the price if the same building has comparable sales. An unknown price stays unknown."""
    register = house.register
    if house.price or not (register and register.whole and register.address):
        return []
    house.price_note = "실거래가로는 이 집의 시세를 확인하지 못했습니다."
    if (kind := property_kind(register)) not in ("apartment", "villa", "officetel") or not register.area:
        return []
    from services.prices.quoting import PriceQuery, find_prices

    query = PriceQuery.model_validate({"address": register.address, "kind": kind, "area": register.area})
    result = find_prices(query, settings, house.today)
    if not (result.ok and result.data.get("price")):
        return []
    house.price, house.price_note = result.data["price"], ""
    sales = result.data["sale"]
    period = "~".join(
        dict.fromkeys(f"{sales[end][:4]}년 {int(sales[end][5:7])}월" for end in ("first", "last"))
    )
    house.price_source = f"같은 건물 실거래 {sales['count']}건({period})의 중앙값"
    return result.evidence
