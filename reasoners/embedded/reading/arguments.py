"""Turns a message into one calculator's arguments."""

import re
from collections.abc import Callable, Collection
from decimal import Decimal
from typing import cast

from core.evidence import Json
from reasoners.embedded.reading import household
from reasoners.embedded.reading.mention import Kind, Mention
from reasoners.embedded.reading.message import Message, settle
from reasoners.embedded.reading.vocabulary import has, words

_HIGHEST_UNLABELLED_RENT = 3_000_000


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


def lease_terms(message: Message, args: Json, known: Json, *, falling: bool = False) -> None:
    """The deposit and rent now, and as proposed. `falling`: of two deposits, the larger is today's."""
    loose = message.all("money", "", "home")
    rents = [m for m in loose if m.value < _HIGHEST_UNLABELLED_RENT]
    deposits = [m for m in loose if m not in rents]
    rents += [m for m in message.mentions if m.kind == "money" and m.weak and not m.roles and m.mode in ("up", "to", "now", "from")
              and m not in loose]
    for role, field, unlabelled in (("deposit", "deposit", deposits), ("rent", "monthly_rent", rents)):
        found = message.all("money", role)
        stated = any(m.mode in ("", "now", "from", "final") for m in found)
        found += [m for m in unlabelled if m.mode or not stated]
        now, proposed = _now_and_proposed(found, falling=falling and role == "deposit")
        base = known.get(field) if now is None else now
        for change in (m for m in found if m.mode in ("up", "part") and proposed is None):
            if falling and role == "deposit" and change.mode == "part":
                args["converted_deposit"] = change.value
            elif base is not None:
                proposed = max(0, base + (change.value if change.mode == "up" else -change.value))
        args[field], args[f"new_{field}"] = now, proposed


def _now_and_proposed(found: list[Mention], *, falling: bool) -> tuple[int | None, int | None]:
    def values(*modes: str) -> list[int]:
        return list(dict.fromkeys(m.value for m in found if m.mode in modes))

    now, plain, proposed = values("now", "from"), values("", "final"), values("to", "asked")
    if not now and len(plain) == 2 and not proposed:
        plain.sort(reverse=falling)
        now, plain = plain[:1], plain[1:]
    if now:
        proposed = proposed or [value for value in plain if value not in now]
    now = now or plain
    return (now[0] if len(now) == 1 else None), (proposed[-1] if proposed else None)


def _rent_cap(message: Message, args: Json, known: Json) -> None:
    lease_terms(message, args, known, falling=has(words("topics")["conversion"]["words"], message.text))
    if (part := args.get("converted_deposit")) and args["deposit"]:
        args["new_deposit"] = max(0, args["deposit"] - part)
    args["asked_pct"] = max((m.value for m in message.all("percent", "") if m.mode == "up"), default=None)


def _conversion(message: Message, args: Json, known: Json) -> None:
    lease_terms(message, args, known, falling=True)
    half_deposit = args["deposit"] and args["new_deposit"] and args["monthly_rent"] and args["new_monthly_rent"] is None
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
    if args["conversion_pct"] is None and (loose := message.one("percent", "")) and not message.flag("with_increase"):
        args["conversion_pct"] = loose


def _brokerage(message: Message, args: Json, known: Json) -> None:
    fees = message.all("money", "fee") + [m for m in message.all("money", "") if m.mode == "asked"]
    fees += [m for m in message.mentions if m.kind == "money" and m.weak and not m.roles and m.mode == "asked"]
    args["asked_fee"] = fees[0].value if fees and fees[0].value < 10 * _HIGHEST_UNLABELLED_RENT else None
    loose = [m for m in message.all("money", "home") or message.all("money", "") if m not in fees or not args["asked_fee"]]
    deal = args["deal"]
    if args["monthly_rent"]:
        deal = "monthly"
    elif args["deposit"] and not (deal == "sale" and message.flag("buying_now")):
        # A lease amount with a market price beside it is still a lease.
        deal = "monthly" if deal == "monthly" and args["monthly_rent"] is None else "jeonse"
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
    term = [m for m in message.all("months", "") if m.value in (12, 24, 36, 48) and not has(r"^\s*(더|연장)", message.text[m.end :])]
    derives = args["move_in"] and len(args["move_in"]) == len("YYYY-MM-DD") and term and not args["lease_end"]
    args["term_months"] = term[0].value if derives else None
    args["move_in"] = args["move_in"] if derives else None


def _opposability(message: Message, args: Json, known: Json) -> None:
    if message.flag("all_on_one_day") and bool(args["move_in"]) != bool(args["resident_report"]):
        args["move_in"] = args["resident_report"] = args["move_in"] or args["resident_report"]


def _guarantee(message: Message, args: Json, known: Json) -> None:
    claims = message.all("money", "senior")
    if not claims and not has("전세\\s*(자금\\s*)?대출|버팀목|(제|내)\\s*대출", message.text):
        claims = message.all("money", "loan")
    # 채권최고액 is what counts, and the loan behind it is the same debt.
    registered = [m for m in claims if has("채권\\s*최고액|채최", message.text[max(0, m.start - 10) : m.start])]
    if registered and not has("[12]\\s*순위|두\\s*[개건]|2\\s*[개건]", message.text):
        claims = registered
    args["senior_claims"] = sum(m.value for m in claims) if claims else 0 if message.flag("no_mortgage") else None
    if args["deposit"] is None and not message.all("money", "deposit") and args["official_price"]:
        args["deposit"] = settle([m for m in message.all("money", "") if m.mode == "asked"])


def _small_deposit(message: Message, args: Json, known: Json) -> None:
    if mortgages := [m.value for m in message.all("date", "mortgage_date") if m.role == "mortgage_date"]:
        args["mortgage_date"], args["no_mortgage"] = min(mortgages), None


def _acquisition_tax(message: Message, args: Json, known: Json) -> None:
    args["homes_after"] = household.homes_after(message.text)
    agreed = [m for m in message.all("money", "price", "home", "") if m.mode == "final"]
    args["price"] = settle(agreed) or args["price"]
    if args["over_85m2"] is not None:
        args["area_m2"] = None
    if args["temporary"] and args["homes_after"] is None and has("전세|월세", message.text):
        args["temporary"] = None


def _loan_payment(message: Message, args: Json, known: Json) -> None:
    if args["principal"] is None and not message.all("money", "loan", "") and not known:
        args["principal"] = message.one("money", "credit") or (message.one("money", "deposit") if args["method"] == "interest_only" else None)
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
    if args["married"] is None and args["dependants"] == 0 and has("혼자", message.text) and (args["age"] or args["birth_date"]):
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
    "guarantee": _guarantee,
    "small_deposit": _small_deposit,
    "acquisition_tax": _acquisition_tax,
    "loan_payment": _loan_payment,
    "loan_limit": _loan_limit,
    "subscription": _subscription,
    "severance": _severance,
}
