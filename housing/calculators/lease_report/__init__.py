"""임대차 신고."""

from housing import deadlines
from housing.calculators.fields import Day, Facts, Place, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.rows import LeaseReport, ReportFine


class ReportArgs(Facts):
    deposit: Won | None = None
    monthly_rent: Won | None = None
    contract_date: Day | None = meaning("YYYY-MM-DD")
    region: Place | None = None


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
