"""The last gate: rewrites what is unsafe, adds the cautions that may not be lost, then sends the answer."""

from checks import cautions, grounding, policy
from core.reasoning import Turn
from core.state import State, draft_of, evidence_of
from nodes.delivery import deliver


def policy_check(state: State, turn: Turn) -> State:
    draft, verdict, evidence = draft_of(state), state["verdict"], evidence_of(state)
    relied_on, checks = (verdict.relied_on, verdict.checks) if verdict else ([], [])
    by_model, small_talk = draft.author == "model", state["plan"] is None
    findings = policy.inspect(draft, evidence)
    if findings or (turn.profile.always_review_policy and by_model):
        judged = draft.text
        if by_model:
            # A model's rewrite is a new draft, so it must pass the code checks and the rules again.
            text = turn.reasoner.review(turn, draft.text, [finding.advice for finding in findings])
            rewrite = draft.model_copy(update={"text": text})
            if not grounding.check(turn, rewrite, evidence, small_talk=small_talk).problems:
                draft = rewrite
        draft = draft.model_copy(update={"text": policy.repair(draft, evidence)})
        if checks and draft.text != judged:
            checks = grounding.check(turn, draft, evidence, small_talk=small_talk).passed
    if by_model and draft.status == "answered" and turn.profile.expert_notice and not small_talk:
        draft = draft.model_copy(update={"text": cautions.added(turn.question, draft.text)})

    # The embedded reasoner, standing in, wrote from its own calls alone.
    stood_in = turn.usage.model_is_down and not by_model
    seen = [one for one in state["observations"] if not (stood_in and one.call.by_model)]
    update = deliver(state, turn, draft, seen, relied_on, checks)
    fired = ", ".join(dict.fromkeys(finding.label for finding in findings))
    update["steps"] = [{"result": f"고쳐 씀 ({fired})" if fired else "통과"}]
    return update
