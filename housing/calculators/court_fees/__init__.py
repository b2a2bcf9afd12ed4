"""인지대와 송달료."""

from typing import Annotated

from pydantic import Field

from housing import court_fees
from housing.calculators.fields import Facts, Won, meaning
from housing.calculators.sheet import Sheet, calculator
from housing.rules.recovery import CourtStamp, LeaseRegistration, Route, ServiceFee


class CourtArgs(Facts):
    court_route: Route | None = meaning("leave out to compare")
    deposit: Won | None = meaning("the sum claimed")
    recovered: Won | None = None
    monthly_rent: Won | None = None
    parties: Annotated[int, Field(ge=2, le=50)] | None = None


@calculator(CourtArgs)
def calc_court_fees(args: CourtArgs, sheet: Sheet) -> None:
    """인지대 and 송달료 for 지급명령, a suit, 조정 or 임차권등기, on paper and electronically."""
    stamps = sheet.rule(CourtStamp)
    sheet.rule(ServiceFee)
    claim, parties = 0, args.parties or 2
    if args.court_route != "lease_registration":
        sheet.say("by_claim")
        claim = sheet.need("deposit", args.deposit) - (args.recovered or 0)
        if claim <= 0:
            sheet.refuse("nothing_owed")
        sheet.found(claim=claim)
    routes: list[Route] = (
        [args.court_route] if args.court_route else ["payment_order", "suit", "lease_registration"]
    )
    for route in routes:
        paper, online = (
            court_fees.fees(
                route,
                claim,
                sheet.today,
                electronic=electronic,
                parties=parties,
                monthly_rent=args.monthly_rent or 0,
                rules=sheet.rules,
            )
            for electronic in (False, True)
        )
        figures = {"stamp": paper.stamp, "service_fee": paper.service, "total": paper.total}
        figures |= {"electronic_stamp": online.stamp, "electronic_total": online.total}
        sheet.found(**{key if args.court_route else f"{route}_{key}": won for key, won in figures.items()})
        sheet.say(paper=paper, online=online, way=sheet.word(route))
        if route == "lease_registration":
            sheet.rule(LeaseRegistration)
            sheet.say("registration", "registration_rule", "post", "registration_parts", "landlord_pays")
        else:
            sheet.say("fees", "post")
        if route == "payment_order":
            sheet.say("objection")
        if route == "suit":
            sheet.say("online_post", *(["small_claim"] if claim <= stamps.small_claim_limit else []))
    sheet.say("court_only", *([] if args.parties else ["two_parties"]))
