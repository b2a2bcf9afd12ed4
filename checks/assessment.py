"""Scores a draft: the code checks, then the reasoner's judgement."""

from collections.abc import Sequence

from checks import grounding, repair
from checks.support import distinct
from core.evidence import Evidence
from core.reasoning import PASS_SCORE, Draft, Turn, Verdict

_TRIMMED = "※ 근거로 확인하지 못한 문장은 답변에서 뺐습니다."


def assess(turn: Turn, draft: Draft, evidence: Sequence[Evidence], *, small_talk: bool = False) -> Verdict:
    """Code goes first, and a draft that it refuses costs no call to the judge."""
    report = grounding.check(turn, draft, evidence, small_talk=small_talk)
    if report.problems:
        reason = "\n".join(dict.fromkeys(problem.detail for problem in report.problems))
        score = max(PASS_SCORE - len(report.problems), 1)
        return Verdict(score=score, reason=reason, faults=report.problems, draft=draft)
    judged = turn.reasoner.judge(turn, draft, distinct([*report.relied_on, *evidence]))
    if judged.score < PASS_SCORE:
        return Verdict(score=judged.score, reason=judged.reason, faults=judged.faults, draft=draft)
    relied_on = distinct([*report.relied_on, *judged.relied_on])
    return judged.model_copy(update={"relied_on": relied_on, "checks": [*report.passed, *judged.checks]})


def salvage(turn: Turn, failed: Verdict, evidence: Sequence[Evidence]) -> tuple[Draft, Verdict] | None:
    """The failed draft without its failed sentences, if what is left passes as an answer."""
    sentences = {fault.sentence for fault in failed.faults}
    text = repair.without(failed.draft.text, sentences) if failed.draft and all(sentences) else None
    if failed.draft is None or text is None:
        return None
    draft = failed.draft.model_copy(update={"text": text})
    verdict = assess(turn, draft, evidence)
    if verdict.score < PASS_SCORE:
        return None
    return draft.model_copy(update={"text": f"{text}\n\n{_TRIMMED}"}), verdict
