"""Puts a rule's decision into words: the verdict, what it rests on, and what to do by when."""

from collections.abc import Mapping
from typing import Any

from core.case import UNKNOWN
from core.evidence import Action, Evidence, Json, ToolResult
from core.reasoning import Turn
from core.wordlists import beside
from housing import rules
from housing.calculators.phrasing import fill
from housing.case.facts import declared
from housing.verdicts import Rule
from housing.verdicts.engine import Branch, Decision, Outcome, decide
from ingest import laws
from ingest.laws.citations import find_citations
from korean.particles import settle

_MOST_BRANCHES = 4


def apply(rule: Rule, turn: Turn) -> ToolResult:
    """`data` has the lines by section, the facts that were read, and the one that is still needed."""
    known = {key: one.value for key, one in turn.known.items()}
    decision = decide(rule.logic, known, turn.today, rules.load(turn.settings.home))
    used = [key for key in decision.read if known.get(key, UNKNOWN) != UNKNOWN]
    stated = [key for key in used if turn.known[key].source != "derived" and key not in ("role", "deal")]
    lines = _lines(rule, decision, known, stated)
    needs = decision.needs if known.get(decision.needs or "") != UNKNOWN else None
    data: Json = {"lines": lines, "read": decision.read, "needs": needs, "assumed": decision.assumed}
    data["has_case"] = bool(set(used) - {"role", "deal", "property"})
    result = ToolResult(summary="사안에 맞춰 따질 내용이 없습니다.", data=data, understood=stated)
    if needs:
        result.summary = result.missing = _question(needs, known)
    if settled := decision.settled:
        result.summary = lines["verdict"][0].replace("**", "")
        result.actions = _actions(rule, settled, known)
        result.data["computed"] = bool(settled.values)
    if text := "\n".join(line for section in lines.values() for line in section):
        named = dict.fromkeys((c.law, c.article) for c in find_citations(text) if c.law)
        cites = [found for law, article in named if (found := laws.cite(turn.settings, law, article))]
        today = turn.today.isoformat()
        result.evidence = [Evidence(kind="fact", title="사안 판단", text=text, cites=cites, effective=today)]
    return result


def _say(name: str, **values: Any) -> str:
    return settle(fill(beside(__file__)[name], values))


def _question(key: str, known: Mapping[str, Any]) -> str:
    fact = declared()[key]
    return _say("exact_day", said=fact.phrase(known[key])) if key in known else fact.ask


def _lines(rule: Rule, decision: Decision, known: Json, stated: list[str]) -> dict[str, list[str]]:
    lines: dict[str, list[str]] = {"verdict": [], "branches": [], "because": [], "next": []}
    if settled := decision.settled:
        lines["verdict"] = [_worded(rule, settled, "verdict", known)]
        lines["next"] = [action.text for action in _actions(rule, settled, known)]
    elif any(branch.outcome for branch in decision.branches) and len(decision.branches) <= _MOST_BRANCHES:
        lines["branches"] = [line for one in decision.branches if (line := _branch(rule, one, known))]
        if known.get(key := decision.needs or "") == UNKNOWN:
            lines["next"] = [_say("unknown", label=declared()[key].label)]
    else:
        return lines
    if stated:
        lines["because"].append(
            _say("because", facts=", ".join(declared()[k].phrase(known[k]) for k in stated))
        )
    if assumed := [f"‘{declared()[key].phrase(value)}’" for key, value in decision.assumed.items()]:
        lines["because"].append(_say("assumed", facts=", ".join(assumed)))
    return lines


def _branch(rule: Rule, branch: Branch, known: Json) -> str | None:
    given = ", ".join(
        beside(__file__)["either"].join(declared()[key].choices[value] for value in values)
        for key, values in branch.given.items()
    )
    if branch.outcome:
        return _say(
            "branch", given=given, verdict=_worded(rule, branch.outcome, "verdict", known).replace("**", "")
        )
    return branch.needs and _say("branch_waits", given=given, label=declared()[branch.needs].label)


def _worded(rule: Rule, outcome: Outcome, part: str, known: Json) -> str:
    """`landlord_verdict` and `landlord_next` speak to the other side. A tenant's next step is not theirs."""
    words = rule.outcomes[outcome.name]
    template = words.get(part, "")
    if known.get("role") == "landlord":
        template = words.get(f"landlord_{part}", template if part == "verdict" else "")
    return settle(fill(template, outcome.values))


def _actions(rule: Rule, outcome: Outcome, known: Json) -> list[Action]:
    due = outcome.values.get(rule.outcomes[outcome.name].get("due"))
    text = _worded(rule, outcome, "next", known)
    return [Action(date=due and due.isoformat(), text=text)] if text else []
