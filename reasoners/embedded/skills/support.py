"""Answers with one entry of the manual, in the manual's own words, or hands the question over."""

import re
from collections.abc import Sequence

from core.evidence import Evidence
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from core.wordlists import beside
from korean import passages as sentences
from reasoners.embedded import quoting


def sees(turn: Turn) -> float:
    """Any question may be its own, since what the manual lacks goes to a person and is not declined."""
    return 0.5


def plan(turn: Turn) -> Plan:
    rules, intent = beside(__file__), turn.profile.intent_of(turn.question)
    last = turn.history[-1] if turn.history and turn.history[-1].answer.get("sources") else None
    leans = last is not None and bool(re.search(rules["leans_on_last"], turn.question))
    args = {"query": turn.question, **({"after": last.question} if last and leans else {})}
    return Plan(
        refine_question=turn.question,
        intention=intent.name if intent else "기타",
        tool_plan=[ToolCall(tool="search_manual", args=args)],
        follows=leans,
        notes={"unhappy": last is not None and bool(re.search(rules["unhappy"], turn.question))},
    )


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    result, rules = seen[0].result, beside(__file__)
    if not result.data.get("first_answers"):
        return Draft(text=result.summary, status="handed_off")
    entry = result.evidence[0]
    text = _of_guide(entry) if entry.kind == "guide" else _of_document(entry)
    # Someone whom an entry did not help is not given it again.
    if plan.notes.get("unhappy") and turn.history[-1].text.startswith(text):
        return Draft(text=result.summary, status="handed_off")
    return Draft(text=f"{text}\n\n{rules['closing']}" if turn.profile.hands_over else text, uses=[entry])


def _of_guide(guide: Evidence) -> str:
    return re.sub(r"(?m)^## .*\n", "", guide.text)


def _of_document(entry: Evidence) -> str:
    """Its title comes first, so that the customer sees which question is being answered."""
    rules = beside(__file__)
    has_title = entry.title != entry.source_file
    body = entry.text.removeprefix(entry.title) if has_title else entry.text
    pieces = (re.split(rules["line_break"], sentence.text) for sentence in sentences.split(body.strip()))
    lines = [quoting.as_text(line) for piece in pieces for line in piece if line.strip()]
    # A manual's own 제5조 would read as a statute's, so only its caption is shown.
    title = re.sub(r"^제\s?\d+\s?조(?:의\d+)?\s?\((.+)\)$", r"\1", entry.title)
    heading = [f"**{quoting.as_text(title)}**"] if has_title else []
    return "\n\n".join([rules["opening"], *heading, "  \n".join(lines)])
