"""Pure functions that choose the next node."""

from typing import Literal

from checks.grounding import explains, makes_claims
from core.reasoning import PASS_SCORE
from core.state import MAX_RETRIES, State, draft_of, route_of


def after_classify(state: State) -> Literal["simple_answer", "planner", "decline", "handoff"]:
    match route_of(state).kind:
        case "simple":
            return "simple_answer"
        case "tools":
            return "planner"
        case kind:
            return kind


def after_simple_answer(state: State) -> Literal["judge", "policy_check"]:
    return "judge" if makes_claims(draft_of(state).text) else "policy_check"


def after_compose(state: State) -> Literal["tool_executor", "judge", "decline", "handoff"]:
    draft = state["draft"]
    if draft is None:
        return "tool_executor" if state["progress"].calls else _on_failure(state)
    if draft.status == "out_of_scope":
        return "decline"
    if draft.status == "handed_off" or (_gives_up(state) and not explains(draft)):
        return "handoff"
    return "judge"


def after_judge(state: State) -> Literal["policy_check", "planner", "compose", "decline", "handoff"]:
    verdict = state["verdict"]
    if _gives_up(state):
        return "handoff"
    if verdict and verdict.score >= PASS_SCORE:
        return "policy_check"
    if state["plan"] is None:
        return "planner"  # Small talk that made a claim needs evidence after all.
    if draft_of(state).author != "model":
        return _on_failure(state)  # The embedded reasoner would write the same draft again.
    # When retries are spent the embedded reasoner writes, unless the profile prefers a person.
    is_spent = state["progress"].retries >= MAX_RETRIES
    return "handoff" if is_spent and _on_failure(state) == "handoff" else "compose"


def _gives_up(state: State) -> bool:
    return draft_of(state).status == "unverified" and _on_failure(state) == "handoff"


def _on_failure(state: State) -> Literal["decline", "handoff"]:
    return "handoff" if state["progress"].on_failure == "handoff" else "decline"
