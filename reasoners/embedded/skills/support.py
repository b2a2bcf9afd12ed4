"""Answers with one entry of the manual, in its own words; or offers the nearest; or hands over."""

import re
from collections.abc import Sequence

from core.evidence import Choice, Evidence
from core.reasoning import Draft, Observation, Plan, ToolCall, Turn
from core.wordlists import beside
from ingest.manual.entries import bare
from korean import passages as sentences
from reasoners.embedded import quoting

_URGENT = 3


def sees(turn: Turn) -> float:
    """Any question may be its own, since what the manual lacks goes to a person and is not declined."""
    return 0.5


def plan(turn: Turn) -> Plan:
    rules, intent = beside(__file__), turn.profile.intent_of(turn.question)
    last = turn.history[-1] if turn.history and turn.history[-1].answer.get("sources") else None
    leans = last is not None and bool(re.search(rules["leans_on_last"], turn.question))
    args = {"query": turn.question, **({"after": last.question} if last and leans else {})}
    if chosen := _chosen(turn):
        args, last = {"query": chosen, "after": turn.history[-1].question}, None
    return Plan(
        refine_question=turn.question,
        intention=intent.name if intent else "기타",
        tool_plan=[ToolCall(tool="search_manual", args=args)],
        follows=leans or bool(chosen),
        notes={"unhappy": last is not None and bool(re.search(rules["unhappy"], turn.question))},
    )


def _chosen(turn: Turn) -> str | None:
    """The entry that was picked from the last answer's choices, by its name or its number."""
    offered = [choice["message"] for past in turn.history[-1:] for choice in past.answer.get("choices", ())]
    if number := re.fullmatch(beside(__file__)["by_number"], turn.question):
        names = [name for name in offered if name != beside(__file__)["person"]]
        return dict(enumerate(names, 1)).get(int(number[1]))
    return turn.question if turn.question in offered else None


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    result, rules = seen[0].result, beside(__file__)
    near, gives_up = (
        list(dict.fromkeys(result.data.get("near", ()))),
        Draft(text=result.summary, status="handed_off"),
    )
    if not result.data.get("first_answers"):
        # Someone who was just offered these and asks again in other words is better off with a person.
        is_stuck = re.search(rules["unhappy"], turn.question) or any(
            past.answer.get("status") == "needs_info"
            and near[:1] == [c["message"] for c in past.answer["choices"][:1]]
            for past in turn.history[-1:]
        )
        intent = turn.profile.intent_of(turn.question)
        is_urgent = intent is not None and intent.urgency >= _URGENT
        return _offer(turn, near) if near and not (is_stuck or is_urgent) else gives_up
    entry = result.evidence[0]
    text = _of_guide(entry) if entry.kind == "guide" else _of_document(entry)
    # Someone whom an entry did not help is not given it again.
    if plan.notes.get("unhappy") and turn.history[-1].text.startswith(text):
        return gives_up
    text = f"{text}\n\n{rules['closing']}" if turn.profile.hands_over else text
    return Draft(text=text, uses=[entry], choices=_choices(turn, near[1:]) if near[1:] else [])


def _choices(turn: Turn, names: Sequence[str]) -> list[Choice]:
    person = [beside(__file__)["person"]] if turn.profile.hands_over else []
    return [Choice(label=name, message=name) for name in (*names, *person)]


def _offer(turn: Turn, names: Sequence[str]) -> Draft:
    rules = beside(__file__)
    listed = "\n".join(f"{number}. {quoting.as_text(name)}" for number, name in enumerate(names, 1))
    parts = [rules["unsure"], listed, *([rules["or_a_person"]] if turn.profile.hands_over else [])]
    return Draft(text="\n\n".join(parts), status="needs_info", uses=[], choices=_choices(turn, names))


def _of_guide(guide: Evidence) -> str:
    return re.sub(r"(?m)^## .*\n", "", guide.text)


def _of_document(entry: Evidence) -> str:
    """Its title comes first, so that the customer sees which question is being answered."""
    rules = beside(__file__)
    has_title = entry.title != entry.source_file
    body = entry.text.removeprefix(entry.title) if has_title else entry.text
    pieces = (re.split(rules["line_break"], sentence.text) for sentence in sentences.split(body.strip()))
    lines = [line for piece in pieces for line in piece if line.strip()]
    heading = [f"**{quoting.as_text(bare(entry.title))}**"] if has_title else []
    return "\n\n".join([rules["opening"], *heading, quoting.as_lines(lines, "")])
