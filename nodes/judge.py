"""Holds the draft against the evidence. Its step says how that went, never the draft's words."""

from checks.assessment import assess, salvage
from core.reasoning import PASS_SCORE, Turn
from core.state import MAX_RETRIES, State, draft_of, evidence_of


def judge(state: State, turn: Turn) -> State:
    draft, evidence = draft_of(state), evidence_of(state)
    verdict = assess(turn, draft, evidence, small_talk=state["plan"] is None)
    update: State = {}
    is_last = state["progress"].retries >= MAX_RETRIES and draft.author == "model"
    if verdict.score < PASS_SCORE and is_last and (saved := salvage(turn, verdict, evidence)):
        update["draft"], verdict = saved
    result = "확인하지 못한 문장을 빼고 통과" if update else "통과"
    step = {"score": verdict.score, "result": result if verdict.score >= PASS_SCORE else "고칠 곳을 찾음"}
    if verdict.faults:
        step["faults"] = list(dict.fromkeys(fault.label for fault in verdict.faults))
    return update | {"verdict": verdict, "steps": [step]}
