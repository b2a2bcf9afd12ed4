"""Answers with a calculator, filled from the case, and asks for the fact that is missing."""

from collections.abc import Sequence

from core.case import UNKNOWN, Open
from core.evidence import Carry
from core.reasoning import Asked, Draft, Observation, Plan, ToolCall, Turn
from housing import calculators
from housing.case.facts import declared
from ingest.guides.library import load
from korean.particles import settle
from reasoners.embedded.counselling import from_guide
from reasoners.embedded.counselling.wording import say
from reasoners.embedded.reading.features import Message
from reasoners.embedded.routing import topics
from reasoners.embedded.routing.topics import CALCULATOR
from reasoners.embedded.skills.counsel import further_calls
from reasoners.embedded.worksheets import refusal, sections

_STORY_CHARS = 90
_FIGURES = ("money", "number", "percent", "area", "months", "date")


def plan(turn: Turn) -> Plan:
    assert turn.route is not None
    asked = turn.route.asked
    names = [
        one.topic.removeprefix(CALCULATOR) for one in asked if one.topic and one.topic.startswith(CALCULATOR)
    ]
    anchored = [n for n in names[1:] if turn.case.keys() & calculators.topic(n).get("anchors", ())]
    facts = {} if _doubted_count(turn) else turn.case  # Nothing is worked out until the count is settled.
    calls = [
        ToolCall(tool=f"calc_{name}", args=calculators.arguments(name, facts))
        for name in dict.fromkeys([names[0], *anchored])
    ]
    if "counsel" in turn.profile.skills:
        calls += further_calls(turn, _beside_the_sum(turn))
    return Plan(refine_question=turn.question, intention="계산", tool_plan=calls, follows=turn.route.follows)


def _beside_the_sum(turn: Turn) -> list[Asked]:
    """The further questions, and the message itself if one of its guide's points fits it closely."""
    assert turn.route is not None
    first, shelf = turn.route.asked[0], load(turn.settings).guides
    own = topics.guides_of(first.topic or "")
    found = [
        one
        for one in turn.route.asked[1:]
        if one.topic not in own and not (one.topic or "").startswith(CALCULATOR)
    ]
    if len(turn.question) > _STORY_CHARS and not first.resumes and not found:
        # A story seldom asks for the figure alone.
        guide = next(
            (name for name, share in turn.route.scores.items() if name in shelf and share > 0.01), None
        )
        if guide and guide not in own:
            found.append(first.model_copy(update={"topic": guide}))
    for name in [name for name in turn.route.scores if name in own and name in shelf][: not first.resumes]:
        for one in turn.route.asked[1:] or [first]:
            if (
                one.topic in (first.topic, *own)
                and from_guide.part(turn, one, shelf[name], again=False).is_clear
            ):
                found.append(one.model_copy(update={"topic": name}))
    return found


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    sums = [one for one in seen if one.call.tool.startswith("calc_")]
    results = [one.result for one in sums if one.result.ok]
    if not results:
        return refusal(turn, sums[0])
    if _nothing_was_understood(turn):
        return Draft(
            text=say("which_figure"),
            status="needs_info",
            uses=[],
            carry=Carry(pending=turn.pending),
            applies=False,
        )
    if (count := _doubted_count(turn)) and (pending := results[0].carry.pending):
        return Draft(
            text=f"**{declared()[count].ask}**",
            status="needs_info",
            uses=[],
            carry=Carry(pending={**pending, "needs": count}),
            applies=False,
        )
    lines = [dict(result.data["lines"]) for result in results]
    waiting = next((result for result in results if result.missing), None)
    needs = Open.model_validate(waiting.carry.pending).needs if waiting else None
    if needs and needs in turn.known and turn.known[needs].value == UNKNOWN:
        lines[0]["summary"] = [settle(say("cannot_without", label=declared()[needs].label))]
        needs = None
    applied = {
        one.call.args["topic"]: one.result for one in seen if one.call.tool == "apply_rule" and one.result.ok
    }
    more = from_guide.others(turn, _beside_the_sum(turn), applied, "")
    lines[-1]["rule" if waiting else "summary"] = [
        *lines[-1].get("rule" if waiting else "summary", []),
        *more,
    ]
    return Draft(
        text=sections(lines, asking=all(result.missing for result in results)),
        status="needs_info" if waiting else "answered",
        uses=[
            evidence
            for result in [*results, *(applied.values() if more else ())]
            for evidence in result.evidence
        ],
        choices=from_guide.fact_choices(needs),
        carry=Carry(pending=(waiting or results[0]).carry.pending),
    )


def _doubted_count(turn: Turn) -> str | None:
    """A calculator takes a missing count for none, which is false when rival counts were told."""
    assert turn.route is not None and turn.route.reading is not None
    uses = topics.uses(turn, turn.route.asked[0].topic or "")
    doubted = (said.key for said in turn.route.reading.facts if not said.sure and said.key in uses)
    return next((key for key in doubted if key == "homes_owned" and "homes_after" not in turn.case), None)


def _nothing_was_understood(turn: Turn) -> bool:
    """Repeating the old result after a figure that was not understood would pass for the new one."""
    assert turn.route is not None and turn.route.reading is not None
    first = turn.route.asked[0]
    if not (first.leans and turn.open and turn.open.topic == first.topic and not turn.open.needs):
        return False
    has_figure = any(mention.kind in _FIGURES for mention in Message.of(turn.question, turn.today).mentions)
    return has_figure and topics.uses(turn, turn.open.topic).isdisjoint(
        said.key for said in turn.route.reading.facts
    )
