"""전세사기 최소보장."""

from housing import victims
from housing.calculators.fields import Facts, Won
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import VictimMinimum


class VictimArgs(Facts):
    deposit: Won | None = None
    recovered: Won | None = None


@calculator(VictimArgs)
def calc_victim_minimum(args: VictimArgs, sheet: Sheet) -> None:
    """전세사기 최소보장: the top-up to one third of the deposit for a recognised victim."""
    row = sheet.rule(VictimMinimum)
    sheet.say("third")
    deposit, recovered = sheet.need("deposit", args.deposit), args.recovered or 0
    if deposit > row.deposit_limit:
        sheet.found(top_up=None)
        sheet.say("over_limit")
        return
    sheet.found(top_up=victims.top_up(row, deposit, recovered))
    sheet.say("top_up", "sum", "excluded", recovered=recovered)
    if args.recovered is None:
        sheet.say("nothing_recovered")
