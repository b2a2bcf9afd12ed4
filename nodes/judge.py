"""Holds the draft against the evidence. Its step names the kind of fault, never the draft's words."""

from checks.assessment import assess
from core.reasoning import Turn
from core.state import State, draft_of, evidence_of


def judge(state: State, turn: Turn) -> State:
    verdict, report = assess(turn, draft_of(state), evidence_of(state), small_talk=state["plan"] is None)
    faults = ", ".join(dict.fromkeys(problem.label for problem in report.problems))
    result = f"{verdict.score}점" + (f" ({faults})" if faults else "")
    return {
        "verdict": verdict.model_copy(update={"relied_on": report.relied_on, "checks": report.passed}),
        "steps": [{"score": verdict.score, "result": result}],
    }
