"""계약 만기 일정."""

from core.evidence import Json
from housing import deadlines
from housing.calculators.fields import Day, Facts, Months, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.deadlines import DAY
from housing.rules.rows import Renewal
from korean.dates import add_months

_USUAL_TERM_MONTHS = 24


_SEND_AHEAD = 7 * DAY


class RenewalArgs(Facts):
    lease_end: Day | None = meaning("만기일; dates are YYYY-MM-DD")
    move_in: Day | None = meaning("or the term's first day, with term_months")
    term_months: Months | None = None
    leaving: bool | None = meaning("the tenant means to leave at the end")


def from_case(facts: Json) -> Json:
    from_term = "lease_end" not in facts and "term_months" in facts
    return {"leaving": {"leave": True, "stay": False}.get(facts.get("wants", ""))} | (
        {} if from_term else {"move_in": None, "term_months": None}
    )


@calculator(RenewalArgs)
def calc_renewal(args: RenewalArgs, sheet: Sheet) -> None:
    """Last day to demand renewal of a home lease, or to give notice of leaving at its end; a timeline."""
    rule = "leaving_rule" if args.leaving else "renewal_rule"
    if not args.lease_end and args.move_in and args.term_months:
        end = deadlines.term_end(sheet.day("move_in"), args.term_months)
        sheet.say("derived_end", "check_end", end=end)
    elif not (known := sheet.day_if_known("lease_end")):
        sheet.rule(Renewal)
        sheet.say(rule)
        end = sheet.day("lease_end")
    else:
        end = known
    row = sheet.rule(Renewal, add_months(end + DAY, -(args.term_months or _USUAL_TERM_MONTHS)))
    opens, last_day = deadlines.renewal_window(row, end)
    left = (last_day - sheet.today).days
    sheet.found(lease_end=end, last_arrival_day=last_day, first_day=opens, days_left=left)
    sheet.say("leaving_by" if args.leaving else "renew_by", rule, "count", boundary=last_day + DAY)
    if args.leaving is None:
        sheet.say("or_leaving")
    if left < 0:
        sheet.say("passed", "after_deadline")
    elif sheet.today < opens and not args.leaving:
        sheet.say("not_yet")
    else:
        sheet.say("days_left" if left else "today")
    if (last_day + DAY).day != end.day:
        sheet.say("short_month")
    if not args.leaving:
        sheet.event(opens, "opens")
    if last_day - _SEND_AHEAD > sheet.today:
        sheet.event(last_day - _SEND_AHEAD, "send")
    sheet.event(last_day, "last_day")
    sheet.event(end, "end")
    if left >= 0:
        messages = {"renewal_message": args.leaving is not True, "leaving_message": args.leaving is not False}
        sheet.say("arrival", "silence", *(name for name, applies in messages.items() if applies))
