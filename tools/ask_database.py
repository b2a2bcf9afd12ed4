"""A data question answered from the catalogue, with no model."""

from pydantic import Field

from core.evidence import ToolResult
from core.reasoning import Args, Turn
from core.settings import MAX_QUESTION_CHARS
from tools.base import tool


class Question(Args):
    question: str = Field(
        min_length=1, max_length=MAX_QUESTION_CHARS, description="A short question in Korean."
    )


@tool(Question, seconds=30)
def ask_database(args: Question, turn: Turn) -> ToolResult:
    """Answer a plain Korean question (a measure, by dimensions, with filters, a period, a top N or a
    comparison) with SQL that code composes from the catalogue. It asks back about any word that the
    catalogue lacks. To write the SQL yourself, use describe_database and query_database."""
    from analytics.composer import answering, understanding

    readings = understanding.understand(turn, args.question)
    if not readings:
        return ToolResult.failure("등록된 데이터베이스에서 이 질문에 맞는 항목을 찾지 못했습니다.")
    return answering.answer(turn, readings)
