"""The last gate: rewrites what is unsafe, then sends the answer."""

from checks import grounding, policy
from core.reasoning import Draft, Turn
from core.state import State, draft_of, evidence_of
from nodes.delivery import deliver


def policy_check(state: State, turn: Turn) -> State:
    draft, verdict = draft_of(state), state["verdict"]
    findings = policy.inspect(draft, evidence_of(state))
    if findings or (turn.profile.always_review_policy and draft.author == "model"):
        text = _rewritten(state, turn, draft, [finding.advice for finding in findings])
        draft = draft.model_copy(update={"text": text})
    relied_on, checks = (verdict.relied_on, verdict.checks) if verdict else ([], [])
    update = deliver(state, turn, draft, state["observations"], relied_on, checks)
    fired = ", ".join(dict.fromkeys(finding.label for finding in findings))
    update["steps"] = [{"result": f"고쳐 씀 ({fired})" if fired else "통과"}]
    return update


def _rewritten(state: State, turn: Turn, draft: Draft, advice: list[str]) -> str:
    """A model's rewrite is a new draft, so it must pass the code checks and the rules again."""
    evidence = evidence_of(state)
    if draft.author == "model":
        rewrite = draft.model_copy(update={"text": turn.reasoner.review(turn, draft.text, advice)})
        if not grounding.check(turn, rewrite, evidence, small_talk=state["plan"] is None).problems:
            draft = rewrite
    return policy.repair(draft, evidence)
