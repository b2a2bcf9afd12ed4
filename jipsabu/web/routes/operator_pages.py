"""The operator's pages. Each shows what the REST route of the same name returns."""

from collections.abc import Callable

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse

from core.evidence import Json
from graph import desk
from jipsabu.web.rendering import page, render
from jipsabu.web.routes import operator
from jipsabu.web.site import Here, Site
from prompts.loader import load_profile, profile_names

router = APIRouter(prefix="/operator")


def _guarded(request: Request, site: Site, template: str, values: Callable[[], Json]) -> HTMLResponse:
    if not request.state.operator:
        html = render(request, "operator/sign_in.html", is_open=site.tokens.has_operator)
        return HTMLResponse(html, 401, {"WWW-Authenticate": "Bearer"})
    return page(request, f"operator/{template}.html", tab=template, **values())


@router.get("")
def inbox(request: Request, site: Here, closed: bool = False, page: operator.Page = 1) -> HTMLResponse:
    def values() -> Json:
        tickets = operator.inbox(site, closed, page)
        return {"tickets": tickets, "closed": closed, "next_page": len(tickets) == desk.PAGE and page + 1}

    return _guarded(request, site, "inbox", values)


@router.get("/tickets/{ticket_id}")
def ticket(request: Request, ticket_id: str, site: Here) -> HTMLResponse:
    def values() -> Json:
        return {
            "ticket": operator.read_ticket(ticket_id, site),
            "files": operator.read_files(ticket_id, site),
        }

    return _guarded(request, site, "ticket", values)


@router.get("/unanswered")
def unanswered(request: Request, site: Here) -> HTMLResponse:
    return _guarded(request, site, "unanswered", lambda: {"topics": operator.list_unanswered(site)})


@router.get("/documents")
def documents(request: Request, site: Here) -> HTMLResponse:
    def values() -> Json:
        profiles = (load_profile(site.settings, name) for name in profile_names(site.settings))
        searched: Json = {name: [] for profile in profiles for name in profile.collections}
        return {"collections": searched | operator.list_collections(site)}

    return _guarded(request, site, "documents", values)


@router.get("/laws")
def laws(request: Request, site: Here) -> HTMLResponse:
    return _guarded(request, site, "laws", lambda: {"status": operator.law_status(site)})


@router.get("/doctor")
def doctor(request: Request, site: Here) -> HTMLResponse:
    return _guarded(request, site, "doctor", lambda: {"findings": operator.doctor(site)})
