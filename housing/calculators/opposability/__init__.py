"""입주와 대항력 일정."""

from core.evidence import Json
from housing import deadlines
from housing.calculators.fields import Day, Facts, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.deadlines import DAY
from housing.rules.rows import Opposability


class OpposabilityArgs(Facts):
    move_in: Day | None = meaning("이사, YYYY-MM-DD")
    resident_report: Day | None = meaning("전입신고")
    fixed_date: Day | None = meaning("확정일자")
    mortgage_date: Day | None = None
    priority: bool | None = meaning("the question is about 우선변제권")


def from_case(facts: Json) -> Json:
    return {"priority": "fixed_date" in facts or None}


@calculator(OpposabilityArgs)
def calc_opposability(args: OpposabilityArgs, sheet: Sheet) -> None:
    """When 대항력 and 우선변제권 begin, their rank against a mortgage, and a checklist for moving in."""
    row = sheet.rule(Opposability)
    sheet.say("next_day" if row.delay_days else "same_day", "priority_rule")
    move_in = sheet.day("move_in")
    ahead = move_in >= sheet.today
    planned = ahead and args.resident_report is None
    report = move_in if planned else sheet.day("resident_report")
    if args.fixed_date or (args.priority and not planned):
        fixed = sheet.day("fixed_date") if args.priority else sheet.day_if_known("fixed_date")
    else:
        fixed = move_in if planned else None
    rights = deadlines.rights_begin(row, move_in, report, fixed)
    sheet.found(opposable_from=rights.opposable, priority_from=rights.priority)
    sheet.say(later=max(move_in, report), hour=" 0시" if row.delay_days else "")

    lines = ["if_same_day" if planned else "opposable"]
    if rights.priority:
        lines.append("priority_same" if rights.priority == rights.opposable else "priority_later")
    sheet.say(*(reversed(lines) if args.priority and not planned else lines), "count")
    if mortgage := sheet.day_if_known("mortgage_date"):
        sheet.found(mortgage_ranks_first=rights.outranked_by(mortgage))
        sheet.say("mortgage_first" if rights.outranked_by(mortgage) else "tenant_first")
    if ahead:
        sheet.event(max(sheet.today, move_in - DAY), "day_before")
        sheet.event(move_in, "moving_day")
        sheet.event(rights.opposable + 2 * DAY, "recheck")
        sheet.event(move_in + row.report_days * DAY, "report_due")
        sheet.say("gap")
        if report.weekday() >= 5:
            sheet.say("weekend")
    sheet.event(rights.opposable, "begins")
    sheet.say("stay", *([] if fixed else ["no_fixed_date"]))
