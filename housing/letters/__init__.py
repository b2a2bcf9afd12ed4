"""Drafts a tenant's letter to the landlord. What is not known stays a visible blank."""

import re
from typing import Annotated, Literal

from pydantic import Field

from core.case import Open
from core.evidence import Carry, Download, Evidence, Json, ToolResult
from core.reasoning import Turn
from core.wordlists import beside
from housing import deadlines, rent, rules
from housing.calculators.fields import Day, Facts, Place, Won, meaning
from housing.calculators.phrasing import fill
from housing.case import in_hand
from housing.case.facts import declared
from housing.rules.rows import Renewal, RentCap
from ingest import laws
from korean.dates import Span

Kind = Literal["renewal_request", "notice_to_leave", "increase_refusal", "repair_request", "deposit_demand"]
Name = Annotated[str, Field(max_length=40)]
_FIELD = re.compile(r"\{(\w+)(?::\w+)?\}")


class LetterArgs(Facts):
    kind: Kind | None = None
    tenant_name: Name | None = None
    landlord_name: Name | None = None
    landlord_address: Place | None = None
    address: Place | None = None
    deposit: Won | None = None
    monthly_rent: Won | None = None
    new_deposit: Won | None = meaning("demanded by the landlord")
    new_monthly_rent: Won | None = None
    lease_end: Day | None = meaning("YYYY-MM-DD")
    renewed: bool | None = meaning("leaving after 묵시적 갱신 or 갱신요구, not at the term's end")
    defect: Place | None = meaning("what needs repair, in Korean")


def draft(args: LetterArgs, turn: Turn) -> ToolResult:
    words = beside(__file__, "wording")
    given = args.model_dump(exclude_none=True)
    supposed = in_hand.not_kept(turn, {key: value for key, value in given.items() if key != "renewed"})
    waiting = Open(topic=f"letters.{args.kind or 'any'}", home=in_hand.home(turn), supposed=supposed)
    carry = Carry(pending=waiting.model_dump())
    if args.kind is None:
        return ToolResult(summary=words["which"], missing=words["which"], carry=carry)

    known = {key: turn.case[key] for key in LetterArgs.model_fields.keys() - {"renewed"} if key in turn.case}
    if args.deposit and args.deposit != known.get("deposit", args.deposit):
        known = {}
    facts = _with_derived({key: _as_text(value) for key, value in (known | given).items() if value}, turn)
    form = words["notice_after_renewal" if args.kind == "notice_to_leave" and args.renewed else args.kind]
    blanks: list[str] = []
    paragraphs = [f"{number}. {text}" for number, text in enumerate(_lines(form["body"], facts, blanks), 1)]
    head, foot = (_lines(words[part], facts, blanks) for part in ("head", "foot"))
    letter = [form["title"], "", *head, "", *paragraphs, "", *foot]
    lines = {
        "summary": [words["drafted"].format(title=form["title"]), *_lines(form["summary"], facts, [])],
        "letter": letter,
        "caution": _lines([*form["caution"], words["not_sent"]], facts, []),
        "next": _lines(form["next"], facts, []),
    }
    if blanks:
        lines["summary"].append(words["fill_in"].format(blanks=", ".join(dict.fromkeys(blanks))))
    evidence = Evidence(
        kind="calculation",
        title=form["title"],
        text="\n".join(line for section in lines.values() for line in section),
        effective=turn.today.isoformat(),
        cites=[found for law, article in form["cites"] if (found := laws.cite(turn.settings, law, article))],
    )
    download = Download(name=f"{form['title']}.docx", format="docx", text="\n".join(letter))
    return ToolResult(
        summary=lines["summary"][0],
        evidence=[evidence],
        downloads=[download],
        data={"lines": lines},
        understood=[key for key in known | given if key in declared()],
        carry=carry,
    )


def _as_text(value: object) -> object:
    """A name or an address is one line of text, never markup or a blank of its own."""
    return " ".join(re.sub(r"[\[\]<>*_`#|\\]", " ", value).split()) if isinstance(value, str) else value


def _with_derived(facts: Json, turn: Turn) -> Json:
    book = rules.load(turn.settings.home)
    cap, renewal = book.on(RentCap, turn.today), book.on(Renewal, turn.today)
    derived: Json = {
        "today": turn.today,
        "cap": cap.percent,
        "notice_months": renewal.notice_months,
        "ends_if_today": deadlines.end_after_notice(renewal, turn.today),
    }
    for field in ("deposit", "monthly_rent"):
        if field in facts:
            derived[f"max_{field}"] = rent.capped(cap, facts[field])
    demanded = [field for field in ("deposit", "monthly_rent") if field in facts and f"new_{field}" in facts]
    if demanded and all(facts[f"new_{field}"] <= derived[f"max_{field}"] for field in demanded):
        derived["within_cap"] = True
    if end := "lease_end" in facts and Span.parse(facts["lease_end"]).exact:
        opens, last_day = deadlines.renewal_window(renewal, end)
        derived |= {"opens": opens, "last_day": last_day, "ended" if end <= turn.today else "running": True}
        derived["late" if turn.today > last_day else "early" if turn.today < opens else "in_time"] = True
    else:
        facts = {key: value for key, value in facts.items() if key != "lease_end"}
    return facts | derived


def _lines(templates: list[str | Json], facts: Json, blanks: list[str]) -> list[str]:
    """A template with `when` needs that fact, and one with `unless` its absence."""

    def value(match: re.Match[str]) -> str:
        if match[1] in facts:
            return fill(match[0], facts)
        blanks.append(beside(__file__, "wording")["blanks"][match[1]])
        return f"[{blanks[-1]}]"

    entries = [{"text": entry} if isinstance(entry, str) else entry for entry in templates]
    return [
        _FIELD.sub(value, entry["text"])
        for entry in entries
        if entry.get("when", "today") in facts and entry.get("unless") not in facts
    ]
