"""Passages from the profile's document collections, and the shipped guides that match."""

from pydantic import Field

from core.evidence import ToolResult
from core.reasoning import Args, Turn
from ingest import documents, guides
from tools.base import tool

_GUIDES = 3


class SearchArgs(Args):
    query: str = Field(min_length=1, description="What to find, in Korean: a question or its key words.")
    collection: str | None = Field(default=None, description="Leave empty to search all of the profile's.")
    top_k: int = Field(default=5, ge=1, le=20, description="How many passages to return.")


@tool(SearchArgs, seconds=60)
def search_vector_store(args: SearchArgs, turn: Turn) -> ToolResult:
    """Search the plain-language guides and the operator's documents. Passages come with file and page."""
    allowed = turn.profile.collections
    if args.collection and args.collection not in allowed:
        return ToolResult.failure(
            f"이 프로필에서 찾을 수 있는 문서 모음은 다음뿐입니다: {', '.join(allowed) or '없음'}"
        )
    names = [args.collection] if args.collection else allowed
    found = [documents.find(turn.settings, args.query, name, args.top_k) for name in names]
    # Scores of different collections do not compare, so they take turns by rank.
    ranked = sorted(
        (pair for f in found for pair in enumerate(f.evidence)), key=lambda p: (p[0], -p[1].score)
    )
    passages = [passage for _, passage in ranked[: args.top_k]]
    matching = guides.search(turn.settings, args.query, names, min(args.top_k, _GUIDES)) if names else []
    return ToolResult(
        summary=f"안내 글 {len(matching)}건, 문서 {len(passages)}건을 찾았습니다.",
        evidence=[*matching, *passages],
        notices=list(dict.fromkeys(notice for each in found for notice in each.notices)),
    )
