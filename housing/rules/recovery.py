"""The tables for getting money back: interest, court fees and what a lease's end costs."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from housing.rules.rows import Band, Percent, Row, Won, complete

Route = Literal["payment_order", "suit", "lease_registration", "mediation"]


class LateInterest(Row):
    table, title = "late_interest", "법정이율"
    civil_percent: Percent
    commercial_percent: Percent
    after_service_percent: Percent


class StampBand(Band):
    percent: Percent
    plus: Won


class CourtStamp(Row):
    table, title = "court_stamp", "인지대"
    bands: Annotated[list[StampBand], AfterValidator(complete)]
    least: Won
    summary_percent: Percent
    """The share of a suit's fee that 지급명령 and 조정 pay."""
    electronic_percent: Percent
    small_claim_limit: Won


class ServiceFee(Row):
    table, title = "service_fee", "송달료"
    unit: Won
    rounds: dict[Route | Literal["small_claim"], int] = Field(min_length=5)


class LeaseRegistration(Row):
    table, title = "lease_registration", "임차권등기 비용"
    stamp: Won
    licence_percent: Percent
    least_licence_tax: Won
    education_percent: Percent
    registry_fee: Won


class Arrears(Row):
    table, title = "arrears", "차임 연체"
    rents: int = Field(gt=0)


class RefusalDamages(Row):
    table, title = "refusal_damages", "실거주 갱신거절 손해배상"
    rent_months: int
    gain_months: int
