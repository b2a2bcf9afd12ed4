"""청약 1순위."""

from typing import Literal

from housing import loans, supply
from housing.calculators import conditions
from housing.calculators.fields import Area, Count, Day, Facts, Months, Place, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import RegulatedArea
from housing.rules.support import FirstRank
from korean.dates import Span, add_months
from korean.places import Region, find_region


class RankArgs(Facts):
    region: Place | None = meaning("of the home")
    lives: Place | None = None
    regulated: bool | None = None
    public_supply: bool | None = meaning("국민주택; false is 민영")
    area_m2: Area | None = None
    account_months: Months | None = None
    account_date: Day | None = None
    account_balance: Won | None = None
    payments: Count | None = None
    homes_owned: Count | None = None
    owns_home: bool | None = None
    announced_date: Day | None = None


@calculator(RankArgs)
def calc_first_rank(args: RankArgs, sheet: Sheet) -> None:
    """청약 1순위: the account's age and the 예치금 needed, and each test."""
    row = sheet.rule(FirstRank)
    sheet.say("needs")
    residence = find_region(args.lives or "")
    place = sheet.need("region", sheet.region() or residence)
    residence = residence or place
    sheet.say("places", place=place.label, residence=residence.label)
    zone = _zone(args, sheet, place)
    tests: dict[str, bool | None] = {}
    if not args.public_supply:
        savings = supply.required_savings(row, residence, args.area_m2 or row.areas[0])
        sheet.found(deposit=savings)
        tests["savings"] = None if args.account_balance is None else args.account_balance >= savings
    if zone is None:
        sheet.say("savings", "zone_unknown", area=args.area_m2 or row.areas[0])
        return
    months = row.months[zone]
    sheet.found(months=months)
    tests["account"] = _is_old_enough(args, sheet, months)
    if args.public_supply:
        tests["payments"] = None if args.payments is None else args.payments >= months
        tests["no_home"] = conditions.opposite(args.owns_home)
    if zone == "regulated":
        tests["head"] = None
        tests["few_homes"] = True if args.owns_home is False else conditions.at_most(args.homes_owned, 1)
    failed, unknown = (conditions.named(sheet, tests, outcome) for outcome in (False, None))
    sheet.found(first_rank=False if failed else None if unknown else True)
    if failed or any(tests.values()):
        sheet.say("fails" if failed else "so_far" if unknown else "passes", failed=failed, unknown=unknown)
    sheet.say("public" if args.public_supply else "private", "tests", tests=conditions.listed(sheet, tests))
    if not args.public_supply:
        sheet.say("savings", area=args.area_m2 or row.areas[0])
    opened = sheet.day_if_known("account_date")
    if opened and not tests["account"]:
        sheet.say("from_day", day=add_months(opened, months))
    sheet.say("notice_prevails")


def _zone(args: RankArgs, sheet: Sheet, place: Region) -> Literal["regulated", "capital", "other"] | None:
    """None only for a question about the 예치금 alone, which needs no zone."""
    regulated = args.regulated
    if regulated is None:
        regulated = loans.is_regulated(sheet.rule(RegulatedArea), place)
    if regulated is None and (args.account_months or args.account_date or args.public_supply):
        sheet.ask("region", "district")
    if regulated is None:
        return None
    return "regulated" if regulated else "capital" if place.capital_area else "other"


def _is_old_enough(args: RankArgs, sheet: Sheet, months: int) -> bool | None:
    day = Span.parse(args.announced_date).first if args.announced_date else sheet.today
    if args.account_date:
        least, most = conditions.months_since(args.account_date, day)
        return True if least >= months else False if most < months else None
    if args.account_months is None:
        return None
    return True if args.account_months >= months else None if day > sheet.today else False
