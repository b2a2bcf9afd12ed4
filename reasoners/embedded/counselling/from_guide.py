"""Writes an answer from a guide: this person's verdict or the point that they asked about, then the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.case import Open
from core.evidence import Carry, Choice, Evidence, Json
from core.markdown import escape
from core.phones import unlinked
from core.reasoning import Asked, Draft, Observation, Turn
from core.wordlists import beside
from housing.case import in_hand
from housing.case.facts import declared
from housing.verdicts import applying
from ingest.guides.guide import POINTS, Guide, sections
from ingest.guides.library import load
from reasoners.embedded.counselling import from_law
from reasoners.embedded.counselling.wording import CAUTION, DETAIL, NEXT, SUMMARY, WORDING, layout, say
from reasoners.embedded.reading.features import Message
from reasoners.embedded.routing import points
from reasoners.embedded.routing.scoring import Router

MAX_CHARS = 1100
"""Of the draft. Code adds the sources and the notices."""
Parts = dict[str, list[str]]

_FITS, _FITS_A_FOLLOW_UP = 0.1, 0.075
_NEARLY, _CLEARLY = 0.72, 1.35
"""A second point that fits this nearly is shown too. One this far ahead of the summary is what was asked."""
_CERTAIN, _RIVAL = 0.25, 0.17
_GLOSSES, _NEXT_QUESTIONS = 4, 3
_CITATION = re.compile(r"\s?\([^()]*제\d+조[^()]*\)")


@dataclass
class Part:
    """The answer to one question."""

    guide: Guide
    lines: list[str]
    """The points that fit, without the summary."""
    wants_summary: bool
    is_clear: bool
    is_certain: bool = False


def part(turn: Turn, asked: Asked, guide: Guide, *, again: bool) -> Part:
    """`again`: the guide's summary has just been given, so only something new is an answer."""
    found = points.fits(guide, Message.of(asked.question, turn.today), Router.shipped().topics, follows=again)
    shown = "\n".join(past.text.partition(f"## {DETAIL}")[0] for past in turn.history[-1:]) if again else ""
    general = next(fit.score for fit in found if not fit.text)
    least = max(_FITS_A_FOLLOW_UP if again else _FITS, _NEARLY * found[0].score)
    fitting = [fit for fit in found if fit.text and fit.score >= least]
    fitting = [fit for fit in fitting if fit.text not in unlinked(shown)] or fitting[:1]
    wants_summary = not again or (general >= least and not fitting) or general == found[0].score >= least
    is_clear = bool(fitting) and fitting[0].score >= _CLEARLY * general
    if not again and general == found[0].score:
        return Part(guide, ["", *(fit.text for fit in fitting[:1])], True, False)
    return Part(
        guide,
        [fit.text for fit in fitting[:2]],
        wants_summary,
        is_clear,
        is_clear and fitting[0].score >= _CERTAIN,
    )


def answer(turn: Turn, asked: Sequence[Asked], seen: Sequence[Observation], *, again: bool) -> Draft | None:
    """None when a follow-up's answer is nowhere in the guide."""
    shelf, first = load(turn.settings).guides, asked[0]
    applied = {
        one.call.args["topic"]: one.result for one in seen if one.call.tool == "apply_rule" and one.result.ok
    }
    assert first.topic is not None
    guide, result = shelf[first.topic], applied[first.topic]
    main, rule = part(turn, first, guide, again=again), result.data
    body: Parts = {SUMMARY: [], DETAIL: [], CAUTION: [], NEXT: []} | sections(guide.body)
    told = {said.key for said in turn.route.reading.facts} if turn.route and turn.route.reading else set()
    # A verdict needs a case. A follow-up gets it again only if it changed a fact.
    lines: Parts = rule.get("lines", {})
    decides = bool(rule.get("has_case")) and (not again or bool(told & set(rule["read"])))
    verdict, branches = (lines.get(name, []) if decides else [] for name in ("verdict", "branches"))
    asks = (
        decides and bool(result.missing) and (first.resumes or not main.is_clear) and bool(branches or again)
    )
    own = [] if first.resumes and again and (verdict or asks) else main.lines
    summary = body[SUMMARY] if main.wants_summary and not (again and verdict) else []
    if not (verdict or asks or any(own) or summary):
        return None

    lead = [line for text in own for line in ([text] if text else [] if verdict or asks else summary)]
    if verdict and not main.is_clear:
        lead = [*verdict, *lead[: bool(own and own[0])]]
    elif verdict:
        lead = [*verdict, *lead[:1]] if rule.get("computed") or not main.is_certain else [*lead[:1], *verdict]
    if asks:
        lead = [*(f"- {line}" for line in branches), "", *lead[:1], f"**{result.missing}**"][not branches :]
    lead += [say("shop")] if turn.case.get("property") == "non_housing" and guide.applies_to == "주택" else []
    lead += lines["because"] if verdict or (asks and branches) else []
    rest = [line for line in summary if line not in lead]
    is_whole = not again and not verdict and not asks
    parts: Parts = {SUMMARY: [*lead, *(rest if is_whole else [])], DETAIL: [], CAUTION: [], NEXT: []}
    parts[SUMMARY] += others(turn, asked[1:], applied, "\n".join(parts[SUMMARY]))
    beside_it = rivals(turn, first, applied, asked) if not again or not any(own) else []
    parts[SUMMARY] += [line for line in beside_it if line not in parts[SUMMARY]]
    if not again:
        unsaid = {name: [line for line in body[name] if line.removeprefix("- ") not in lead] for name in body}
        parts[DETAIL] = [*(f"- {line}" for line in rest if not is_whole), *unsaid[DETAIL]]
        parts[CAUTION], parts[NEXT] = unsaid[CAUTION], unsaid[NEXT]
    parts[NEXT][:0] = [f"- {line}" for line in lines["next"]] if verdict or asks else []
    _trim(parts)
    waiting = Open(
        topic=guide.id, needs=rule.get("needs"), home=in_hand.home(turn), args={"read": rule.get("read")}
    )
    waiting.supposed = in_hand.not_kept(turn, {})
    text = layout(parts)
    choices = fact_choices(rule["needs"]) if asks else _other_values(rule) if verdict else []
    return Draft(
        text=text,
        status="needs_info" if asks else "answered",
        uses=drawn_on(applied, text, first.topic),
        choices=choices or next_questions(guide, text + "".join(past.text for past in turn.history)),
        carry=Carry(pending=waiting.model_dump() if rule.get("read") and (not again or decides) else None),
        applies=bool(verdict or asks),
    )


def others(turn: Turn, asked: Sequence[Asked], applied: Json, said: str) -> list[str]:
    """A line for each further question of the message: its answer, or that it has none."""
    shelf, lines = load(turn.settings).guides, list[str]()
    for one in asked:
        if one.topic is None:
            lines.append(say("unanswered", question=_quoted(one.question)))
        elif one.topic in applied:
            guide = shelf[one.topic]
            found, summary = part(turn, one, guide, again=False), sections(guide.body)[SUMMARY]
            verdict = (
                applied[one.topic].data.get("lines", {}).get("verdict")
                if applied[one.topic].data.get("has_case")
                else None
            )
            best = found.lines[:1] if found.lines[:1] != [""] and found.lines else verdict or summary[:2]
            lines += [line for line in best if line not in said and line not in lines]
    return lines


def rivals(turn: Turn, first: Asked, applied: Json, answered: Sequence[Asked]) -> list[str]:
    """A near topic adds its line if it was almost as likely, or if it works out the figures just given."""
    assert turn.route is not None and turn.route.reading is not None
    shelf, lines = load(turn.settings).guides, []
    told = {said.key for said in turn.route.reading.facts if not declared()[said.key].choices}
    for topic in (topic for topic in applied if all(one.topic != topic for one in answered)):
        result = applied[topic]
        if result.data.get("computed") and len(told.intersection(result.understood)) >= 2:
            lines += result.data["lines"]["verdict"]
        elif turn.route.scores.get(topic, 0) >= _RIVAL:
            own = others(turn, [first.model_copy(update={"topic": topic})], applied, "")
            lines += [f"**{shelf[topic].title}**: {' '.join(own)}"] if own else []
    return lines[:1]


def drawn_on(applied: Json, text: str, main: str | None = None) -> list[Evidence]:
    """The guides and verdicts that the text takes a line from."""
    found = [evidence for result in applied.values() for evidence in result.evidence]
    return [
        evidence
        for evidence in found
        if (main and evidence.guide == main)
        or any(len(line) > 20 and line.removeprefix("- ") in text for line in evidence.text.splitlines())
    ]


def _quoted(question: str) -> str:
    return escape(question if len(question) <= 40 else f"…{question[-40:]}")


def _trim(parts: Parts) -> None:
    for heading in (DETAIL, NEXT, CAUTION):
        while (
            len(layout(parts)) > MAX_CHARS
            and len(parts[heading]) > 1
            and not parts[heading][-1].startswith("|")
        ):
            parts[heading].pop()


def fact_choices(key: str | None) -> list[Choice]:
    labels = [*declared()[key].choices.values()] if key in declared() else []
    labels += [beside(applying.__file__)["does_not_know"]] if labels else []
    return [Choice(label=label, message=label) for label in labels]


def _other_values(rule: Json) -> list[Choice]:
    """What was assumed can be put right with one tap."""
    labels = [
        label
        for key, assumed in rule["assumed"].items()
        for value, label in declared()[key].choices.items()
        if value != assumed
    ]
    return [Choice(label=label, message=label) for label in labels[:_NEXT_QUESTIONS]]


def next_questions(guide: Guide, said: str) -> list[Choice]:
    open_points = [point for point in guide.points if point.follows and point.answer not in unlinked(said)]
    labels = [max(point.follows, key=lambda text: (text.endswith("요?"), len(text))) for point in open_points]
    return [Choice(label=label, message=label) for label in labels[:_NEXT_QUESTIONS]]


def easier(guide: Evidence, last_answer: str) -> Draft:
    """The last answer's opening without its citations, the hard words in it, and the guide's example."""
    parts = sections(guide.text)
    opening = [
        line for line in sections(last_answer).get(SUMMARY, []) if line.removeprefix("- ") in guide.text
    ]
    summary = [_CITATION.sub("", line) for line in opening[:3] or parts[SUMMARY]]
    glosses = [
        f"- **{word}**: {plain}입니다."
        for word, plain in WORDING["glosses"].items()
        if word in "".join(summary)
    ]
    examples = [_CITATION.sub("", line) for lines in parts.values() for line in lines if "예를 들어" in line]
    details = [*glosses[:_GLOSSES], *(line for line in examples[:1] if line not in summary)]
    return Draft(
        text=layout({SUMMARY: summary, DETAIL: details, NEXT: parts.get(NEXT, [])[:1]}), uses=[guide]
    )


def fuller(guide: Evidence) -> Draft:
    """The whole guide, with the text of its governing article when that is at hand."""
    parts = sections(guide.text)
    for article in guide.cites[:1]:
        if article.text:
            parts[article.title] = from_law.quoted(article.text)
    return Draft(text=layout(parts), uses=[guide])


def next_steps(guide: Evidence) -> Draft:
    parts = sections(guide.text)
    steps = [line.removeprefix("- ") for line in parts.get(NEXT, [])]
    return Draft(
        text=layout({SUMMARY: steps or parts[SUMMARY], DETAIL: parts.get(DETAIL, []), POINTS: []}),
        uses=[guide],
    )
