"""Holds the draft against the evidence. Its step names the kind of fault, never the draft's words."""

from checks.assessment import assess
from core.state import State, advance, work_of


def judge(state: State) -> State:
    work = work_of(state)
    assert work.draft is not None
    verdict, report = assess(work.turn, work.draft, work.evidence, small_talk=work.plan is None)
    update = advance(work, verdict=verdict, relied_on=tuple(report.relied_on), checks=tuple(report.passed))
    faults = ", ".join(dict.fromkeys(problem.label for problem in report.problems))
    update["steps"] = [
        {"score": verdict.score, "result": f"{verdict.score}점" + (f" ({faults})" if faults else "")}
    ]
    return update
