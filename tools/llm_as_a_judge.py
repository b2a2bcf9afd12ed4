"""The judge as a tool."""

from dataclasses import replace

from pydantic import Field

from checks.assessment import assess
from core.evidence import Evidence, ToolResult
from core.privacy import mask
from core.reasoning import PASS_SCORE, Args, Draft, Turn
from core.settings import MAX_QUESTION_CHARS
from ingest import laws
from ingest.laws.citations import find_citations
from tools.base import tool


class JudgeArgs(Args):
    question: str = Field(min_length=1, max_length=MAX_QUESTION_CHARS)
    answer: str = Field(min_length=1, max_length=MAX_QUESTION_CHARS, description="The Korean answer to score")
    evidence: list[str] = Field(
        default_factory=list,
        max_length=20,
        description="Passages that it rests on. Cited articles are looked up",
    )


@tool(JudgeArgs, seconds=90)
def llm_as_a_judge(args: JudgeArgs, turn: Turn) -> ToolResult:
    """Score an answer from 0 to 5 with a reason, after holding its articles and figures against the evidence.
    It passes at 4."""
    evidence = [
        Evidence(kind="document", title="자료", text=mask(t[:MAX_QUESTION_CHARS])) for t in args.evidence
    ]
    named = {(c.law, c.article) for c in find_citations(args.answer) if c.law}
    evidence += filter(None, (laws.cite(turn.settings, law, article) for law, article in sorted(named)))
    profile = turn.profile.model_copy(update={"required_sections": []})
    turn = replace(turn, question=mask(args.question), profile=profile)
    verdict = assess(turn, Draft(text=mask(args.answer), author="model"), evidence)
    shown = verdict.model_dump(include={"score", "reason", "checks", "faults"})
    return ToolResult(
        summary=f"{verdict.score}점: {verdict.reason}",
        notices=turn.usage.fallbacks[:1],
        data={**shown, "passed": verdict.score >= PASS_SCORE},
    )
