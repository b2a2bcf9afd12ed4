"""Checks a register, a lease or a quoted 특약, and answers follow-ups from the same papers."""

import re
from collections.abc import Sequence

from core import attachments
from core.case import Open
from core.evidence import Carry, Json
from core.reasoning import Draft, Observation, Plan, Status, ToolCall, Turn
from core.wordlists import beside
from housing.case import in_hand
from reasoners.embedded import house_facts

_LONG_FOLLOW_UP = 120


def _says(rule: str, turn: Turn) -> bool:
    return bool(re.search(beside(__file__)[rule], "".join(turn.question.split())))


def _topic(turn: Turn) -> str | None:
    squeezed = "".join(turn.question.split())
    return next(
        (name for name, rule in beside(__file__)["topics"].items() if re.search(rule, squeezed)), None
    )


def _check(turn: Turn, args: Json, *, follows: bool = False) -> Plan:
    call = ToolCall(tool="check_house", args=args)
    return Plan(
        refine_question=turn.question[:200], intention="등기부·계약서 점검", tool_plan=[call], follows=follows
    )


def _ask(turn: Turn, reply: str, *, follows: bool = False) -> Plan:
    return Plan(
        refine_question=turn.question, intention="등기부·계약서 점검", follows=follows, notes={"reply": reply}
    )


def sees(turn: Turn) -> float:
    if _on_papers(turn) is None:
        return 0
    return 1 if turn.new_attachments or len(turn.question) > 150 or _asks_if_covered(turn) else 0.97


def _asks_if_covered(turn: Turn) -> bool:
    """Right after a check, the papers and the deposit answer in figures what a guide says in general."""
    just_checked = turn.open is not None and turn.open.topic == "house_check"
    return just_checked and "deposit" in turn.case and _topic(turn) in ("small_tenant", "guarantee")


def plan(turn: Turn) -> Plan:
    if found := _on_papers(turn):
        return found
    return (
        _check(turn, {"topic": "points"}, follows=True) if _has_papers(turn) else _ask(turn, "ask_register")
    )


def _on_papers(turn: Turn) -> Plan | None:
    if turn.new_attachments:
        return _for_files(turn)
    if len(turn.question) > 150 and _says("pasted", turn):
        from housing.files.reading import read_pasted

        if read_pasted(turn.question).kind != "unknown":
            return _check(turn, house_facts.stated(turn))
    if found := _for_clauses(turn):
        return found
    return _follow_up(turn) if _has_papers(turn) else None


def _has_papers(turn: Turn) -> bool:
    if (turn.case.get("house") or {}).get("files"):
        return True
    files = (attachments.find(turn.store, turn.user_id, name) for name in turn.attachments)
    return any(file and file.facts for file in files)


def _for_files(turn: Turn) -> Plan | None:
    files = [attachments.load(turn.store, turn.user_id, name) for name in turn.new_attachments]
    kinds = {file.facts["kind"] for file in files if file.facts}
    if _says("other_work", turn) or (
        kinds == {"lease"} and _says("detail", turn) and not (_says("review", turn) or _topic(turn))
    ):
        return None
    if kinds:
        # The first answer is the whole report whatever was asked, led by the answer to the question.
        return _check(turn, {**house_facts.stated(turn), "lead": _topic(turn) or "all"})
    meant_as_register = any(re.search("등기|등본", file.name) for file in files) or re.search(
        "등기|등본|근저당", turn.question
    )
    if meant_as_register and _says("about_register", turn) and not _says("general", turn):
        return _check(turn, {"attachment_ids": list(turn.new_attachments)})
    return None


def _for_clauses(turn: Turn) -> Plan | None:
    asked_for = turn.open is not None and turn.open.args.get("asked") == "ask_clause"
    names_parties = re.search("임[대차]인은", turn.question)
    if not (
        asked_for
        or (_says("review", turn) and (_says("clause", turn) or names_parties))
        or re.match(r"\W*특약", turn.question)
    ):
        return None
    if clauses := house_facts.quoted_clauses(turn.question):
        return _check(turn, {"clauses": clauses})
    bare = re.fullmatch(
        r"(?:이|제|저희)?(?:계약서)?특약(?:사항)?[이은]?(?:좀|한번)?(?:괜찮[가-힣]{1,4}|(?:봐|검토해)[가-힣]{1,6})\W*",
        "".join(turn.question.split()),
    )
    return _ask(turn, "ask_clause") if bare and not _has_papers(turn) else None


def _follow_up(turn: Turn) -> Plan | None:
    waiting = turn.open if turn.open and turn.open.topic == "house_check" else None
    if len(turn.question) > _LONG_FOLLOW_UP or _says("other_work", turn):
        return None
    args = house_facts.stated(turn)
    if (turn.case.get("house") or {}).get("unsure"):
        if _says("corrects", turn) and (corrections := house_facts.corrections(turn.question)):
            args["corrections"] = corrections
        if waiting and _says("confirms", turn) and "?" not in turn.question:
            args["confirmed"] = True
        if args.keys() & {"corrections", "confirmed"}:
            return _check(turn, args, follows=True)
        if waiting and _says("denies", turn):
            return _ask(turn, "ask_correction", follows=True)
    if _says("general", turn):
        return None
    topic = _topic(turn)
    has_register = (turn.case.get("house") or {}).get("has_register", True)
    if (
        topic
        and not has_register
        and topic not in ("clauses", "missing_clauses", "lease", "next", "points", "all")
    ):
        return None
    has_lease = (turn.case.get("house") or {}).get("has_lease", True)
    if topic in ("clauses", "missing_clauses", "lease") and not has_lease:
        return None
    # A bare fact continues the check only right after it, and not as part of some other question.
    if topic is None and args and waiting and has_register and not _says("other_subject", turn):
        topic = (
            "owner" if "landlord" in args else "guarantee" if set(args) == {"official_price"} else "auction"
        )
    if topic is None and _says("asks_safety", turn):
        topic = "points"
    known = {**turn.case, **args}
    if topic and args.keys() & {"deposit", "price"} and known.get("deposit") and known.get("price"):
        # New figures change every part of the report, so it is issued again.
        return _check(turn, {**args, "lead": topic}, follows=True)
    return _check(turn, {**args, "topic": topic}, follows=True) if topic else None


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    if reply := plan.notes.get("reply"):
        args = {"asked": reply, "same_home": bool(house_facts.stated(turn))}
        carry = Carry(pending=Open(topic="house_check", home=in_hand.home(turn), args=args).model_dump())
        return Draft(text=beside(__file__)["replies"][reply], status="needs_info", uses=[], carry=carry)
    result = seen[-1].result
    carry = Carry(
        pending=Open(
            topic="house_check", needs=result.data.get("needs"), home=in_hand.home(turn)
        ).model_dump()
    )
    if not result.ok or result.missing:
        return Draft(text=result.missing or result.summary, status="needs_info", uses=[], carry=carry)
    status: Status = "needs_info" if result.data["partial"] else "answered"
    return Draft(text=result.evidence[0].text, status=status, uses=result.evidence, carry=carry)
