"""Runs a profile's daily questions in one conversation, and sets the answers in one HTML page."""

import re
import uuid
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from jinja2 import Environment
from langchain_core.runnables import RunnableConfig
from markupsafe import Markup

from analytics import display
from analytics.charts import to_svg
from core.errors import InputError
from core.evidence import Json, Table
from core.sessions import LOCAL_USER
from graph.erasure import delete_thread
from graph.guarded import GuardedGraph
from jipsabu.web.prose import to_html
from prompts.loader import load_profile

_MARKDOWN_TABLE = re.compile(r"(?:^\|.*\n?)+", re.MULTILINE)


def run(graph: GuardedGraph, profile: str) -> Iterator[tuple[str, Json]]:
    """The conversation is deleted afterwards: the report is its record."""
    questions = load_profile(graph.settings, profile).daily_questions
    if not questions:
        raise InputError(
            f"'{profile}' 프로필에는 daily_questions가 없습니다. 프로필 파일에 질문을 적어 주세요."
        )
    thread = f"report-{uuid.uuid4().hex}"
    config: RunnableConfig = {
        "configurable": {"user_id": LOCAL_USER, "thread_id": thread, "profile": profile}
    }
    try:
        for question in questions:
            yield question, graph.invoke({"question": question}, config)["answer"]
    finally:
        delete_thread(graph, LOCAL_USER, thread)


def _section(question: str, answer: Json) -> Json:
    text, table = answer["text"], answer["table"] and Table.model_validate(answer["table"])
    if table and len(table.rows) == 1 and not _MARKDOWN_TABLE.search(text):
        table = None  # The sentence says it all.
    # The whole table stands where the text has its first rows.
    lead, *rest = _MARKDOWN_TABLE.split(text) if table else re.split(r"\n\n(?=- 조회 조건)", text)
    return {
        "question": question,
        "answered": answer["status"] == "answered",
        "lead": to_html(lead),
        "chart": answer["chart"] and Markup(to_svg(answer["chart"])),
        "table": table,
        "rest": to_html("\n".join(rest)),
        "sql": answer["sql"],
    }


def render(answers: Sequence[tuple[str, Json]], now: datetime) -> str:
    """A page with no script and nothing to fetch."""
    pages = Environment(autoescape=True, trim_blocks=True)
    pages.filters["cell"] = display.cell
    pages.tests["figure"] = display.is_number
    template = pages.from_string(Path(__file__).with_suffix(".html").read_text("utf-8"))
    return template.render(sections=[_section(*pair) for pair in answers], now=now)
