"""REST for the operator. The gate lets no one else reach a path under `/api/operator`."""

import asyncio
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Query, Request, Response, UploadFile
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from core import sign_outs, unanswered
from core.errors import InputError
from core.evidence import Json
from core.tickets import Ticket
from graph import desk
from housing.files.attach import check_size
from ingest import documents, guides
from jipsabu.doctor import Finding, examine
from jipsabu.identity import OPERATOR_SECONDS
from jipsabu.web.gate import OPERATOR_COOKIE, set_cookie
from jipsabu.web.site import Here

router = APIRouter(prefix="/operator", tags=["operator"])
Page = Annotated[int, Query(ge=1, le=10**6)]


@router.post("/session", status_code=204)
def sign_in(request: Request, response: Response, site: Here) -> None:
    """Trade the bearer token for a cookie, so that a browser need not keep the token."""
    if "authorization" in request.headers:  # A cookie must not be able to renew itself.
        set_cookie(request, response, OPERATOR_COOKIE, site.cookies.sign_operator(), OPERATOR_SECONDS)


@router.delete("/session", status_code=204)
def sign_out(request: Request, response: Response, site: Here) -> None:
    if session := site.cookies.operator_session(request.cookies.get(OPERATOR_COOKIE)):
        sign_outs.add(site.store, session)
    response.delete_cookie(OPERATOR_COOKIE)


@router.get("/tickets")
def inbox(site: Here, closed: bool = False, page: Page = 1) -> list[Ticket]:
    """The most urgent first, 200 to a page."""
    return desk.inbox(site.graph, closed, page)


@router.get("/tickets/{ticket_id}")
def read_ticket(ticket_id: str, site: Here) -> Ticket:
    return desk.ticket(site.graph, ticket_id)


@router.get("/tickets/{ticket_id}/files")
def read_files(ticket_id: str, site: Here) -> list[Json]:
    """The name and masked text of each file in an open ticket's conversation."""
    return [file.model_dump(include={"name", "pages"}) for file in desk.files(site.graph, ticket_id)]


@router.post("/tickets/{ticket_id}/reply")
async def reply(ticket_id: str, text: Annotated[str, Body(embed=True)], site: Here) -> Ticket:
    ticket = await asyncio.to_thread(desk.reply, site.graph, ticket_id, text)
    site.changes.announce(ticket.thread_id)
    return ticket


@router.post("/tickets/{ticket_id}/close")
async def close(ticket_id: str, site: Here, text: Annotated[str, Body(embed=True)] = "") -> Ticket:
    """`text`, if given, is sent first as a last reply."""
    ticket = await asyncio.to_thread(desk.close, site.graph, ticket_id, text)
    site.changes.announce(ticket.thread_id)
    return ticket


@router.get("/collections")
def list_collections(site: Here) -> dict[str, list[Json]]:
    """The documents of each collection."""
    return {
        name: documents.list_documents(site.settings, name) for name in documents.collections(site.settings)
    }


@router.post("/collections/{collection}/documents", status_code=201)
async def add_document(collection: str, file: UploadFile, site: Here) -> Json:
    """Index a file for every user, in place of any document of that name."""
    check_size(file.size or 0)
    name = file.filename or ""
    return asdict(
        await site.read_file(lambda: documents.add_upload(site.settings, collection, name, file.file.read()))
    )


@router.post("/collections/{collection}/urls", status_code=201)
async def add_url(collection: str, url: Annotated[str, Body(embed=True)], site: Here) -> Json:
    # Anything else would be taken for a path on the server.
    if not url.lower().startswith(("http://", "https://")):
        raise InputError("http:// 또는 https://로 시작하는 주소를 넣어 주세요.")
    report = await site.read_file(lambda: documents.ingest(site.settings, [url], collection))
    if report.failed:
        raise InputError(" ".join(report.failed.values()))
    return asdict(report)


@router.delete("/collections/{collection}/documents", status_code=204)
def remove_document(collection: str, name: str, site: Here) -> None:
    documents.remove(site.settings, collection, name)


@router.get("/laws")
def law_status(site: Here) -> Json:
    """What is stored, and in `load` how the latest load is going."""
    load = site.law_sync.progress  # Read first, so that `done` never comes with the counts from before.
    return {**guides.law_status(site.settings), "load": load}


@router.post("/laws", status_code=202)
def load_laws(site: Here, folder: Annotated[str, Body(embed=True)] = "") -> Json:
    """Begin loading statutes from a folder on the server, or without one from the public mirror."""
    site.law_sync.start(Path(folder.strip()) if folder.strip() else None)
    return site.law_sync.progress


@router.get("/doctor")
def doctor(site: Here) -> list[Finding]:
    return examine(site.settings)


@router.get("/unanswered")
def list_unanswered(site: Here) -> list[unanswered.Topic]:
    """The questions that users sent in, by nearest guide."""
    return unanswered.by_topic(site.store)


@router.get("/metrics", response_class=Response)
def metrics(site: Here) -> Response:
    """In Prometheus's text form, for this process."""
    return Response(site.metrics.text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
