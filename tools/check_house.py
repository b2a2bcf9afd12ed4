"""The house check as a tool."""

import re
from datetime import date
from typing import Annotated

from pydantic import Field

from core import attachments
from core.evidence import Calculation, Carry, Evidence, Json, ToolResult
from core.reasoning import Args, Turn
from housing import rules
from housing.files.attach import attach
from housing.files.reading import MAX_TEXT_CHARS, NOT_RECOGNISED, Facts, read_pasted
from housing.lease.clauses import judge
from housing.lease.reader import MAX_CLAUSES
from housing.register.corrections import MAX_WON, Correction, corrected
from housing.report import auction
from housing.report.build import build_report
from housing.report.facts import read_from
from housing.report.houses import Paper, houses
from housing.report.markdown import Topic, to_markdown
from housing.report.model import House, Report
from housing.report.stated import least_favourable
from housing.report.texts import say
from ingest import laws
from ingest.laws.citations import find_citations
from services.prices import market
from tools.base import tool

Won = Annotated[int, Field(ge=10_000, le=MAX_WON)]
PASTED = "붙여 넣은 글.txt"
_NO_PAPERS = "등기부(등기사항전부증명서)나 임대차계약서를 올리거나 내용을 붙여 넣어 주세요."
_SHARED_FACTS = ("deposit", "price", "official_price")
_HELD_AGAINST_PAPERS = ("deposit", "monthly_rent", "senior_claims", "other_deposits")


class HouseArgs(Args):
    topic: Topic = Field(
        "all", description="`all` for the full report, or the part that a follow-up asks about"
    )
    lead: Topic = Field("all", description="With topic `all`: the part that the summary should answer first")
    attachment_ids: list[str] = Field(
        [], max_length=10, description="Leave out to use this conversation's files"
    )
    text: str | None = Field(
        None,
        max_length=MAX_TEXT_CHARS,
        description="A whole register or lease as text. Leave out if it is in the user's message",
    )
    clauses: list[Annotated[str, Field(min_length=2, max_length=2000)]] = Field(
        [], max_length=MAX_CLAUSES, description="특약 to judge, word for word, when no lease is attached"
    )
    deposit: Won | None = Field(None, description="The user's deposit in won, if stated")
    price: Won | None = Field(None, description="The house's market price in won, if the user stated it")
    official_price: Won | None = Field(None, description="공시가격 in won")
    auction_price: Won | None = Field(None, description="One auction price to work out, in won")
    other_deposits: int | None = Field(
        None, ge=0, le=MAX_WON, description="Earlier tenants' deposits together, in won"
    )
    moved_in: date | None = Field(
        None, description="The day by which the user had moved in, with 전입신고 and 확정일자"
    )
    landlord: str | None = Field(
        None, max_length=60, description="The landlord's name, if no lease is attached"
    )
    confirmed: bool = Field(
        False, description="True only when the user says that what was read matches the paper"
    )
    corrections: list[Correction] = Field(
        [], max_length=20, description="The user's corrections of what was read"
    )


@tool(HouseArgs, seconds=40)
def check_house(args: HouseArgs, turn: Turn) -> ToolResult:
    """Check an attached or pasted register (등기부) or lease, or single 특약: owners, live rights,
    의심 포인트, void clauses, what an auction would return, the HUG tests and changes between two copies.
    Also answers follow-up questions on those papers. Never call a house safe."""
    kept: Json = dict(turn.case.get("house") or {})
    if args.clauses:
        house = House(turn.today, clauses=[judge(clause) for clause in args.clauses])
        return _result(house, build_report(house), HouseArgs.model_validate({}), turn, Carry())

    papers = _papers(args, turn, kept)
    found = houses(papers, turn.today)
    if not found:
        return _nothing_to_check(papers)
    house = found[-1]
    carry = _apply(house, args, turn, kept)
    prices = market.look_up(house, turn.settings)
    report = build_report(house, rules.load(turn.settings.home))
    result = _result(house, report, args, turn, carry)
    result.evidence += prices
    if any(name in turn.new_attachments for name in args.attachment_ids or turn.attachments):
        skipped = [
            paper.name for paper in papers[-len(turn.new_attachments) :] if paper.name not in house.files
        ]
        if skipped:
            result.notices.append(say("other_files", count=len(skipped)))
    return result


def _papers(args: HouseArgs, turn: Turn, kept: Json) -> list[Paper]:
    """Oldest first. Pasted text becomes an attachment, which follow-ups can use and forgetting erases."""
    text = args.text or turn.question
    ids = args.attachment_ids or [*kept.get("files", []), *turn.attachments]
    if read_pasted(text).kind != "unknown":
        pasted = attach(turn.settings, turn.store, turn.user_id, PASTED, text.encode()).id
        ids = [*(name for name in ids if name != pasted), pasted]
    elif args.text and not ids:
        return [Paper(PASTED, Facts())]
    ids = [
        *(name for name in dict.fromkeys(ids) if name not in turn.new_attachments),
        *(n for n in turn.new_attachments if n in ids),
    ]
    load = attachments.load if args.attachment_ids else attachments.find
    files = [file for name in ids if (file := load(turn.store, turn.user_id, name))]
    readable = [file.id for file in files if file.facts]
    if readable != kept.get("files"):
        new_register = any(
            f.facts and f.facts["kind"] == "register" and f.id not in kept.get("files", []) for f in files
        )
        kept.update({"corrections": [], "confirmed": False} if new_register else {}, files=readable)
    return [Paper(file.name, Facts.model_validate(file.facts or {})) for file in files]


def _nothing_to_check(papers: list[Paper]) -> ToolResult:
    if not papers:
        return ToolResult(summary="점검할 서류가 없습니다.", missing=_NO_PAPERS)
    return ToolResult(summary="등기부나 계약서로 읽지 못했습니다.", missing=NOT_RECOGNISED)


def _apply(house: House, args: HouseArgs, turn: Turn, kept: Json) -> Carry:
    """Give the house what the user has said, now or earlier, and give the case what the papers say."""
    register = house.register
    known = {
        key: one.value for key, one in turn.known.items() if one.source in ("said", "edited", "supposed")
    }
    known = {key: value for key, value in known.items() if key in turn.case}
    # By its numbers, which OCR keeps better than its spelling.
    identity = re.sub(r"\D+", " ", register.address or "").strip() if register and register.whole else None
    another = bool(identity and kept.get("address") not in (None, identity))
    if another:
        # Another house: the last one's price and deposit say nothing about it.
        known = {}
        for key in ("other_deposits", "moved_in", "landlord"):
            kept.pop(key, None)
    said = args.model_dump(mode="json", exclude_none=True)
    for key in _SHARED_FACTS:
        setattr(house, key, said.get(key) or known.get(key) or getattr(house, key))
    kept.update({key: said[key] for key in ("other_deposits", "moved_in", "landlord") if key in said})
    house.other_deposits, house.auction_price = (
        kept.get("other_deposits", known.get("other_deposits")),
        args.auction_price,
    )
    house.moved_in = date.fromisoformat(kept["moved_in"]) if kept.get("moved_in") else None
    house.landlord = args.landlord or house.landlord or kept.get("landlord")

    house.said = {
        key: won for key in _HELD_AGAINST_PAPERS if (won := said.get(key, known.get(key))) is not None
    }
    if register:
        kept["corrections"] = [*kept.get("corrections", []), *said["corrections"]][-40:]
        kept["confirmed"] = args.confirmed or kept.get("confirmed", False)
        kept["address"] = identity or kept.get("address")
        corrections = [Correction.model_validate(item) for item in kept["corrections"]]
        house.register = corrected(register, corrections, confirmed=kept["confirmed"])
    kept |= {"has_register": bool(register), "unsure": bool(register and register.read != "complete")}
    kept["has_lease"] = bool(house.lease)
    # What the user said stays the newest value, so that a difference is pointed out each time.
    read = {key: value for key, value in read_from(house).items() if key not in house.said}
    return Carry(case={"house": kept}, read=read, another_home=another)


def _result(house: House, report: Report, args: HouseArgs, turn: Turn, carry: Carry) -> ToolResult:
    worked_on = least_favourable(house)
    topic, text = args.topic, to_markdown(report, house, args.topic, lead=args.lead)
    # An article that only the user's own clause names is not one that the report relies on.
    own_words = text
    for clause in report.clauses:
        own_words = own_words.replace(clause.text, "")
    named = dict.fromkeys((c.law, c.article) for c in find_citations(own_words) if c.law)
    cites = [found for law, article in named if (found := laws.cite(turn.settings, law, article))]
    evidence = Evidence(
        kind="fact", title=report.title, text=text, cites=cites, effective=turn.today.isoformat()
    )
    with_payout = topic in ("all", "auction", "points", "small_tenant", "rank")
    return ToolResult(
        summary=f"의심 포인트 {len(report.points)}개"
        if house.register or house.lease or house.records
        else f"특약 {len(report.clauses)}개 검토",
        evidence=[evidence],
        report=report.model_dump(mode="json", exclude={"chart"}) if topic == "all" and house.files else None,
        chart=report.chart if with_payout else None,
        calculations=_calculations(worked_on, report, cites) if with_payout else [],
        data={"partial": bool(house.register and not house.register.whole), "needs": _needs(worked_on)},
        carry=carry,
    )


def _needs(house: House) -> str | None:
    """The amount that a reply of just a figure would be."""
    if not house.deposit or not house.price:
        return "price" if house.deposit else "deposit"
    shared = house.register and auction.is_shared_house(house.register)
    return "other_deposits" if shared and house.other_deposits is None else None


def _calculations(house: House, report: Report, cites: list[Evidence]) -> list[Calculation]:
    found = report.auction
    if not (found and found.deposit and house.register):
        return []
    inputs = {
        "deposit": found.deposit,
        "price": house.price,
        "senior_claims": auction.burden(house, house.register),
    }
    calculation = Calculation(
        name="auction_payout",
        title="경매 배당 예상",
        inputs=inputs,
        results=found.model_dump(include={"break_even", "rows"}),
        working=[*found.assumptions, *found.notes, found.summary],
        basis=[
            f"{c.law} {c.article}"
            for c in cites
            if any(f"{c.law} {c.article}" in note for note in found.notes)
        ],
        as_of=house.today.isoformat(),
    )
    return [calculation]
