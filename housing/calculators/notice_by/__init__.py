"""원하는 날에 나가려면 언제까지 알려야 하는지."""

from typing import Literal

from housing import deadlines, leaving
from housing.calculators.fields import Day, Facts, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import Renewal


class NoticeByArgs(Facts):
    leave_date: Day | None = meaning("the wanted last day")
    renewed: Literal["first", "implied", "requested", "agreed"] | None = None
    lease_end: Day | None = None


@calculator(NoticeByArgs)
def calc_notice_by(args: NoticeByArgs, sheet: Sheet) -> None:
    """The last day to give notice so that a renewed home lease ends by a wanted date."""
    row = sheet.rule(Renewal)
    sheet.say("three_months")
    leave, end = sheet.day("leave_date"), sheet.day_if_known("lease_end")
    if leave < sheet.today:
        sheet.refuse("past")
    renewed = args.renewed in ("implied", "requested")
    if end == leave:
        day = deadlines.renewal_window(row, leave).last_day
        sheet.say("at_term", "by_term", day=day)
    elif renewed:
        day = leaving.notice_by(row, leave)
        sheet.say("by", "count", day=day)
    else:
        sheet.known("renewed", args.renewed)
        sheet.refuse("fixed_term")
    sheet.found(notice_by=day)
    if day < sheet.today:
        sheet.say("passed")
        if renewed:
            sheet.found(earliest_end=deadlines.end_after_notice(row, sheet.today))
            sheet.say("earliest")
    sheet.say("arrives", "letter")
    sheet.event(day, "last_day")
    sheet.event(leave, "end")
