"""해지 통지 후 일정."""

from housing import deadlines
from housing.calculators.fields import Day, Facts, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.deadlines import DAY
from housing.rules.rows import Renewal


class NoticeArgs(Facts):
    notice_date: Day | None = meaning("the day the landlord receives notice, YYYY-MM-DD")


@calculator(NoticeArgs)
def calc_notice_end(args: NoticeArgs, sheet: Sheet) -> None:
    """When a renewed home lease (묵시적 갱신 or 갱신요구) ends after the tenant's notice; a timeline."""
    row = sheet.rule(Renewal)
    sheet.say("three_months")
    received = sheet.day("notice_date")
    end = deadlines.end_after_notice(row, received)
    sheet.found(ends=end)
    sheet.say("ends", "count", "renewed_only", "rent_runs", "letter", received=received)
    sheet.event(received, "received")
    sheet.event(end, "end")
    sheet.event(end + DAY, "unpaid")
