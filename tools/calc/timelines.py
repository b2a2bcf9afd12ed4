"""Tools that answer with dates: renewal, leaving, moving in and the lease report."""

from housing import deadlines
from housing.deadlines import DAY
from housing.periods import add_months
from housing.rules.rows import LeaseReport, Opposability, Renewal, ReportFine
from tools.calc.fields import Day, Facts, Months, Place, Won, meaning
from tools.calc.sheet import Sheet, calculator

_USUAL_TERM_MONTHS = 24
_SEND_AHEAD = 7 * DAY


class RenewalArgs(Facts):
    lease_end: Day | None = meaning("만기일; dates are YYYY-MM-DD")
    move_in: Day | None = meaning("or the term's first day, with term_months")
    term_months: Months | None = None
    leaving: bool | None = meaning("the tenant means to leave at the end")


class NoticeArgs(Facts):
    notice_date: Day | None = meaning("the day the landlord receives notice, YYYY-MM-DD")


class OpposabilityArgs(Facts):
    move_in: Day | None = meaning("이사, YYYY-MM-DD")
    resident_report: Day | None = meaning("전입신고")
    fixed_date: Day | None = meaning("확정일자")
    mortgage_date: Day | None = None
    priority: bool | None = meaning("the question is about 우선변제권")


class ReportArgs(Facts):
    deposit: Won | None = None
    monthly_rent: Won | None = None
    contract_date: Day | None = meaning("YYYY-MM-DD")
    region: Place | None = None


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
        sheet.say("arrival", "silence", "leaving_message" if args.leaving else "renewal_message")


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


@calculator(ReportArgs)
def calc_lease_report(args: ReportArgs, sheet: Sheet) -> None:
    """Whether a lease needs 임대차 신고 (전월세신고), by when, and the fine for filing late."""
    row = sheet.rule(LeaseReport)
    sheet.say("duty")
    deposit, monthly_rent, region = args.deposit or 0, args.monthly_rent or 0, sheet.region()
    if not (deposit or monthly_rent or args.contract_date):
        sheet.ask("contract_date")
    if region and deadlines.report_exempt_area(region):
        sheet.found(required=False)
        sheet.say("exempt_area", "fixed_date_anyway")
        return
    if deposit or monthly_rent:
        required = deadlines.report_required(row, deposit, monthly_rent)
        if not required and args.deposit is None:
            sheet.ask("deposit")
        sheet.found(required=required)
        sheet.say("required" if required else "not_required")
        if not required:
            sheet.say("fixed_date_anyway")
            return
    sheet.say("how", "exceptions")
    if args.contract_date is None:
        sheet.say("give_date")
        return
    contract = sheet.day("contract_date")
    due = deadlines.report_due(row, contract)
    sheet.found(due=due)
    sheet.say("due", "count", "earnest_money")
    sheet.event(due, "last_day")
    if due >= sheet.today:
        return
    fines = sheet.rule(ReportFine)
    fines_from = sheet.rules.rows(ReportFine)[0].start
    if contract >= fines_from:
        # How rent enters the contract amount is not in the table, so a lease with rent gets the range.
        fine = None if monthly_rent else deadlines.report_fine(fines, deposit, due, sheet.today)
        sheet.found(fine=fine)
        sheet.say("fine" if fine else "fine_range")
    else:
        sheet.say("before_fines", fines_from=fines_from)
