"""The operator's pages. Each shows what the REST route of the same name returns."""

from collections.abc import Callable

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse

from core.evidence import Json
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
def inbox(request: Request, site: Here, closed: bool = False) -> HTMLResponse:
    return _guarded(
        request, site, "inbox", lambda: {"tickets": operator.inbox(site, closed), "closed": closed}
    )


@router.get("/tickets/{ticket_id}")
def ticket(request: Request, ticket_id: str, site: Here) -> HTMLResponse:
    return _guarded(request, site, "ticket", lambda: {"ticket": operator.read_ticket(ticket_id, site)})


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
