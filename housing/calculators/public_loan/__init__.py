"""버팀목, 디딤돌, 보금자리론."""

from dataclasses import replace
from typing import Literal

from core.evidence import Json
from housing import loans, public_loans
from housing.calculators import conditions
from housing.calculators.fields import Age, Area, Count, Day, Facts, Months, Place, Property, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.public_loans import Applicant, Offer
from housing.rules.rows import RegulatedArea
from housing.rules.support import PublicLoans, Situation
from korean.dates import Span, add_months


class LoanArgs(Facts):
    loan_product: Literal["beotimmok", "youth", "didimdol", "bogeumjari"] | None = meaning("else compares")
    deal: Literal["sale", "jeonse", "monthly"] | None = None
    deposit: Won | None = None
    monthly_rent: Won | None = None
    price: Won | None = None
    region: Place | None = None
    zone: Literal["capital", "other"] | None = None
    regulated: bool | None = None
    property: Property | None = None
    area_m2: Area | None = None
    over_85m2: bool | None = None
    contract_date: Day | None = None
    move_in: Day | None = None
    resident_report: Day | None = None
    annual_income: Won | None = meaning("the couple's")
    net_assets: Won | None = None
    age: Age | None = None
    birth_date: Day | None = None
    married: bool | None = None
    newlywed: bool | None = None
    married_months: Months | None = None
    marriage_date: Day | None = None
    dual_income: bool | None = None
    children: Count | None = None
    household_size: Count | None = None
    newborn: bool | None = None
    first_home: bool | None = None
    homes_owned: Count | None = None
    temporary: bool | None = meaning("will sell the old home")


def from_case(facts: Json) -> Json:
    goal = {"buy": "sale", "jeonse": "jeonse", "monthly": "monthly"}.get(facts.get("goal", ""))
    one_area = None if "zone" in facts or "," in facts.get("areas", "") else facts.get("areas")
    return {
        "deal": facts.get("deal") or goal,
        "region": facts.get("region") or one_area,
        "annual_income": conditions.yearly_income(facts),
        "homes_owned": facts.get("homes_owned", {"no": 0, "yes": 1}.get(facts.get("owns_home", ""))),
        "children": facts.get("children", {"no": 0, "yes": 1}.get(facts.get("has_children", ""))),
    }


@calculator(LoanArgs)
def calc_public_loan(args: LoanArgs, sheet: Sheet) -> None:
    """버팀목, 디딤돌 and 보금자리론 compared: each test, the ceiling, the rates and the deadline."""
    row, buying = sheet.rule(PublicLoans), _is_buying(args, sheet)
    sheet.say("buy_rule" if buying else "rent_rule", amount_name=sheet.word("price" if buying else "deposit"))
    if args.property == "non_housing" or (buying and args.property == "officetel"):
        sheet.refuse("not_a_home")
    who = _applicant(args, sheet, row, buying)
    if who.amount is None and who.income is None:
        sheet.ask("price" if buying else "deposit")
    wanted = {"youth": "beotimmok"}.get(args.loan_product or "", args.loan_product)

    def offers(one: Applicant) -> list[Offer]:
        found = [o for o in public_loans.offers(row, one) if (o.product.family != "beotimmok") == buying]
        return sorted(found, key=lambda o: (bool(wanted) and o.product.family != wanted, not o.most))

    found = offers(who)
    for fact, other in _unknowns(args, sheet, row, who, buying):
        if offers(other)[0].most != found[0].most:
            sheet.ask(fact)
    _report(args, sheet, row, who, found)
    _notes(args, sheet, row, who, found)


def _is_buying(args: LoanArgs, sheet: Sheet) -> bool:
    if args.loan_product:
        return args.loan_product in ("didimdol", "bogeumjari")
    if args.deal or args.deposit or args.price or args.first_home:
        return args.deal == "sale" if args.deal else not args.deposit
    return sheet.ask("deal")


def _newlywed(args: LoanArgs, sheet: Sheet, row: PublicLoans) -> bool | None:
    months, wedding = args.married_months, args.marriage_date
    return conditions.is_newlywed(args.newlywed, months, wedding, sheet.today, row.newlywed_months)


def _applicant(args: LoanArgs, sheet: Sheet, row: PublicLoans, buying: bool) -> Applicant:
    age, region = conditions.age_on(args.age, args.birth_date, sheet.today), sheet.region()
    children = max(args.children or 0, bool(args.newborn))
    holds: dict[Situation, bool | None] = {
        "youth": args.loan_product == "youth" if age is None else age <= row.youth_ages[1],
        "newlywed": _newlywed(args, sheet, row),
        "newborn": args.newborn,
        "one_child": children >= 1,
        "two_children": children >= 2,
        "first_home": args.first_home,
        "dual_income": args.dual_income,
    }
    regulated = args.regulated
    if regulated is None and region and buying:
        regulated = loans.is_regulated(sheet.rules.on(RegulatedArea, sheet.today), region)
    family = (
        args.married or holds["newlywed"] or args.dual_income or children or (args.household_size or 1) > 1
    )
    return Applicant(
        amount=(args.price if buying else args.deposit) or None,
        capital=region.capital_area if region else args.zone != "other",
        regulated=bool(regulated),
        apartment=args.property in (None, "apartment"),
        contract=Span.parse(args.contract_date).last if args.contract_date else None,
        monthly_rent=args.monthly_rent or 0,
        area=args.area_m2 or (86 if args.over_85m2 else None),
        income=args.annual_income,
        net_assets=args.net_assets,
        age=age,
        alone=not family and (age is not None or args.married is False or args.household_size == 1),
        homes=0 if args.first_home and args.homes_owned is None else args.homes_owned,
        will_sell=args.temporary,
        situations=frozenset(situation for situation, known in holds.items() if known),
    )


def _unknowns(
    args: LoanArgs, sheet: Sheet, row: PublicLoans, who: Applicant, buying: bool
) -> list[tuple[str, Applicant]]:
    """Each fact that was not given, with the applicant as its other answer would make them."""

    def also(situation: Situation) -> Applicant:
        return replace(who, situations=who.situations | {situation})

    region = sheet.region()
    unsure_area = not region or loans.is_regulated(sheet.rules.on(RegulatedArea, sheet.today), region) is None
    doubts = [
        (not buying and who.age is None, "age", also("youth")),
        (buying and who.alone and args.married is None, "married", replace(who, alone=False)),
        (buying and who.alone and who.age is None, "age", replace(who, age=row.youth_ages[0])),
        (
            bool(args.married or args.dual_income) and _newlywed(args, sheet, row) is None,
            "married_months",
            also("newlywed"),
        ),
        (args.dual_income is None, "dual_income", also("dual_income")),
        (buying and args.first_home is None and not who.homes, "first_home", also("first_home")),
        (not (region or args.zone or args.regulated), "region", replace(who, capital=False)),
        (who.capital and unsure_area and args.regulated is None, "region", replace(who, regulated=True)),
    ]
    return [(fact, other) for is_open, fact, other in doubts if is_open]


def _report(args: LoanArgs, sheet: Sheet, row: PublicLoans, who: Applicant, found: list[Offer]) -> None:
    best = found[0]
    sheet.found(max_loan=best.most, product=best.product.label, rate_pct=best.percent)
    sheet.found(**{f"max_{one.key}": one.most for one in found})
    for one in found:
        sheet.say(one=one, failed=conditions.named(sheet, one.tests, False), amount=who.amount)
        sheet.say("tests", tests=conditions.listed(sheet, one.tests))
        if one.most and who.amount:
            sheet.say("lower_of")
        if one is not best:
            sheet.say("also" if one.most else "also_not")
        elif not one.most:
            sheet.say("fails")
        else:
            sheet.say("most" if who.amount else "ceiling_only", *(["own_rate"] if one.percent else []))
            if who.amount:
                sheet.say("own_money", rest=who.amount - one.most)
    if best.most:
        sheet.say("unknown", unknown=conditions.named(sheet, best.tests, None) or sheet.word("head"))
    if args.loan_product == "youth" and "youth" not in who.situations:
        sheet.say("not_youth")
    if args.net_assets is not None and row.lapsed(sheet.today):
        sheet.uses_lapsed(row)
        sheet.say("assets_lapsed")


def _notes(args: LoanArgs, sheet: Sheet, row: PublicLoans, who: Applicant, found: list[Offer]) -> None:
    best, family = found[0], found[0].product.family
    if "newborn" in who.situations:
        sheet.say("born_only")
    by_one_income = "newlywed" in who.situations and args.dual_income is not False
    if by_one_income and best.tests["income"] is False and family in row.solo_income:
        sheet.say("solo", solo=row.solo_income[family])
    if not best.most and not who.situations & {"newlywed", "newborn"}:
        sheet.say("wider")
    if best.most and best.product.alone and who.age is None and not who.situations - {"youth", "first_home"}:
        sheet.say("if_alone_young" if family == "beotimmok" else "if_alone", alone=best.product.alone)
    if family in row.net_assets:
        sheet.say("assets_limit", assets=row.net_assets[family])
    if family != "beotimmok":
        sheet.say("buy_terms", "bogeumjari_terms")
        return
    sheet.say("rent_terms")
    days = [day for field in ("move_in", "resident_report") if (day := sheet.day_if_known(field))]
    if days:
        deadline = add_months(min(days), row.apply_months)
        sheet.found(deadline=deadline)
        sheet.say("apply_by" if deadline >= sheet.today else "too_late")
        sheet.event(deadline, "last_day")
