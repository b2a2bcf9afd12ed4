"""The legal rate at which a deposit turns into rent."""

from decimal import Decimal

from core.errors import ServiceError
from housing import rent
from housing.calculators.phrasing import wording
from housing.calculators.sheet import Sheet
from housing.rules.rows import BaseRate, Conversion


def legal_rate(sheet: Sheet, stated: Decimal | None) -> Decimal:
    """A base rate that the user states wins, then the published one, then the dated table."""
    base = stated if stated is not None else _base_rate(sheet)
    rate = rent.conversion_rate(sheet.rule(Conversion), base)
    sheet.found(base_rate_pct=base, conversion_cap_pct=rate)
    sheet.say("legal_rate")
    return rate


def _base_rate(sheet: Sheet) -> Decimal:
    try:
        if reading := sheet.published_rate():
            sheet.say("from_ecos", reading=reading)
            return reading.percent
    except ServiceError:
        sheet.notices.append(wording()["ecos_failed"])
    row = sheet.rule(BaseRate)
    sheet.say("from_table")
    return row.percent
