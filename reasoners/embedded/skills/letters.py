"""Drafts a letter to the landlord when one is asked for, and fills its blanks from later messages."""

from collections.abc import Sequence

from core.evidence import Json
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from korean.places import find_regions
from reasoners.embedded.reading.message import Message
from reasoners.embedded.reading.terms import lease_terms
from reasoners.embedded.reading.vocabulary import cue, has, pattern, words
from reasoners.embedded.worksheets import refusal, sections

_TOOL = "draft_letter"
_LONGEST_REPLY = 200
_RECENT_TURNS = 2


def plan(turn: Turn) -> Plan | None:
    if _TOOL not in turn.profile.tools:
        return None
    lists, text, pending = words("letters"), turn.question, turn.pending or {}
    known = pending.get("args", {}) if pending.get("tool") == _TOOL else None
    if has(lists["wanted"], text) and not has(lists["unless"], text):
        kind = _kind(text, "kinds") or _kind_from_context(turn) or _kind(text, "hints")
        if kind is None and not has(lists["about_home"], text):
            return None
        args = (known if known and known.get("kind") == kind else {}) | _facts(turn, kind)
    elif known is not None and len(text) <= _LONGEST_REPLY and not _asks_something(text):
        kind = known.get("kind") or _kind(text, "kinds") or _kind(text, "hints")
        args = known | _facts(turn, kind)
        if args == known:
            return None
    else:
        return None
    call = ToolCall(tool=_TOOL, args=args)
    return Plan(
        refine_question=text, intention="문서 작성", tool_plan=[call], follows=bool(pending or turn.case)
    )


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    result = seen[0].result
    if not result.ok:
        return refusal(seen[0])
    if result.missing:
        return Draft(text=result.missing, status="needs_info", uses=[])
    return Draft(text=sections([result.data["lines"]]), uses=result.evidence)


def _asks_something(text: str) -> bool:
    return has(r"\?|얼마|언제|며칠|계산|[나까]요", text) or (
        bool(cue("another_question").search(text))
        and not has(words("letters")["defects"], text)
        and len(text) > 20
    )


def _kind(text: str, table: str) -> str | None:
    return next((kind for kind, source in words("letters")[table].items() if has(source, text)), None)


def _kind_from_context(turn: Turn) -> str | None:
    pending = turn.pending or {}
    if pending.get("args", {}).get("leaving"):
        return "notice_to_leave"
    if kind := words("letters")["after"].get(pending.get("tool")) or pending.get("args", {}).get("kind"):
        return str(kind)
    for exchange in reversed(turn.history[-_RECENT_TURNS:]):
        said = exchange.question
        if kind := "increase_refusal" if has("올려|올리|인상", said) else _kind(said, "kinds"):
            return kind
    return None


def _facts(turn: Turn, kind: str | None) -> Json:
    lists, text = words("letters"), turn.question
    message = Message(text, turn.today)
    facts: Json = {"kind": kind, "lease_end": message.one("date", "lease_end")}
    if kind != "repair_request":
        lease_terms(message, facts, turn.case)
    if kind == "deposit_demand":
        owed = {mention.value for mention in message.all("money", "deposit") or message.all("money", "")}
        facts["deposit"] = owed.pop() if len(owed) == 1 else facts["deposit"]
    if kind != "increase_refusal":
        facts["new_deposit"] = facts["new_monthly_rent"] = None
    for field in ("landlord_name", "tenant_name"):
        if found := pattern(lists[field]).search(text):
            facts[field] = found[1] or found[2]
    for place in find_regions(text):
        street = pattern(lists["street"]).match(text, place.end - bool(place.region.town))
        if street:
            facts["address"] = text[place.start : street.end()]
    story = " ".join([*(exchange.question for exchange in turn.history[-_RECENT_TURNS:]), text])
    if kind == "repair_request":
        defects = pattern(lists["defects"]).findall(text) or pattern(lists["defects"]).findall(story)
        facts["defect"] = ", ".join(dict.fromkeys(defects)) or None
    if kind == "notice_to_leave" and (
        has(lists["renewed"], story) or (turn.pending or {}).get("tool") == "calc_notice_end"
    ):
        facts["renewed"] = True
    return {field: value for field, value in facts.items() if value is not None}
