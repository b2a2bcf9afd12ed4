"""Answers what homes in a place sell and let for, from reported deals. It never forecasts."""

import re
from collections.abc import Sequence
from contextlib import suppress

from core.errors import StorageError
from core.evidence import Json
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from core.wordlists import beside
from housing.prices import matching
from korean.money import find_money
from korean.places import find_regions

_PYEONG = 400 / 121
_ADDRESS_CHARS, _SHORT_CHARS = 300, 40


def _has(rule: str, text: str) -> re.Match[str] | None:
    return re.search(beside(__file__)[rule], text)


def sees(turn: Turn) -> float:
    """A fragment after a price question, or the name of a building whose deals are at hand."""
    if _earlier(turn) is not None:
        return 0.9 if plan(turn) and len(turn.question) <= _SHORT_CHARS else 0
    if not _asks_loosely(turn):
        return 0
    # Only deals can tell a named place's 전세가율, however well the guide to the term fits.
    return 1 if _has("ratio", turn.question) and "price" not in _amounts(turn) else 0.7


def _earlier(turn: Turn) -> Json | None:
    last = turn.history[-1].plan if turn.history else {}
    return last["tool_plan"][0]["args"] if last.get("skill") == "prices" else None


def plan(turn: Turn) -> Plan | None:
    question, earlier = turn.question, _earlier(turn)
    waiting = earlier if earlier is not None and turn.history[-1].answer["status"] == "needs_info" else None
    asks = _is_routed_here(turn, earlier) or _asks_loosely(turn)
    args = _stated(turn, earlier) or (_asked(turn, earlier) if asks else None)
    if args is None and earlier:
        args = _continued(turn, earlier, waiting is not None)
    if args is None:
        return None
    return Plan(
        refine_question=question,
        intention="prices",
        tool_plan=[ToolCall(tool="get_prices", args=args)],
        follows=earlier is not None and not (asks and _has_place(question)),
    )


def _is_routed_here(turn: Turn, earlier: Json | None) -> bool:
    """A follow-up with no word of prices or of homes is only a fragment of the last question."""
    if not turn.route or turn.route.intent != "prices.quote":
        return False
    leans = earlier is not None and any(asked.leans for asked in turn.route.asked)
    return not leans or any(_has(rule, turn.question) for rule in ("topic_words", "how_much", "housing"))


def _asks_loosely(turn: Turn) -> bool:
    """A home and "how much", with no other subject: 보증금은 얼마나 보호돼요 is no price question."""
    question = turn.question
    if len(question) > _SHORT_CHARS or not _has("how_much", question):
        return False
    if name := _without_places(_remainder(question)):
        return len(name.split()) <= 2 and _names_a_building(turn, name)
    return bool(_has("housing", question) and _has_place(question))


def _stated(turn: Turn, earlier: Json | None) -> Json | None:
    """The user gives the price, and wants the deposit held against it."""
    amounts = {key: earlier[key] for key in ("price", "deposit") if key in earlier} if earlier else {}
    question, given = turn.question, _amounts(turn)
    if earlier and set(amounts) == {"price"} and not given and len(money := find_money(question)) == 1:
        given = {"deposit": money[0].won}
    if "price" in given and (earlier or _has("ratio", question)):
        return amounts | given
    return amounts | given if "price" in amounts and given and not _has_place(question) else None


def _asked(turn: Turn, earlier: Json | None) -> Json | None:
    """A whole question. Without a place of its own it is about the last one, or the one in the case."""
    question = turn.question
    rest, has_place = _remainder(question), _has_place(question)
    if has_place and not _is_of_homes(turn, rest):
        return None
    if has_place or _names_a_building(turn, rest):
        is_new_building = earlier and earlier.get("address") and not has_place
        return None if is_new_building else {**_details(turn), "address": rest[:_ADDRESS_CHARS]}
    if earlier or (rest and not _has("housing", question)):
        return None
    known = str(turn.case.get("address") or turn.case.get("region") or "")
    return {**_details(turn), "address": (f"{known} {rest}" if known else rest).strip()[:_ADDRESS_CHARS]}


def _continued(turn: Turn, earlier: Json, waiting: bool) -> Json | None:
    """A fragment that changes the place, the building, the size or the trade of the last question."""
    question = turn.question
    args, rest, has_place = _details(turn), _remainder(question), _has_place(question)
    name = _without_places(rest)
    if name and not _names_a_building(turn, name) and not (waiting and has_place and " " not in name):
        return None
    if not (rest or args) or _has("other_topic", question):
        return None
    dropped = {"price", *(["area", "pyeong"] if {"area", "pyeong"} & set(args) else [])}
    if has_place and not waiting:
        dropped |= {"building", "deposit"}
    kept = {key: value for key, value in earlier.items() if key not in dropped}
    if has_place:
        args["address"] = f"{rest} {earlier.get('address', '') if waiting else ''}".strip()[:_ADDRESS_CHARS]
    elif name:
        args["building"] = name[:100]
    return kept | args


def _is_of_homes(turn: Turn, rest: str) -> bool:
    """Fish has a 시세 in 제주 too."""
    name = _without_places(rest)
    exact = matching.town_named(rest) or any(region.district for *_, region in find_regions(rest))
    return bool(not name or exact or _has("housing", turn.question) or _names_a_building(turn, name))


def _has_place(text: str) -> bool:
    return bool(find_regions(text) or matching.town_named(text))


def _without_places(text: str) -> str:
    spans = [(start, end) for start, end, _ in find_regions(text)]
    words = (
        w for w in re.finditer(r"\S+", text) if not any(start <= w.start() < end for start, end in spans)
    )
    return " ".join(w[0] for w in words if not matching.town_named(w[0]) and not w[0][0].isdigit())


def _names_a_building(turn: Turn, words: str) -> bool:
    if not words or _has("building", words):
        return bool(words)
    from services.prices import store

    with suppress(StorageError):  # The tool reports it, if the question turns out to be its own.
        return bool(matching.buildings(words, {name for *_, name in store.places(turn.settings)})[0])
    return False


def _amounts(turn: Turn) -> Json:
    told = turn.route.reading.facts if turn.route and turn.route.reading else []
    return {
        said.key: said.value for said in told if said.key in ("price", "deposit") and said.mode != "denied"
    }


def _details(turn: Turn) -> Json:
    rules, question, args = beside(__file__), turn.question, dict[str, object]()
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
    if (deposit := _amounts(turn).get("deposit")) and "월세" not in question:
        args |= {"deposit": deposit, "trade": None}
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
        return Draft(text=result.missing, status="needs_info", uses=[])
    if not result.ok:
        return Draft(text=f"{result.summary}\n\n{beside(__file__)['instead']}", status="unverified", uses=[])
    words, data = result.data["words"], result.data
    lines: dict[str, str] = words["lines"]
    counted = [trade for trade in ("sale", "jeonse", "monthly") if data[trade] and data[trade]["median"]]
    if not lines:
        asked = []
    elif "deposit" in lines:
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
    known = data["known"] and (asked[:1] != ["ratio"] or data["jeonse_ratio"])
    return Draft(text=text, status="answered" if known else "unverified", uses=result.evidence)
