"""Scores a draft: the code checks, then the reasoner's judgement."""

from collections.abc import Sequence

from checks import grounding
from core.evidence import Evidence
from core.reasoning import PASS_SCORE, Draft, Turn, Verdict

_MAX_REASONS = 6


def assess(
    turn: Turn, draft: Draft, evidence: Sequence[Evidence], *, small_talk: bool = False
) -> tuple[Verdict, grounding.Report]:
    """Code checks first. A failed one caps the score below the pass mark, whatever the reasoner says."""
    report = grounding.check(turn, draft, evidence, small_talk=small_talk)
    verdict = turn.reasoner.judge(turn, draft, report.relied_on or evidence)
    if not report.problems:
        return verdict, report
    reasons = list(dict.fromkeys(problem.detail for problem in report.problems))[:_MAX_REASONS]
    if verdict.score < PASS_SCORE:
        reasons.append(verdict.reason)
    cap = max(PASS_SCORE - len(report.problems), 1)
    return Verdict(score=min(verdict.score, cap), reason="\n".join(reasons)), report
