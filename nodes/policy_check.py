"""The last gate: rewrites what is unsafe, then sends the answer."""

from checks import grounding, policy
from core.reasoning import Draft
from core.state import State, Work, work_of
from nodes.delivery import deliver


def policy_check(state: State) -> State:
    work = work_of(state)
    assert work.draft is not None
    findings = policy.inspect(work.draft, work.evidence)
    text = work.draft.text
    if findings or (work.turn.profile.always_review_policy and work.draft.author == "model"):
        text = _rewritten(work, work.draft, [finding.advice for finding in findings])
    update = deliver(state, work, work.draft.model_copy(update={"text": text}))
    fired = ", ".join(dict.fromkeys(finding.label for finding in findings))
    update["steps"] = [{"result": f"고쳐 씀 ({fired})" if fired else "통과"}]
    return update


def _rewritten(work: Work, draft: Draft, advice: list[str]) -> str:
    """A model's rewrite is a new draft, so it must pass the code checks and the rules again."""
    if draft.author == "model":
        rewrite = draft.model_copy(update={"text": work.turn.reasoner.review(work.turn, draft.text, advice)})
        if not grounding.check(work.turn, rewrite, work.evidence, small_talk=work.plan is None).problems:
            draft = rewrite
    return policy.repair(draft, work.evidence)
