"""REST: what an answer refers to. Its sources' texts, and its table, chart and files."""

import asyncio
import re
from datetime import date
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Response
from starlette.exceptions import HTTPException

from analytics import charts, table_csv
from core.answer import Answer
from core.evidence import Evidence, Json
from ingest import guides, laws
from jipsabu import downloads
from jipsabu.web import conversations
from jipsabu.web.failures import not_found
from jipsabu.web.site import Here, User

router = APIRouter(tags=["answers"])
_MESSAGE = "/sessions/{session_id}/messages/{message_id}"


async def _answer(session_id: str, message_id: str, site: Here, user: User) -> Answer:
    # An answer is on the screen a moment before it is stored.
    for run in site.turns.running(user, session_id):
        for name, reply in run.events:
            if name == "answer" and reply.message_id == message_id:
                return Answer.model_validate(reply.answer)
    conversation = await asyncio.to_thread(conversations.load, site.graph, user, session_id)
    for message in conversation.messages:
        if message.id == message_id and message.answer:
            return message.answer
    raise not_found("답변을")


OwnAnswer = Annotated[Answer, Depends(_answer)]


def _download(name: str, suffix: str, content: bytes, media_type: str) -> Response:
    stem = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', "_", name.removesuffix(f".{suffix}"))[:100]
    disposition = (
        f"attachment; filename=\"jipsabu.{suffix}\"; filename*=UTF-8''{quote(stem, safe='')}.{suffix}"
    )
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


@router.get(f"{_MESSAGE}/table.csv", response_class=Response)
def table(answer: OwnAnswer) -> Response:
    if answer.table is None:
        raise not_found("표를")
    return _download("조회 결과", "csv", table_csv.to_csv(answer.table), "text/csv; charset=utf-8")


@router.get(f"{_MESSAGE}/chart.svg", response_class=Response)
async def chart(
    answer: OwnAnswer, site: Here, width: Annotated[int | None, Query(ge=240, le=1600)] = None
) -> Response:
    if answer.chart is None:
        raise not_found("차트를")
    spec = _fitted(answer.chart, width) if width else answer.chart
    return Response(await site.draw(lambda: charts.to_svg(spec)), media_type="image/svg+xml")


def _fitted(spec: Json, width: int) -> Json:
    """Drawn for the reader's screen, since a shrunken drawing has unreadable labels.

    A title cannot wrap inside the drawing, so it is left to the page.
    """
    legend = {"orient": "bottom", "direction": "horizontal", "columns": width // 160, "labelLimit": 140}
    config = spec.get("config", {})
    return {
        **{key: value for key, value in spec.items() if key != "title"},
        "width": width,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "background": "transparent",
        "config": {**config, "legend": {**config.get("legend", {}), **legend}},
    }


@router.get(f"{_MESSAGE}/downloads/{{index}}", response_class=Response)
def file(answer: OwnAnswer, index: int) -> Response:
    """`answer.downloads[index]` as DOCX or iCalendar."""
    if not 0 <= index < len(answer.downloads):
        raise not_found("파일을")
    wanted = answer.downloads[index]
    return _download(wanted.name, wanted.format, *downloads.render(wanted))


@router.get("/source")
def source(
    site: Here,
    law: str = "",
    article: str = "",
    effective: date | None = None,
    number: str = "",
    guide: str = "",
) -> Evidence:
    """The text of a source that an answer gives by reference: an article, a judgment or a guide."""
    if guide:
        found = guides.get(site.settings, guide)
    elif number:
        found = laws.cite_ruling(site.settings, number)
    else:
        found = laws.cite(site.settings, law, article, effective)
    if found is None:
        raise HTTPException(404, "이 자료의 본문은 저장되어 있지 않습니다.")
    return found
