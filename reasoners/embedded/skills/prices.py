"""Answers what homes in a place sell and let for, from reported deals. It never forecasts."""

import re
from collections.abc import Sequence

from core.evidence import Carry, Json
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from core.wordlists import beside
from housing.money import find_money
from housing.prices import matching
from housing.regions import find_regions

_PYEONG = 400 / 121
_ADDRESS_CHARS = 300


def _has(rule: str, text: str) -> re.Match[str] | None:
    return re.search(beside(__file__)[rule], text)


def plan(turn: Turn) -> Plan | None:
    question = turn.question
    waiting = (turn.pending or {}).get("prices")
    last = turn.history[-1].plan if turn.history else {}
    earlier = waiting or (last["tool_plan"][0]["args"] if last.get("skill") == "prices" else None)
    asks = _has("asks", question)
    if not (asks or earlier) or _has("not_mine", question) or _has("forecast", question):
        return None
    args = _details(question)
    has_place = bool(find_regions(question) or matching.town_named(question))
    rest = _remainder(question)
    if not asks and not (len(question) < 40 and (has_place or args or waiting) and _is_fragment(rest, question)):
        return None
    if has_place or (rest and not earlier):
        if not has_place and not _has("asks_outright", question):
            return None
        # A fragment names the place of the same question; a whole question starts afresh.
        kept = {k: v for k, v in (earlier or {}).items() if not asks and (waiting or k in ("kind", "trade"))}
        address = f"{rest} {kept.get('address', '')}" if waiting and not asks else rest
        args = {**kept, **args, "address": address.strip()}
    elif earlier:
        sized = {"area", "pyeong"} if {"area", "pyeong"} & set(args) else set()
        args = {**{k: v for k, v in earlier.items() if k not in sized}, **args}
        if rest and not _has("refers", question):
            args["building"] = rest[:100]
    elif _has("asks_outright", question):
        args["address"] = str(turn.case.get("address") or turn.case.get("region") or "")
    else:
        return None
    args["address"] = args["address"][:_ADDRESS_CHARS] or "?"
    return Plan(
        refine_question=question,
        intention="prices",
        tool_plan=[ToolCall(tool="get_prices", args=args)],
        follows=bool(earlier) and not (asks and has_place),
    )


def _is_fragment(rest: str, question: str) -> bool:
    return len(rest.split()) <= 4 and not _has("other_topic", question)


def _details(question: str) -> Json:
    rules, args = beside(__file__), dict[str, object]()
    for name in ("kind", "trade"):
        found = [value for value, words in rules[name].items() if re.search(words, question)]
        if len(found) == 1:
            args[name] = found[0]
    if _has("ratio", question):
        args["trade"] = None
    if size := _has("area", question):
        args["area"] = float(next(filter(None, size.groups())))
    elif size := _has("pyeong", question):
        args |= {"area": round(float(size[2]) * _PYEONG, 1)} if size[1] else {"pyeong": float(size[2])}
    elif "국평" in question or "국민평형" in question:
        args["area"] = 84.0
    if month := _has("month", question):
        args |= {"until": f"{month[1]}-{int(month[2] or 12):02}", "months": 1 if month[2] else 12}
    elif period := _has("period", question):
        args["months"] = max(1, min(36, int(period[1]) * (12 if period[2] == "년" else 1)))
    money = find_money(question)
    if len(money) == 1 and _has("deposit", question) and args.get("trade") != "monthly":
        args |= {"deposit": money[0].won, "trade": None}
    return args


def _remainder(question: str) -> str:
    """The words that may name a place or a building."""
    for start, end, _ in reversed(find_money(question)):
        question = question[:start] + " " + re.sub(r"^\S*", "", question[end:])
    rules = beside(__file__)
    for rule in ("area", "pyeong", "month", "period"):
        question = re.sub(rf"(?:{rules[rule]})\S*", " ", question)
    words = re.findall(r"[\w()-]+", re.sub(rules["topic_words"], " ", question))
    return " ".join(word for word in words if not re.fullmatch(rules["filler"], word))


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    call, result = seen[0].call, seen[0].result
    if result.missing:
        waiting = {**call.args, "address": call.args["address"].strip("?")}
        return Draft(text=result.missing, status="needs_info", uses=[], carry=Carry(pending={"prices": waiting}))
    if not result.ok:
        return Draft(text=f"{result.summary}\n\n{beside(__file__)['instead']}", status="unverified", uses=[])
    words, data = result.data["words"], result.data
    lines: dict[str, str] = words["lines"]
    counted = [trade for trade in ("sale", "jeonse", "monthly") if data[trade] and data[trade]["median"]]
    if "deposit" in lines:
        asked = ["deposit", *[trade for trade in counted if trade != "monthly"]]
    elif _has("ratio", turn.question):
        asked = ["ratio", "sale", "jeonse"]
    else:
        asked = [call.args["trade"]] if call.args.get("trade") else counted[:2] or ["sale", "jeonse"]
    others = [*counted, *(["ratio", "paired"] if data["jeonse_ratio"] else [])]
    details = [lines[topic] for topic in others if topic in lines and topic not in asked] + words["details"]
    sections = {
        "핵심 요약": "\n".join([" ".join(words["opening"]), *(f"- {lines[topic]}" for topic in asked)]),
        "상세 설명": "\n".join(f"- {line}" for line in details),
        "주의사항": "\n".join(f"- {line}" for line in words["cautions"]),
    }
    text = "\n\n".join(f"## {heading}\n{body}" for heading, body in sections.items() if body)
    known = data["known"] and (asked[0] != "ratio" or data["jeonse_ratio"])
    return Draft(text=text, status="answered" if known else "unverified", uses=result.evidence)
