"""What a house's papers say, under the keys of `housing/case/facts.toml`."""

from datetime import date

from housing.lease.model import Lease
from housing.records.model import Record
from housing.register.model import Register
from housing.report import auction, records
from housing.report.insurance import property_kind
from housing.report.model import House

Value = str | int | float | date | None


def read_from(house: House) -> dict[str, str | int | float]:
    """Dates are ISO strings, money is won, and a flag is "yes" or "no". What is not known is left out."""
    papers: list[dict[str, Value]] = [
        _lease(house.lease) if house.lease and not house.lease.blank else {},
        _register(house, house.register) if house.register else {},
        *map(_record, records.of_house(house)),
        {"other_deposits": records.deposits_ahead(house)},
    ]
    return {
        key: value.isoformat() if isinstance(value, date) else value
        for facts in papers
        for key, value in facts.items()
        if value is not None
    }


def _lease(lease: Lease) -> dict[str, Value]:
    return {
        "deposit": lease.deposit,
        "monthly_rent": lease.monthly_rent,
        "deal": None if lease.monthly_rent is None else "monthly" if lease.monthly_rent else "jeonse",
        "move_in": lease.start,
        "lease_end": lease.end,
        "landlord_name": lease.landlord,
        "tenant_name": lease.tenant,
        "address": lease.address,
        "region": lease.address,
    }


def _record(record: Record) -> dict[str, Value]:
    kind = (
        "non_housing"
        if records.is_shop(record)
        else "multi_household"
        if records.has_one_owner(record)
        else None
    )
    return {
        "property": kind,
        "auction": "yes" if record.at_auction else None,
        "demand_deadline": record.demand_deadline,
    }


def _register(house: House, register: Register) -> dict[str, Value]:
    """Figures and a "no" come only from a settled reading; a danger counts from any."""
    kinds = {right.kind for right in register.live}
    none = "no" if register.settled else None
    registered = any(r.kind == "임차권" and auction.is_tenants_own(house, r) for r in register.live)
    return {
        "address": register.address,
        "region": register.address,
        "property": property_kind(register) if register.use or register.category else None,
        "area_m2": register.area,
        "senior_claims": register.mortgage_total if register.settled else None,
        "mortgage_date": auction.first_security(house, register) if register.settled else None,
        "has_mortgage": "yes" if kinds & {"근저당권", "저당권"} else none,
        "auction": "yes" if kinds & {"경매개시결정", "공매공고"} else none,
        "lease_registration": "recorded" if registered else None,
    }
