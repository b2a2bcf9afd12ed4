"""The user's pages, and the fragments that their script asks for."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from itertools import cycle, islice
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from starlette.responses import HTMLResponse

from core import attachments, sessions
from core.evidence import Evidence, Json
from housing.case import editing
from jipsabu.web import conversations
from jipsabu.web.failures import not_found
from jipsabu.web.rendering import page, render
from jipsabu.web.routes import answers, personal
from jipsabu.web.schemas import Ask, Conversation, Message, Reply
from jipsabu.web.site import Allowed, Here, Site, User
from jipsabu.web.streams import EventStream, watch
from jipsabu.web.turns import Event, Run
from prompts.loader import load_profile

router = APIRouter()
SHOWN_MESSAGES = 60
After = Annotated[int, Query(ge=0)]


def _frame(request: Request, site: Site, user: str) -> Json:
    """What the side bar shows."""
    profiles = {name: load_profile(site.settings, name) for name in request.state.access.profiles()}
    return {"profiles": profiles, "sessions": sessions.list_all(site.store, user), "settings": site.settings}


def _case(site: Site, user: str) -> Json:
    return {"facts": editing.entries(site.store, user), "groups": editing.GROUPS}


def _file_names(site: Site, user: str, messages: Sequence[Message]) -> dict[str, str]:
    wanted = {attachment_id for message in messages for attachment_id in message.attachments}
    found = (attachments.find(site.store, user, attachment_id) for attachment_id in wanted)
    return {attachment.id: attachment.name for attachment in found if attachment}


def _html(request: Request, site: Site, session_id: str, message: Message, **more: object) -> str:
    names = _file_names(site, request.state.user, [message])
    return render(request, "message.html", session_id=session_id, message=message, file_names=names, **more)


def _asked(run: Run) -> Message:
    return Message(id="", role="user", text=run.question, attachments=run.attachments)


@router.api_route("/", methods=["GET", "HEAD"])
def home(request: Request, site: Here, user: User, access: Allowed, profile: str = "") -> HTMLResponse:
    chosen = load_profile(site.settings, profile or access.profiles()[0])
    access.check(chosen.name)
    return page(
        request, "chat.html", **_frame(request, site, user), profile=chosen, messages=[], daily_done=0
    )


@router.get("/c/{session_id}")
def chat(request: Request, session_id: str, site: Here, user: User, whole: bool = False) -> HTMLResponse:
    # Asked first: a turn that ends in between is then shown twice for a moment, rather than never.
    working = [_asked(run) for run in site.turns.running(user, session_id)]
    conversation, frame = conversations.load(site.graph, user, session_id), _frame(request, site, user)
    profile = frame["profiles"].get(conversation.profile) or next(iter(frame["profiles"].values()))
    messages = [*(conversation.messages if whole else conversation.messages[-SHOWN_MESSAGES:]), *working]
    asked = [message.text for message in conversation.messages if message.role == "user"]
    asked += [message.text for message in working if [message.text] != asked[-1:]]
    # 자동실행 goes on from where it stopped, unless the user has asked something of their own.
    only_daily = asked == list(islice(cycle(profile.daily_questions), len(asked)))
    return page(
        request,
        "chat.html",
        **frame,
        profile=profile,
        session_id=session_id,
        conversation=conversation,
        messages=messages,
        is_cut=not whole and len(conversation.messages) > SHOWN_MESSAGES,
        is_working=bool(working),
        file_names=_file_names(site, user, messages),
        daily_done=len(asked) if only_daily else None,
    )


@router.get("/c/{session_id}/{message_id}/report")
def printable_report(request: Request, session_id: str, answer: answers.OwnAnswer) -> HTMLResponse:
    if answer.report is None:
        raise not_found("보고서를")
    return page(request, "print.html", report=answer.report, session_id=session_id)


@router.get("/me")
def me(request: Request, site: Here, user: User) -> HTMLResponse:
    kept = {**_case(site, user), "uploads": personal.list_uploads(site, user)}
    return page(request, "me.html", **_frame(request, site, user), **kept)


@router.get("/page/case")
def case_card(request: Request, site: Here, user: User) -> HTMLResponse:
    return page(request, "case.html", **_case(site, user))


@router.get("/page/source")
def source(request: Request, found: Annotated[Evidence, Depends(answers.source)]) -> HTMLResponse:
    return page(request, "source.html", source=found)


@router.post("/page/ask")
async def ask(request: Request, body: Ask, site: Here, user: User, after: After = 0) -> EventStream:
    """`/api/ask/stream` in HTML. `after` is how many stored messages the page has."""
    run = await site.turns.start(user, body, request.state.access)

    def answered(reply: Reply) -> str:
        message = Message(id=reply.message_id or "", role="assistant", text="", answer=reply.answer)
        return _html(request, site, run.session_id, message, aside=reply.aside)

    def stored(reply: Reply) -> Json:
        conversation = conversations.load(site.graph, user, run.session_id)
        profiles = {run.profile: load_profile(site.settings, run.profile)}
        row = render(
            request, "sessions.html", sessions=[conversation], profiles=profiles, session_id=run.session_id
        )
        return {**_tail(request, site, conversation, after, reply.message_id), "session": row}

    async def events() -> AsyncIterator[Event]:
        asked = await asyncio.to_thread(_html, request, site, run.session_id, _asked(run))
        yield "start", {"session_id": run.session_id, "html": asked}
        async for name, data in run.follow():
            if name == "step":
                yield name, {"html": render(request, "step.html", step=data)}
            elif name != "answer":
                yield name, data
            elif data.message_id:
                yield name, {"html": await asyncio.to_thread(answered, data)}
        yield "stored", await asyncio.to_thread(stored, await run.reply())

    return EventStream(events())


@router.get("/page/watch/{session_id}")
def follow(request: Request, session_id: str, site: Here, user: User, after: After = 0) -> EventStream:
    conversations.owned(site.graph, user, session_id)

    async def events() -> AsyncIterator[Event]:
        sent, seen = after, None
        async for conversation in watch(site, user, session_id):
            if conversation == seen:
                yield "ping", None
                continue
            yield "stored", await asyncio.to_thread(_tail, request, site, conversation, sent)
            sent, seen = len(conversation.messages), conversation
        if not site.changes.closed:
            yield "done", {}

    return EventStream(events())


def _tail(
    request: Request, site: Site, conversation: Conversation, after: int, sent: str | None = None
) -> Json:
    """The stored messages that the page lacks, in order. The answer just `sent` goes by id alone."""
    messages = [
        {"id": one.id, "html": None if one.id == sent else _html(request, site, conversation.id, one)}
        for one in conversation.messages[after:]
    ]
    desk = conversation.model_dump(include={"handed_off", "with_a_person"})
    return {"messages": messages, "count": len(conversation.messages), **desk}
