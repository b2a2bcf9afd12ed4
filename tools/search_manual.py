"""Whole entries of the support manual."""

from pydantic import Field

from core.evidence import ToolResult
from core.reasoning import Args, Turn
from core.settings import MAX_QUESTION_CHARS
from ingest import documents, manual
from tools.base import tool

_RIVAL = 0.01
"""Beside an answer, an entry with this chance is still offered."""


class ManualArgs(Args):
    query: str = Field(min_length=1, max_length=MAX_QUESTION_CHARS, description="The question, in Korean.")
    after: str = Field(
        default="", max_length=MAX_QUESTION_CHARS, description="The question before, if this one leans on it."
    )
    top_k: int = Field(default=4, ge=1, le=10, description="How many entries to return.")


@tool(ManualArgs, seconds=60)
def search_manual(args: ManualArgs, turn: Turn) -> ToolResult:
    """Search the operator's customer manual. Returns whole FAQ rows or sections, nearest first; the nearest
    may still not answer the question."""
    collections = turn.profile.collections
    matches = manual.rank(manual.load(turn.settings, collections), args.query, args.top_k, after=args.after)
    evidence = [match.entry.evidence.model_copy(update={"score": round(match.score, 3)}) for match in matches]
    answers = bool(matches) and matches[0].answers
    near = [match for match in matches if match.score >= _RIVAL] if answers else []
    if not answers:
        near = matches if any(match.is_near for match in matches) else []
        # The general search may have vectors that know meaning, and a model can judge what they find.
        passages = (p for name in collections for p in documents.search(turn.settings, args.query, name, 2))
        evidence += [p for p in passages if not any(p.text in known.text for known in evidence)]
    return ToolResult(
        summary=f"안내서에서 찾았습니다: {evidence[0].title}"
        if answers
        else "안내서에서 꼭 맞는 항목을 찾지 못했습니다.",
        evidence=evidence,
        data={"first_answers": answers, "near": [match.entry.name for match in near]},
    )
