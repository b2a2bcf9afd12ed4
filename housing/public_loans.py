"""버팀목, 디딤돌 and 보금자리론: each product's tests, and the most that it lends."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from housing.rules.support import Alone, Product, PublicLoans, Situation


@dataclass(frozen=True)
class Applicant:
    """None is unknown. Only a situation that is known to hold widens a limit."""

    amount: int | None = None
    """The deposit or the price."""
    capital: bool = True
    regulated: bool = False
    apartment: bool = True
    contract: date | None = None
    monthly_rent: int = 0
    area: float | None = None
    income: int | None = None
    net_assets: int | None = None
    age: int | None = None
    alone: bool = False
    homes: int | None = None
    will_sell: bool | None = None
    situations: frozenset[Situation] = frozenset()


@dataclass(frozen=True)
class Offer:
    key: str
    product: Product
    tests: dict[str, bool | None]
    income_limit: int
    amount_limit: int
    share: Decimal
    ceiling: int
    most: int
    """Before DTI and the guarantor's own limit. Zero if a test fails."""
    percent: Decimal | None
    """The rate before discounts, where the table and the facts fix it."""


def offers(row: PublicLoans, who: Applicant) -> list[Offer]:
    """The products meant for this person's situation, the largest loan first and then the cheapest."""
    found = [
        offer(row, key, who)
        for key, product in row.products.items()
        if product.requires in (None, *who.situations)
        and (product.monthly_rent is None or (who.monthly_rent and who.alone))
    ]
    return sorted(found, key=lambda one: (-one.most, one.percent or one.product.rates[0]))


def offer(row: PublicLoans, key: str, who: Applicant) -> Offer:
    product, side = row.products[key], 0 if who.capital else 1
    alone = _narrower(product, who)
    income = max([product.income, *(v for k, v in product.income_if.items() if k in who.situations)])
    amount = (alone and alone.amount) or product.amount[side]
    tests = {
        "no_home": _without_a_home(product, who),
        "income": _at_most(who.income, income),
        "amount": _at_most(who.amount, amount),
    }
    if product.area:
        tests["area"] = _at_most(who.area, alone.area if alone else product.area)
    if product.family in row.net_assets:
        tests["assets"] = _at_most(who.net_assets, row.net_assets[product.family])
    if product.monthly_rent:
        tests["rent"] = who.monthly_rent <= product.monthly_rent
    if alone and alone.barred_under_age:
        tests["alone_age"] = None if who.age is None else who.age >= alone.barred_under_age
    if who.age is not None and who.age < row.youth_ages[0]:
        tests["adult"] = False
    share, ceiling = _share(row, product, who), _ceiling(row, product, who, alone)
    most = min(ceiling, int(who.amount * share / 100)) if who.amount else ceiling
    most = 0 if False in tests.values() else most
    return Offer(key, product, tests, income, amount, share, ceiling, most, _rate(row, product, who))


def _narrower(product: Product, who: Applicant) -> Alone | None:
    terms = product.alone if who.alone else None
    if terms and terms.under_age and (who.age is None or who.age >= terms.under_age):
        return None
    return terms


def _without_a_home(product: Product, who: Applicant) -> bool | None:
    if product.family == "bogeumjari" and who.homes == 1:
        return who.will_sell
    return _at_most(who.homes, 0)


def _share(row: PublicLoans, product: Product, who: Applicant) -> Decimal:
    if product.first_home_share and "first_home" in who.situations:
        return product.first_home_share[0 if who.capital or who.regulated else 1]
    if product.family != "bogeumjari":
        return product.share
    spared = not who.homes and (who.income or 0) <= row.regulated_spared_income
    cut = row.regulated_cut if who.regulated and not spared else 0
    return product.share - cut - (0 if who.apartment else row.non_apartment_cut)


def _ceiling(row: PublicLoans, product: Product, who: Applicant, alone: Alone | None) -> int:
    earlier = who.contract is not None and who.contract < row.ceilings_from
    if alone:
        return (earlier and alone.earlier_ceiling) or alone.ceiling
    by_area = (earlier and product.earlier_ceiling) or product.ceiling
    raised = (won for situation, won in product.ceiling_if.items() if situation in who.situations)
    return max([by_area[0 if who.capital else 1], *raised])


def _rate(row: PublicLoans, product: Product, who: Applicant) -> Decimal | None:
    if who.income is None or (product.deposit_steps and not who.amount):
        return None
    base = next((percent for limit, percent in product.rate_by_income if who.income <= limit), None)
    if base is None:
        return None
    base += sum(step for over, step in product.deposit_steps if (who.amount or 0) > over)
    return base if who.capital else base - row.outside_capital_discount


def _at_most(value: float | None, limit: int) -> bool | None:
    return None if value is None else value <= limit
