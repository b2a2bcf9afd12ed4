"""Passages from the files attached in this thread. They are searched in memory, by keywords alone."""

from pydantic import Field

from core import attachments
from core.evidence import ToolResult
from core.reasoning import Args, Turn
from core.settings import MAX_QUESTION_CHARS
from tools.base import tool

_MOST_FILES = 10


class AttachmentArgs(Args):
    query: str = Field(
        default="",
        max_length=MAX_QUESTION_CHARS,
        description="Korean words that the passage would contain. Leave empty for an overview of the files.",
    )
    file: str | None = Field(default=None, description="One file's name. Leave empty for all.")
    top_k: int = Field(default=5, ge=1, le=20, description="How many passages to return.")


@tool(AttachmentArgs)
def search_attachments(args: AttachmentArgs, turn: Turn) -> ToolResult:
    """Search the files that the user attached in this conversation. Passages come with file and page."""
    stored = (attachments.find(turn.store, turn.user_id, each) for each in reversed(turn.attachments))
    files = [file for file in stored if file]
    if not files:
        return ToolResult.failure("이 대화에 첨부된 파일이 없습니다. 파일을 먼저 올려 주세요.")
    chosen = [file for file in files if not args.file or file.name == args.file][:_MOST_FILES]
    if not chosen:
        return ToolResult.failure(
            f"그 이름의 첨부 파일은 없습니다. 있는 파일: {', '.join(f.name for f in files)}"
        )
    from ingest.documents import attached

    if args.query.strip():
        passages = attached.search(chosen, args.query, args.top_k)
    else:
        passages = attached.overview(chosen, args.top_k)
    return ToolResult(summary=f"첨부 파일에서 {len(passages)}곳을 찾았습니다.", evidence=passages)
