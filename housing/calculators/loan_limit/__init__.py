"""주택담보대출 한도."""

from core.evidence import Json
from housing import acquisition_tax, brokerage, loans
from housing.calculators.fields import Facts, Place, Rate, Term, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import AcquisitionTax, Borrower, Brokerage, Lending, RateType, RegulatedArea, Zone


class LimitArgs(Facts):
    region: Place | None = None
    zone: Zone | None = meaning("only if no region is named")
    price: Won | None = None
    annual_income: Won | None = None
    cash: Won | None = meaning("without a price, finds the dearest affordable home")
    borrower: Borrower | None = None
    rate_pct: Rate | None = None
    rate_type: RateType | None = None
    months: Term | None = None
    other_payments: Won | None = meaning("yearly payments on other debts")
    stress_pct: Rate | None = meaning("only if the user states it")
    non_bank: bool | None = None


def from_case(facts: Json) -> Json:
    owner = facts.get("owns_home") == "yes" and facts.get("temporary") != "yes"
    kind = "keeps_home" if owner else "no_home" if "owns_home" in facts else None
    return {
        "borrower": "first_home" if facts.get("first_home") == "yes" else kind,
        "region": facts.get("region") or (None if facts.keys() & {"zone", "regulated"} else _one_area(facts)),
        "zone": "regulated"
        if facts.get("regulated") == "yes" and "region" not in facts
        else facts.get("zone"),
        "annual_income": facts.get("annual_income") or 12 * facts.get("monthly_wage", 0) or None,
    }


def _one_area(facts: Json) -> str | None:
    return facts.get("areas") if "," not in facts.get("areas", "") else None


@calculator(LimitArgs)
def calc_loan_limit(args: LimitArgs, sheet: Sheet) -> None:
    """Mortgage ceiling under LTV, the price cap and stress DSR, which one binds, and the cash needed."""
    row = sheet.rule(Lending)
    sheet.say("lowest")
    if not (args.price or args.annual_income):
        sheet.ask("annual_income" if args.cash else "price")
    zone, borrower = args.zone or _zone(sheet), args.borrower or "no_home"
    by_dsr, if_extended = _by_dsr(args, sheet, row, zone) if args.annual_income else (None, None)
    tax_row, fee_row = sheet.rules.on(AcquisitionTax, sheet.today), sheet.rules.on(Brokerage, sheet.today)
    homes = 2 if borrower == "keeps_home" else 1
    heavy = acquisition_tax.heavy_rate(tax_row, homes, regulated=zone == "regulated")

    def costs(price: int) -> int:
        fee = brokerage.fee(fee_row, price, sale=True)
        return acquisition_tax.taxes(tax_row, price, heavy=heavy).total + fee.ceiling

    def cash_needed(price: int) -> int:
        return price - min(loans.limits(row, zone, borrower, price, by_dsr).values()) + costs(price)

    price = args.price or None
    if price is None and args.cash:
        price = loans.affordable_price(args.cash, cash_needed)
        sheet.found(max_price=price)
        sheet.say("affordable")
    limits = loans.limits(row, zone, borrower, price, by_dsr)
    binding = min(limits, key=limits.__getitem__)
    sheet.found(
        max_loan=limits[binding], binding=binding, **{f"by_{name}": won for name, won in limits.items()}
    )
    sheet.say(price=price, ltv=row.ltv[zone][borrower], area=sheet.word(zone), who=sheet.word(borrower))
    sheet.say("limit", *(f"by_{name}" for name in limits), binds=sheet.word(binding))
    if if_extended is not None:
        sheet.found(max_loan_if_extended=min(loans.limits(row, zone, borrower, price, if_extended).values()))
        sheet.say("stress_lapsed")
    if price:
        sheet.found(cash_needed=cash_needed(price))
        sheet.rests_on(tax_row)
        sheet.rests_on(fee_row)
        sheet.say("cash_needed", "cash_sum", costs=costs(price))
        if args.price and args.cash is not None:
            short = cash_needed(price) - args.cash
            sheet.say("cash_short" if short > 0 else "cash_enough", short=short)
    else:
        sheet.say("give_price")
    if args.annual_income and args.rate_pct is None:
        sheet.say("rate_assumed")
    sheet.say("not_approval", *([] if args.annual_income else ["give_income"]))
    if args.borrower is None:
        sheet.say("borrower_assumed")


def _zone(sheet: Sheet) -> Zone:
    region = sheet.need("region", sheet.region())
    regulated = loans.is_regulated(sheet.rule(RegulatedArea), region)
    if regulated is None:
        sheet.ask("region", "district", place=region.label)
    return "regulated" if regulated else "capital" if region.capital_area else "other"


def _by_dsr(args: LimitArgs, sheet: Sheet, row: Lending, zone: Zone) -> tuple[int, int | None]:
    """The ceiling and, once a lower stress rate has lapsed, what it would be had that been extended."""
    rate = row.example_percent if args.rate_pct is None else args.rate_pct
    longest = row.longest_years * 12
    months = args.months or longest
    if zone != "other" and months > longest:
        months = longest
        sheet.say("term_cut")
    rate_type = args.rate_type or "variable"
    listed = stress = loans.stress_rate(row, zone, rate_type) if args.stress_pct is None else args.stress_pct
    if args.stress_pct is None and row.lapsed(sheet.today) and zone in row.stress_after:
        stress = row.stress_after[zone][rate_type]
    dsr = row.other_dsr if args.non_bank else row.bank_dsr
    other = args.other_payments or 0
    sheet.say(rate=rate, stress=stress, stressed=rate + stress, dsr=dsr, months=months, other=other)
    if args.rate_type is None and args.stress_pct is None:
        sheet.say("variable_assumed")
    if args.other_payments is None:
        sheet.say("debts_assumed")
    income = args.annual_income or 0
    limit = loans.dsr_limit(income, dsr, rate + stress, months, other)
    if stress == listed:
        return limit, None
    sheet.uses_lapsed(row)
    sheet.say(lapsed_stress=listed)
    return limit, loans.dsr_limit(income, dsr, rate + listed, months, other)
