"""Turns a message into one calculator's arguments."""

import re
from collections.abc import Callable, Collection
from decimal import Decimal
from typing import cast

from core.evidence import Json
from reasoners.embedded.reading import household
from reasoners.embedded.reading.mention import Kind
from reasoners.embedded.reading.message import Message, settle
from reasoners.embedded.reading.terms import lease_terms
from reasoners.embedded.reading.vocabulary import cue, has, words

_HIGHEST_UNLABELLED_FEE = 30_000_000
_LOWEST_UNLABELLED_DEPOSIT = 1_000_000
_LOWEST_JEONSE = 30_000_000


def reading_of(topic: str, field: str) -> tuple[Kind, list[str]] | None:
    """The kind of quantity that fills an argument, and the roles that it may have."""
    if spec := words("topics")[topic]["reads"].get(field):
        kind, *roles = spec.split()
        return cast(Kind, kind), [role.strip("?") for role in roles]
    return None


def read(topic: str, message: Message, fields: Collection[str], known: Json) -> Json:
    """What this message says. `known` holds the arguments of the calculation that it continues."""
    args: Json = {field: message.flag(field) for field in fields}
    for field in fields:
        if reading := reading_of(topic, field):
            args[field] = message.one(reading[0], *reading[1])
    if "region" in fields:
        args["region"] = message.region()
    if refine := _REFINEMENTS.get(topic):
        refine(message, args, known)
    return {
        field: float(value) if isinstance(value, Decimal) else value
        for field, value in args.items()
        if value is not None and field in fields
    }


def _rent_cap(message: Message, args: Json, known: Json) -> None:
    lease_terms(message, args, known, falling=has(words("topics")["conversion"]["words"], message.text))
    if (part := args.get("converted_deposit")) and args["deposit"]:
        args["new_deposit"] = max(0, args["deposit"] - part)
    args["asked_pct"] = max((m.value for m in message.all("percent", "") if m.mode == "up"), default=None)


def _conversion(message: Message, args: Json, known: Json) -> None:
    lease_terms(message, args, known, falling=True)
    half_deposit = (
        args["deposit"] and args["new_deposit"] and args["monthly_rent"] and args["new_monthly_rent"] is None
    )
    rents = message.all("money", "rent")
    deposits = message.all("money", "deposit")
    if half_deposit and rents and deposits and rents[0].start > deposits[-1].start and rents[0].mode != "now":
        args["monthly_rent"], args["new_monthly_rent"] = None, args["monthly_rent"]
    if message.flag("to_jeonse") and args["new_monthly_rent"] is None:
        args["new_monthly_rent"] = 0
    elif args["new_deposit"] is None and not args.get("converted_deposit"):
        deposit = args["deposit"] or known.get("deposit")
        if message.flag("half") and deposit:
            args["converted_deposit"] = deposit // 2
        elif message.flag("whole"):
            args["new_deposit"] = 0
    amounts = any(
        args.get(field) for field in ("deposit", "monthly_rent", "new_deposit", "converted_deposit")
    )
    args["rate_only"] = (not (amounts or known) and has("전환\\s*[율률]", message.text)) or None
    if (
        args["conversion_pct"] is None
        and (loose := message.one("percent", ""))
        and not message.flag("with_increase")
    ):
        args["conversion_pct"] = loose


def _brokerage(message: Message, args: Json, known: Json) -> None:
    fees = message.all("money", "fee") + [m for m in message.all("money", "") if m.mode == "asked"]
    fees += [
        m for m in message.mentions if m.kind == "money" and m.weak and not m.roles and m.mode == "asked"
    ]
    args["asked_fee"] = fees[0].value if fees and fees[0].value < _HIGHEST_UNLABELLED_FEE else None
    loose = [
        m
        for m in message.all("money", "home") or message.all("money", "")
        if (m not in fees or not args["asked_fee"]) and m.value >= _LOWEST_UNLABELLED_DEPOSIT
    ]
    deal = args["deal"]
    if deal == "sale" and any(m.mode == "final" for m in [*loose, *message.all("money", "price")]):
        args["deposit"] = None  # The sitting tenant's deposit, beside the price that was agreed.
    bought = deal == "sale" and args["deposit"] is None and (args["price"] or loose)
    if args["monthly_rent"] and not bought:
        deal = "monthly"
    elif args["deposit"] and not (deal == "sale" and message.flag("buying_now")):
        # A lease amount with a market price beside it is still a lease.
        rent_unsaid = args["monthly_rent"] is None and (
            deal == "monthly" or (deal is None and args["deposit"] < _LOWEST_JEONSE)
        )
        if deal or not known:
            deal = "monthly" if rent_unsaid else "jeonse"
    elif args["price"] and deal is None and not known.get("deal"):
        deal = None if has("거래|가격", message.text) else "sale"
        args["deposit"] = None if deal else args["price"]
    args["deal"] = deal
    deal = deal or known.get("deal")
    for field in ["price"] if deal == "sale" else ["deposit"] if deal else ["price", "deposit"]:
        rivals = message.all("money", field) + [m for m in loose if m.mode in ("final", "to")]
        if rivals or loose:
            args[field] = settle(rivals or loose) if rivals or args[field] is None else args[field]
    for field in ("deposit", "monthly_rent") if deal == "sale" else ("price",) if deal else ():
        args[field] = None


def _renewal(message: Message, args: Json, known: Json) -> None:
    if not message.all("date", "lease_end"):
        loose = [message.complete(m, None, "lease_end") for m in message.all("date", "") if not m.weak]
        ahead = [day for day in loose if day and day >= message.today.isoformat()]
        args["lease_end"] = (
            ahead[0]
            if len(loose) == len(ahead) == 1
            and has(
                r"만기|만료|종료|끝|까지\s*(계약|전세)|^\D{0,4}\d|일(이?요|이에요|입니다)?$", message.text
            )
            else None
        )
    term = [
        m
        for m in message.all("months", "")
        if m.value in (12, 24, 36, 48) and not has(r"^\s*(더|연장)", message.text[m.end :])
    ]
    derives = args["move_in"] and len(args["move_in"]) == len("YYYY-MM-DD") and term and not args["lease_end"]
    args["term_months"] = term[0].value if derives else None
    args["move_in"] = args["move_in"] if derives else None


def _opposability(message: Message, args: Json, known: Json) -> None:
    reports = message.all("date", "resident_report")
    if reports and not (args["move_in"] or known) and message.written[reports[0]].weekday is not None:
        args["resident_report"] = None  # 금요일에 전입하면: any Friday, a question about the rule.
    moves = message.all("date", "move_in")
    if len(moves) > 1 and (report := args["resident_report"]) and all(m.value <= report for m in moves):
        # Whichever day was the handover, the later 전입 decides.
        for move in moves:
            move.used = True
        args["move_in"] = args["move_in"] or max(m.value for m in moves)
    if message.flag("all_on_one_day") and bool(args["move_in"]) != bool(args["resident_report"]):
        args["move_in"] = args["resident_report"] = args["move_in"] or args["resident_report"]


def _lease_report(message: Message, args: Json, known: Json) -> None:
    days = [m.value for m in message.mentions if m.kind == "date"]
    if args["contract_date"] is None and len(days) == 1 and has("계약(을|서)?\\s*(했|썼|함)", message.text):
        args["contract_date"] = days[0]


def _guarantee(message: Message, args: Json, known: Json) -> None:
    claims = message.all("money", "senior")
    if len(claims) > 1:
        claims = [m for m in claims if m.mode != "from"]
    if not claims and not cue("own_loan").search(message.text) and not message.flag("no_mortgage"):
        claims = message.all("money", "loan")
    # 채권최고액 is what counts, and the loan behind it is the same debt.
    registered = [
        m for m in claims if has("채권\\s*최고액|채최", message.text[max(0, m.start - 10) : m.start])
    ]
    if registered and not has("[12]\\s*순위|두\\s*[개건]|2\\s*[개건]", message.text):
        claims = registered
    for claim in claims:
        claim.used = True
    args["senior_claims"] = sum(m.value for m in claims) if claims else None
    if message.flag("no_mortgage") and (not claims or has("말소", message.text)):
        args["senior_claims"] = 0
    if args["deposit"] is None and not message.all("money", "deposit") and args["official_price"]:
        args["deposit"] = settle([m for m in message.all("money", "") if m.mode == "asked"])


def _small_deposit(message: Message, args: Json, known: Json) -> None:
    # In `4500 근저당 2016년 9월` the label belongs to the date.
    bare = [
        m for m in message.all("money", "senior") if has(r"^_근저당\S{0,2}_\d+[년.]", message.text[m.end :])
    ]
    if bare and args["deposit"] is None and not known and not message.all("money", "deposit"):
        args["deposit"] = bare[0].value
    if mortgages := [m.value for m in message.all("date", "mortgage_date") if m.role == "mortgage_date"]:
        args["mortgage_date"], args["no_mortgage"] = min(mortgages), None
    elif has("근저당.{0,4}(두|세|2|3)_[개건]", message.text):
        for day in (days := message.all("date", "")):
            day.used = True
        args["mortgage_date"] = min((day.value for day in days), default=None)
    elif not known and not has("근저당|저당|담보|대출|융자", message.text):
        args["mortgage_date"] = None


def _acquisition_tax(message: Message, args: Json, known: Json) -> None:
    args["homes_after"] = household.homes_after(message.text)
    if args["temporary"] is False and not (args["homes_after"] or known.get("homes_after", 1) > 1):
        args["homes_after"] = 2
    agreed = [m for m in message.all("money", "price", "home", "") if m.mode == "final"]
    new = [m for m in message.all("money", "price", "home") if m.mode != "now"]
    args["price"] = settle(agreed) or args["price"] or settle(new)
    if args["over_85m2"] is not None:
        args["area_m2"] = None
    if args["temporary"] and args["homes_after"] is None and has("전세|월세", message.text):
        args["temporary"] = None


def _loan_payment(message: Message, args: Json, known: Json) -> None:
    if args["principal"] is None and not message.all("money", "loan", "") and not known:
        args["principal"] = message.one("money", "credit") or (
            message.one("money", "deposit") if args["method"] == "interest_only" else None
        )
    if args["months"] is None and has("고정|혼합|주기", message.text):
        for period in (periods := message.all("months", "")):
            period.used = True
        args["months"] = max((period.value for period in periods), default=None)
    if args["method"] is None and args["months"] is None and not known and has("이자", message.text):
        args["method"] = "interest_only"
    if args["method"] == "interest_only" and has("이자만", message.text) and args["grace_months"]:
        args["method"] = None


def _loan_limit(message: Message, args: Json, known: Json) -> None:
    if args["region"]:
        args["zone"] = None
    if args["annual_income"] is None and (wage := message.one("money", "wage")):
        args["annual_income"] = wage * 12
    if args["price"] is None and not message.all("money", "price", "home"):
        args["price"] = message.one("money", "")
    if message.flag("first_home") is False and args["borrower"] == "first_home":
        args["borrower"] = "no_home"


def _subscription(message: Message, args: Json, known: Json) -> None:
    args["age"] = None if args["birth_date"] else household.age(message.text)
    args["dependants"] = household.dependants(message.text)
    if args["homeless_months"] is not None or args["sold_date"]:
        args["owns_home"] = None
    if (
        args["married"] is None
        and args["dependants"] == 0
        and has("혼자", message.text)
        and (args["age"] or args["birth_date"])
    ):
        args["married"] = False


def _severance(message: Message, args: Json, known: Json) -> None:
    for wage in message.all("money", "wage", ""):
        before = message.text[max(0, wage.start - 16) : wage.start]
        if has(r"3\s*개월(?!.*(평균|월\s*급|매달|월\s*$))", before) and not args["wages_3_months"]:
            args["wages_3_months"], args["monthly_wage"] = wage.value, None
    periods = [m.value for m in message.all("months", "", "other") if m.value != 3]
    args["service_months"] = periods[0] if len(periods) == 1 and not args["start"] else None
    if hours := re.search(r"주\s*(?:당|에)?\s*(\d\d?)\s*시간", message.text):
        args["weekly_hours"] = int(hours[1])


_REFINEMENTS: dict[str, Callable[[Message, Json, Json], None]] = {
    "rent_cap": _rent_cap,
    "conversion": _conversion,
    "brokerage": _brokerage,
    "renewal": _renewal,
    "opposability": _opposability,
    "lease_report": _lease_report,
    "guarantee": _guarantee,
    "small_deposit": _small_deposit,
    "acquisition_tax": _acquisition_tax,
    "loan_payment": _loan_payment,
    "loan_limit": _loan_limit,
    "subscription": _subscription,
    "severance": _severance,
}
