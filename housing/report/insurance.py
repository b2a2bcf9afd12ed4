"""The HUG tests, with those that only the register and the lease can answer."""

from housing import guarantee
from housing.register.model import Register
from housing.report import records
from housing.report.auction import is_shared_house, rights_ahead
from housing.report.model import Check, Guarantee, House
from housing.report.stated import unlisted_claims
from housing.report.texts import say
from housing.rules import Rules
from korean.dates import add_months, format_date
from korean.money import format_won
from korean.places import find_region

_BARRING = ("압류", "가압류", "가처분", "가등기", "경매개시결정", "공매공고", "신탁", "임차권", "파산·회생")
_PROPERTIES = {
    "아파트": "apartment",
    "오피스텔": "officetel",
    "다세대": "villa",
    "연립": "villa",
    "근린생활시설": "non_housing",
}


def property_kind(register: Register) -> str:
    return "multi_household" if is_shared_house(register) else _PROPERTIES.get(register.use or "", "house")


def _check(name: str, passed: bool | None, detail: str) -> Check:
    return Check(
        name=name, outcome="확인 필요" if passed is None else "통과" if passed else "미달", detail=detail
    )


def assess(house: House, register: Register, rules: Rules) -> Guarantee:
    region, kind = find_region(register.address or ""), property_kind(register)
    secured = [right for right in rights_ahead(house, register) if right.kind != "가압류"]
    found = guarantee.assess(
        today=house.today,
        deposit=house.deposit,
        senior_claims=sum(right.amount or 0 for right in secured) + unlisted_claims(house),
        official_price=house.official_price,
        market_price=house.price,
        property=kind,
        capital_area=region.capital_area if region else None,
        other_deposits=house.other_deposits,
        rules=rules,
    )
    # What was read can fail a test for certain, but only a settled reading can pass one.
    clear = True if register.settled else None
    barring = ", ".join(f"{right.place} {right.kind}" for right in register.live if right.kind in _BARRING)
    checks = [_check("압류·가압류·신탁 등이 없을 것", False if barring else clear, barring or "등기부 기준")]
    if kind == "non_housing":
        checks.append(_check("주택일 것", False, "등기부상 근린생활시설"))
    for record in records.of_house(house):
        if records.is_shop(record) and kind != "non_housing":
            checks.append(_check("주택일 것", False, "건축물대장상 근린생활시설"))
        if record.violation and kind != "apartment":
            checks.append(_check("위반건축물이 아닐 것", False, "건축물대장 기준"))
        if record.at_auction and not barring:
            checks.append(_check("경매·공매 중이 아닐 것", False, records.name(record)))
    barred = any(check.outcome == "미달" for check in checks)
    limit, *by_value = found.tests
    checks.append(_check(*limit))
    if any(right.kind == "신탁" for right in register.live):
        clear = None  # Its debts are in the 신탁원부.
    checks += [_check(name, clear if passed else passed, detail) for name, passed, detail in by_value]
    notes = []
    if found.cover and not found.from_official_price and kind not in ("apartment", "officetel"):
        notes.append(say("hug_official_price"))
    if (lease := house.lease) and lease.start and lease.end and lease.start < lease.end:
        checks.append(
            _check("계약 기간 1년 이상", (add_months(lease.start, 12) - lease.end).days <= 1, "계약서 기준")
        )
        notes.append(say("hug_deadline", day=format_date(guarantee.deadline(lease.start, lease.end))))
    senior_passes = all(test.passed for test in by_value[1:])
    if found.max_deposit is not None and senior_passes and clear and not barred:
        notes.insert(0, say("hug_most", most=format_won(found.max_deposit)))
    if caution := found.row.caution(house.today):
        notes.append(caution)

    if failed := [check.name for check in checks if check.outcome == "미달"]:
        summary = say("hug_failed", names=", ".join(failed))
    elif any(check.outcome == "확인 필요" for check in checks):
        summary = say("hug_unknown")
    else:
        summary = say("hug_passed")
    return Guarantee(summary=summary, checks=checks, notes=notes)
