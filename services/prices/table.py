"""Offers the stored deals to the analyst, as the database `prices`."""

from pathlib import Path

from filelock import FileLock

from analytics import adding, catalogue
from core.settings import Settings
from housing.prices import districts
from housing.prices.deals import KIND_NAMES, TRADE_NAMES
from services.prices import store

NAME = "prices"
_COLUMNS = (
    *("district", "town", "lot", "building", "kind", "trade", "contract_date"),
    *("sale_price", "deposit", "monthly_rent", "area_m2", "floor"),
)
_MOST_VALUES = 3000


def publish(settings: Settings) -> None:
    """Rewrite the table from the store, without the cancelled sales."""
    with FileLock(settings.folder("prices") / "table.lock"):
        labels = {code: district.label for code, district in districts.by_code().items()}
        rows = [
            (
                *(labels.get(d.district, d.district), d.town, d.lot, d.building or None),
                *(KIND_NAMES[d.kind], TRADE_NAMES[d.trade], d.day),
                *((d.amount, None) if d.trade == "sale" else (None, d.amount)),
                *(d.rent or None, d.area, d.floor),
            )
            for d in store.load(settings)
            if not d.cancelled
        ]
        if not rows:
            return
        shipped = catalogue.load(Path(__file__).with_suffix(".toml"))
        dimensions = []
        for dimension in shipped.dimensions:
            column = dimension.sql.removeprefix("deals.")
            if column in ("district", "town", "building"):
                found = sorted({str(value) for row in rows if (value := row[_COLUMNS.index(column)])})
                values = {value: _names(column, value) for value in found[:_MOST_VALUES]}
                dimension = dimension.model_copy(update={"values": values})
            dimensions.append(dimension)
        described = shipped.model_copy(update={"dimensions": dimensions})
        adding.add_rows(settings, NAME, "deals", _COLUMNS, rows, described=described)


def _names(column: str, value: str) -> list[str]:
    """경기 성남시 분당구 is also asked for as 분당구 and 분당."""
    last = value.split()[-1]
    return (
        list(dict.fromkeys([value, last, last[:-1] if len(last) > 2 else last]))
        if column == "district"
        else []
    )
