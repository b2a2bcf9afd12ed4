"""Says what is remembered, acknowledges what was told, and forgets what it is asked to."""

from collections.abc import Sequence

from core.case import Said
from core.evidence import Evidence
from core.markdown import escape
from core.reasoning import Draft, Fact, Observation, Plan, ToolCall, Turn
from core.wordlists import beside
from housing.case import earlier
from reasoners.embedded.reading.naming import names

_MOST_FACTS = 16


def plan(turn: Turn) -> Plan | None:
    assert turn.route is not None and turn.route.reading is not None
    topic = turn.route.asked[0].topic or ""
    calls = [ToolCall(tool="get_user_summary")] if "get_user_summary" in turn.profile.tools else []
    return Plan(
        refine_question=turn.question, intention=topic.partition(".")[2], tool_plan=calls, follows=True
    )


def compose(turn: Turn, plan: Plan, seen: Sequence[Observation]) -> Draft:
    assert turn.route is not None and turn.route.reading is not None
    words, told = (
        beside(__file__),
        [said for said in turn.route.reading.facts if said.mode != "supposed" and said.sure],
    )
    if plan.intention == "erase" and not told:
        return Draft(text=f"## 핵심 요약\n{words['erase']}", uses=[])
    if plan.intention == "tells" and not told:
        return Draft(text=words["not_understood"], status="needs_info", uses=[])
    known = sorted(turn.memory, key=lambda fact: not _is_meant(turn, fact, told))[:_MOST_FACTS]
    if not known and plan.intention != "erase":
        return Draft(text=words["nothing"], status="needs_info", uses=[])
    opening = words["withdrawn" if plan.intention == "erase" else plan.intention]
    opening += f" {words['left']}" if plan.intention == "erase" and known else ""
    lines = "".join(f"\n- {fact.label}: {escape(fact.value)}" for fact in known)
    text = f"## 핵심 요약\n{opening}{lines}\n\n## 추가 확인\n{words['next']}"
    return Draft(text=text, uses=[Evidence(kind="fact", title="말씀해 주신 내용", text=lines)])


def _is_meant(turn: Turn, fact: Fact, told: Sequence[Said]) -> bool:
    key = earlier.MEMORY_KEYS.get(fact.key, fact.key.rpartition(".")[2])
    return any(said.key == key for said in told) or names(turn.question, key, fact.label)
