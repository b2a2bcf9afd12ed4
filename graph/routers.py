"""Pure functions that choose the next node."""

from typing import Literal

from checks.grounding import makes_claims
from core.reasoning import PASS_SCORE
from core.state import MAX_RETRIES, State, Work, work_of


def after_classify(state: State) -> Literal["simple_answer", "planner", "decline", "handoff"]:
    match work_of(state).route.kind:
        case "simple":
            return "simple_answer"
        case "tools":
            return "planner"
        case kind:
            return kind


def after_simple_answer(state: State) -> Literal["judge", "policy_check"]:
    draft = work_of(state).draft
    return "judge" if draft and makes_claims(draft.text) else "policy_check"


def after_compose(state: State) -> Literal["tool_executor", "judge", "decline", "handoff"]:
    work = work_of(state)
    if work.calls:
        return "tool_executor"
    if work.draft is None:
        return _on_failure(work)
    if work.draft.status == "out_of_scope":
        return "decline"
    if work.draft.status == "handed_off" or (
        work.draft.status == "unverified" and _on_failure(work) == "handoff"
    ):
        return "handoff"
    return "judge"


def after_judge(state: State) -> Literal["policy_check", "planner", "compose", "decline", "handoff"]:
    work = work_of(state)
    assert work.verdict is not None and work.draft is not None
    if work.verdict.score >= PASS_SCORE:
        return "policy_check"
    if work.plan is None:
        return "planner"  # Small talk that made a claim needs evidence after all.
    # The embedded reasoner would write the same draft again.
    if work.retries < MAX_RETRIES and work.draft.author == "model":
        return "compose"
    return _on_failure(work)


def _on_failure(work: Work) -> Literal["decline", "handoff"]:
    return "handoff" if work.turn.profile.on_failure == "handoff" else "decline"
