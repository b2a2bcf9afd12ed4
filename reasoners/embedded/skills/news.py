"""Lists recent headlines on a housing topic. Only the topic's words leave the machine."""

import re
from collections.abc import Sequence

from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from core.wordlists import beside
from korean.places import find_regions

_MOST_WORDS = 2


def plan(turn: Turn) -> Plan | None:
    rules, question = beside(__file__), turn.question
    topics = [" ".join(found[0].split()) for found in re.finditer(rules["topics"], question)]
    places = [question[start:end] for start, end, _ in find_regions(question)]
    words = [*places[:1], *list(dict.fromkeys(topics or [rules["default_topic"]]))[:_MOST_WORDS]]
    args: dict[str, object] = {"query": " ".join(words)}
    if days := next((days for pattern, days in rules["days"].items() if re.search(pattern, question)), None):
        args["days"] = days
    return Plan(refine_question=question, intention="news", tool_plan=[ToolCall(tool="get_news", args=args)])


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    rules, result = beside(__file__), seen[0].result
    stories = [f"- {item.title}" for item in result.evidence if item.kind == "news"]
    if not stories and not result.data.get("shown_apart"):
        return Draft(text=f"{result.summary}\n\n{rules['instead']}", status="unverified", uses=[])
    lines = ["## 핵심 요약", rules["found"].format(query=seen[0].call.args["query"]), *stories]
    lines += [f"\n{item.text}" for item in result.evidence if item.kind == "fact"]
    return Draft(text="\n".join([*lines, "", "## 주의사항", f"- {rules['caution']}"]), uses=result.evidence)
