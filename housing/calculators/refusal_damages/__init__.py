"""실거주 갱신거절 손해배상."""

from housing import leaving
from housing.calculators.fields import Facts, Rate, Won, meaning
from housing.calculators.rates import legal_rate
from housing.calculators.sheet import Sheet, calculator
from housing.rent import Terms
from housing.rules.recovery import RefusalDamages


class DamagesArgs(Facts):
    deposit: Won | None = None
    monthly_rent: Won | None = None
    relet_deposit: Won | None = meaning("the next tenant's")
    relet_rent: Won | None = None
    relet: bool | None = None
    house_sold: bool | None = None
    base_rate_pct: Rate | None = None
    conversion_pct: Rate | None = None


@calculator(DamagesArgs)
def calc_refusal_damages(args: DamagesArgs, sheet: Sheet) -> None:
    """Damages when a landlord refused renewal to move in (실거주), then let to another."""
    row = sheet.rule(RefusalDamages)
    sheet.say("greatest")
    is_relet = args.relet_deposit or args.relet_rent
    if not is_relet and (args.relet is False or (args.house_sold and not args.relet)):
        sheet.refuse("not_relet")
    old, new = Terms(sheet.known("deposit", args.deposit), args.monthly_rent or 0), None
    if not any(old):
        sheet.ask("monthly_rent")
    if is_relet:
        rent = sheet.known("relet_rent", args.relet_rent) if old.monthly_rent else args.relet_rent or 0
        if args.relet_deposit is None and not old.monthly_rent:
            sheet.ask("relet_deposit")
        if args.relet_deposit is None:
            sheet.say("same_deposit")
        new = Terms(old.deposit if args.relet_deposit is None else args.relet_deposit, rent)
    percent = args.conversion_pct or legal_rate(sheet, args.base_rate_pct)
    found = leaving.refusal_damages(row, old, new, percent)
    sheet.found(damages=max(found.by_rent, found.by_gain), by_rent=found.by_rent, by_gain=found.by_gain)
    sheet.say("damages" if new else "at_least", "by_rent", found=found, percent=percent, old=old)
    sheet.say("by_gain" if new else "look_up", "actual_loss", "conditions", "rate_date")
