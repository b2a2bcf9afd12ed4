"""청약가점."""

from collections.abc import Callable
from datetime import date
from typing import Annotated

from pydantic import Field

from core.evidence import Json
from housing import subscription
from housing.calculators.fields import Day, Facts, Months, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import Subscription
from korean.dates import Span, full_months


class SubscriptionArgs(Facts):
    notice_date: Day | None = meaning("입주자모집공고일; dates are YYYY-MM-DD or YYYY-MM")
    birth_date: Day | None = None
    age: Annotated[int, Field(ge=0, le=120)] | None = None
    married: bool | None = None
    marriage_date: Day | None = None
    married_months: Months | None = None
    owns_home: bool | None = None
    sold_date: Day | None = meaning("when a home was last sold")
    homeless_months: Months | None = meaning("무주택기간, if stated")
    dependants: Annotated[int, Field(ge=0, le=30)] | None = meaning("without the applicant")
    account_date: Day | None = None
    account_months: Months | None = None
    spouse_account_date: Day | None = None
    spouse_account_months: Months | None = None


def from_case(facts: Json) -> Json:
    """People count their family in many ways, and 부양가족 leaves the applicant out."""
    counted = None
    if "household_size" in facts:
        counted = max(0, facts["household_size"] - 1)
    elif facts.keys() & {"children", "parents"} or facts.get("has_children") == "no":
        counted = facts.get("children", 0) + facts.get("parents", 0) + (facts.get("married") == "yes")
    return {"dependants": facts.get("dependants", counted)}


@calculator(SubscriptionArgs)
def calc_subscription(args: SubscriptionArgs, sheet: Sheet) -> None:
    """청약가점 out of 84, from periods or from dates, with a reason for each item."""
    row = sheet.rule(Subscription)
    sheet.say("items")
    on = sheet.day("notice_date") if args.notice_date else sheet.today
    homeless = _homeless_months(args, sheet, row, on)
    dependants = sheet.ask("dependants") if args.dependants is None else args.dependants

    def account_points(months: int) -> int:
        return subscription.account_points(row, months)

    account, spouse = args.account_months, args.spouse_account_months
    if args.account_date:
        account = _months_since(sheet, "account_date", Span.parse(args.account_date), on, account_points)
    if account is None:
        sheet.ask("account_months")
    if args.spouse_account_date:
        opened = Span.parse(args.spouse_account_date)
        spouse = _months_since(
            sheet, "spouse_account_date", opened, on, lambda m: min(row.spouse_top, account_points(m // 2))
        )

    score = subscription.score(row, homeless, dependants, account, spouse)
    sheet.found(total=score.total, homeless_points=score.homeless, dependant_points=score.dependants)
    sheet.found(account_points=score.account)
    sheet.say("total", on=on, homeless=homeless, account=account, own=account_points(account))
    sheet.say("homeless" if homeless is not None else "owner" if args.owns_home else "too_young")
    sheet.say("dependants", "account")
    if spouse is not None:
        sheet.say("spouse", spouse=spouse, added=score.account - account_points(account))
    sheet.say("start_rule", "who_counts", "mistakes", *([] if args.notice_date else ["date_assumed"]))


def _homeless_months(args: SubscriptionArgs, sheet: Sheet, row: Subscription, on: date) -> int | None:
    married = True if args.marriage_date or args.married_months is not None else args.married
    birth = Span.parse(args.birth_date) if args.birth_date else None
    age = full_months(birth.first, on) // 12 if birth else args.age
    if args.owns_home or (married is False and age is not None and age < row.homeless_from_age):
        return None
    stated = args.homeless_months
    # Years before 30 do not count for someone unmarried, however long they say they have had no home.
    overstated = married is False and age is not None and (stated or 0) // 12 > age - row.homeless_from_age
    if stated is not None and not overstated:
        return stated
    if age is None:
        sheet.ask("homeless_months")
    if married is None and (args.dependants or age < row.homeless_from_age):
        sheet.ask("married")
    if married and not args.marriage_date and args.married_months is None:
        sheet.ask("marriage_date")

    def months(end: int) -> int:
        """From the earliest (0) or the latest (1) day that each vague date may mean."""
        marriage, sold = (
            Span.parse(day)[end] if day else None for day in (args.marriage_date, args.sold_date)
        )
        if birth:
            since_30 = full_months(subscription.homeless_from(row, birth[end], marriage, None), on)
        else:
            since_30 = max((age - row.homeless_from_age) * 12, full_months(marriage or on, on))
        counted = max(since_30, args.married_months or 0)
        return min(counted, full_months(sold, on)) if sold else counted

    if len({subscription.score(row, months(end), 0, 0).homeless for end in (0, 1)}) > 1:
        for field in ("sold_date", "birth_date", "marriage_date"):
            if getattr(args, field):
                sheet.day(field)
    return months(1)


def _months_since(sheet: Sheet, field: str, opened: Span, on: date, points: Callable[[int], int]) -> int:
    """A month or a year is enough unless the day would change the points."""
    if opened.first > on:
        sheet.refuse("future")
    if len({points(full_months(day, on)) for day in opened}) > 1:
        sheet.day(field)
    return full_months(opened.last, on)
