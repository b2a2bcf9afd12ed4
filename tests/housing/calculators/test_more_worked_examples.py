"""The examples for loans, fees and taxes, through the tool wherever it takes those inputs."""

import json
from dataclasses import replace
from datetime import date
from decimal import Decimal

from housing import court_fees, guarantee, home_taxes, late_interest, rules
from housing.rules.taxes import HousingBond, StampTax
from tools import calc, registry

NOT_COMPUTED = {"property_tax", "holding_tax", "lease_loan_deduction"}
PRODUCTS = {
    "버팀목 일반": {"loan_product": "beotimmok", "age": 40},
    "버팀목 청년": {"loan_product": "youth", "age": 28},
    "버팀목 신혼": {"loan_product": "beotimmok", "newlywed": True},
    "버팀목 신생아": {"loan_product": "beotimmok", "newborn": True},
    "디딤돌 신생아": {"loan_product": "didimdol", "newborn": True, "first_home": False},
    "디딤돌 생애최초": {"loan_product": "didimdol", "first_home": True},
}
GIVERS = {"adult_child": "parent", "minor_child": "parent", "spouse": "spouse", "other_kin": "relative"}


def run(name, turn, **args):
    given = {key: value for key, value in args.items() if value is not None}
    result = registry.invoke(calc.member(f"calc_{name}"), given, turn)
    assert result.calculations, (name, given, result.summary)
    return result.calculations[0].results


def income_line(turn, notice_year, household, pct):
    return run(
        "special_supply", turn, announced_date=f"{notice_year}-12", household_size=household, income_pct=pct
    )


def subscription_deposit(turn, residence, area_m2):
    return run("first_rank", turn, lives=residence, area_m2=area_m2)


def hug_limit(turn, price, **given):
    found = guarantee.assess(today=turn.today, market_price=price, **given)
    return {"limit": found.max_deposit, "eligible": found.eligible}


def hug_fee(turn, apartment, **given):
    return run("guarantee_fee", turn, property="apartment" if apartment else "villa", **given)


def court_stamp(turn, claim, route, electronic):
    found = run("court_fees", turn, deposit=claim, court_route=route)
    return {"stamp": found["electronic_stamp" if electronic else "stamp"]}


def service_fee(turn, route, parties, filed):
    route, claim = ("suit", "3000만") if route == "small_claim" else (route, "5000만")
    then = replace(turn, today=date.fromisoformat(filed))
    return {"fee": run("court_fees", then, deposit=claim, court_route=route, parties=parties)["service_fee"]}


def lease_registration_cost(turn, parties, filed, registry_fee):
    found = court_fees.fees("lease_registration", 0, date.fromisoformat(filed), parties=parties)
    assert found.registry_fee == registry_fee
    return {"service_fee": found.service, "total": found.total}


def interest(turn, principal, rate_pct, due, paid, served=None, divisor=None):
    if divisor:  # This row divides by 365 in a leap year, which is done only when there are no dates.
        days = (date.fromisoformat(paid) - date.fromisoformat(due)).days
        return run("late_interest", turn, deposit=principal, late_pct=rate_pct, delay_days=days)
    return run(
        "late_interest",
        turn,
        deposit=principal,
        late_pct=rate_pct,
        leave_date=due,
        repaid_date=paid,
        served_date=served,
    )


def housing_bond(turn, standard_value, metropolitan):
    row = rules.load().on(HousingBond, turn.today)
    return {"bond": home_taxes.housing_bond(row, standard_value, metropolitan=metropolitan)}


def capital_gains(turn, price, cost, years_held, years_lived, one_home, surcharge_pct=0):
    homes = 1 if one_home else 3 if surcharge_pct == 30 else 2
    periods = {"held_months": int(12 * years_held), "lived_months": 12 * years_lived}
    areas = {"regulated": bool(surcharge_pct), "bought_regulated": False}
    return run("capital_gains", turn, sale_price=price, price=cost, homes_owned=homes, **periods, **areas)


def gift_tax(turn, gift, relation, on_time=True, marriage_or_birth=False):
    age = 15 if relation == "minor_child" else 30
    found = run(
        "gift_tax", turn, gift=gift, giver=GIVERS[relation], recipient_age=age, wedding_gift=marriage_or_birth
    )
    return found if on_time else {"tax": found["before_credit"]}


def family_loan(turn, loan, interest_pct):
    return run("gift_tax", turn, gift=loan, family_loan=True, family_pct=interest_pct)


def rent_credit(turn, salary, yearly_rent):
    return run("rent_credit", turn, annual_income=salary, yearly_rent=yearly_rent)


def stamp_tax(turn, document, amount):
    return {"tax": home_taxes.stamp_tax(rules.load().on(StampTax, turn.today), document, amount)}


def refusal_damages(turn, old_deposit, old_rent, new_deposit, new_rent, r_pct):
    terms = {
        "deposit": old_deposit,
        "monthly_rent": old_rent,
        "relet_deposit": new_deposit,
        "relet_rent": new_rent,
    }
    return run("refusal_damages", turn, conversion_pct=r_pct, **terms)


def prorated_rent(turn, monthly_rent, days_used, days_in_rent_month):
    return run(
        "prorated_rent", turn, monthly_rent=monthly_rent, rent_days=days_used, month_days=days_in_rent_month
    )


def arrears(turn, monthly_rent, unpaid):
    return run("arrears", turn, monthly_rent=monthly_rent, unpaid_rent=sum(unpaid))


def public_loan(turn, product, amount, capital_area, contract=None):
    home = {"price" if product.startswith("디딤돌") else "deposit": amount, "contract_date": contract}
    return run("public_loan", turn, region="인천" if capital_area else "대전", **home, **PRODUCTS[product])


def test_every_example_on_a_computed_topic(shared, turn):
    lines = (shared / "questions" / "worked_examples_more.jsonl").read_text("utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["topic"] not in NOT_COMPUTED]
    misses = []
    for row in rows:
        work = interest if row["topic"] == "late_interest" else globals()[row["topic"]]
        found = work(turn, **row["inputs"])
        misses += [(row, key, found[key]) for key, value in row["expected"].items() if found[key] != value]
    assert len(rows) == 95
    assert misses == []


def test_a_leap_day_makes_the_year_366_days():
    found = late_interest.periods(36_600_000, date(2024, 1, 1), date(2024, 4, 10), percent=Decimal(10))
    assert late_interest.total(found) == 1_000_000
