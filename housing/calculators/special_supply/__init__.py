"""특별공급 소득 기준."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field, WithJsonSchema

from core.evidence import Json
from housing import supply
from housing.calculators import conditions
from housing.calculators.fields import Count, Day, Facts, Months, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.support import IncomeLine, SpecialSupply, Supply
from korean.dates import Span

_STAGES = ("priority", "general", "lottery")
_Share = Annotated[Decimal, Field(gt=0, le=300), WithJsonSchema({"type": "number"})]


class SupplyArgs(Facts):
    supply_type: Supply | None = None
    public_supply: bool | None = meaning("공공; false is 민영")
    household_size: Count | None = None
    household_income: Won | None = meaning("monthly, before tax")
    income_pct: _Share | None = meaning("asks for this line alone")
    dual_income: bool | None = None
    children: Count | None = None
    married_months: Months | None = None
    marriage_date: Day | None = None
    owns_home: bool | None = None
    first_home: bool | None = None
    announced_date: Day | None = None


def from_case(facts: Json) -> Json:
    """One wage is not a two-earner household's income."""
    wage = None if facts.get("dual_income") == "yes" else facts.get("monthly_wage")
    return {"household_income": facts.get("household_income") or facts.get("annual_income", 0) // 12 or wage}


@calculator(SupplyArgs)
def calc_special_supply(args: SupplyArgs, sheet: Sheet) -> None:
    """특별공급 for sale (not rental housing): the income lines, and the stage that an income fits."""
    day = Span.parse(args.announced_date).first if args.announced_date else sheet.today
    lines = sheet.rule(IncomeLine, day)
    size = args.household_size or 2 + (args.children or 0)
    sheet.say("lines", size=size)
    sheet.say("rental_differs", "notice_prevails")
    if args.income_pct and not (args.supply_type and args.household_income):
        sheet.found(monthly_limit=supply.income_line(lines, size, args.income_pct))
        sheet.say("one_line")
    else:
        _by_type(args, sheet, lines, size)
    if not args.household_size:
        sheet.say("size_assumed")


def _by_type(args: SupplyArgs, sheet: Sheet, lines: IncomeLine, size: int) -> None:
    kind, row = sheet.need("supply_type", args.supply_type), sheet.rule(SpecialSupply)
    tests = _tests(args, sheet, row, kind)
    sheet.say("tests", f"{kind}_terms", tests=conditions.listed(sheet, tests), kind=sheet.word(kind))
    if failed := conditions.named(sheet, tests, False):
        sheet.say("fails", failed=failed)
    for public in (False, True) if args.public_supply is None else (args.public_supply,):
        stages = (row.public if public else row.private)[kind]
        sheet.say(sector=sheet.word("public" if public else "private"))
        _place(args, sheet, lines, size, stages, public=public)


def _tests(args: SupplyArgs, sheet: Sheet, row: SpecialSupply, kind: Supply) -> dict[str, bool | None]:
    tests = {"no_home": conditions.opposite(args.owns_home)}
    if kind == "newlywed":
        months, wedding = args.married_months, args.marriage_date
        recent = conditions.is_newlywed(None, months, wedding, sheet.today, row.newlywed_months)
        # A public sale also takes a longer marriage with a young child.
        by_child = args.public_supply is not False and args.children != 0
        tests["marriage"] = None if recent is False and by_child else recent
    if kind == "first_home":
        tests["never_owned"] = args.first_home
    if kind == "children":
        tests["child_count"] = None if args.children is None else args.children >= row.least_children
    return tests


def _place(
    args: SupplyArgs,
    sheet: Sheet,
    lines: IncomeLine,
    size: int,
    stages: list[tuple[int, int]],
    *,
    public: bool,
) -> None:
    if not stages:
        sheet.say("no_income_test")
        return

    def limits(dual: bool) -> dict[str, tuple[int, int]]:
        """A stage that reaches no higher than the one before it is left out."""
        percents = [stage[dual] for stage in stages]
        return {
            name: (percent, supply.income_line(lines, size, percent))
            for n, (name, percent) in enumerate(zip(_STAGES, percents, strict=False))
            if percent not in percents[:n]
        }

    def stage(dual: bool) -> str | None:
        return next((name for name, (_, won) in limits(dual).items() if income <= won), None)

    income, dual = args.household_income or 0, bool(args.dual_income)
    if income and args.dual_income is None and stage(False) != stage(True):
        sheet.ask("dual_income")
    sector = "public" if public else "private"
    sheet.found(**{f"{sector}_{name}": won for name, (_, won) in limits(dual).items()})
    if income:
        fits = stage(dual)
        sheet.found(**{f"{sector}_stage": fits})
        sheet.say("fits" if fits else f"over_{sector}", stage=sheet.word(fits) if fits else None)
    for name, (percent, won) in limits(dual).items():
        sheet.say("line", stage=sheet.word(name), percent=percent, won=won)
    if not income and args.dual_income is None and limits(True) != limits(False):
        sheet.say("one_earner")
