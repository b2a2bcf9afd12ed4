"""Templates and their filters."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup, escape
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from analytics import display
from core.evidence import Json
from core.settings import MAX_QUESTION_CHARS, MAX_UPLOAD_BYTES
from core.wordlists import beside
from graph.admission import MAX_ATTACHMENTS
from jipsabu.downloads import BLANK
from jipsabu.offers import bare, due, step_line
from jipsabu.web import prose
from jipsabu.web.failures import explain
from jipsabu.web.report import render_report


def _day(iso: str | None) -> str:
    try:
        day = datetime.fromisoformat(iso or "")
    except ValueError:
        return iso or ""
    return f"{day.year}. {day.month}. {day.day}."


def _moment(iso: str) -> str:
    return f"{_day(iso)} {iso[11:16]}"


def _link(url: object) -> str:
    """An address from outside is a link only if it is a web address."""
    return url if isinstance(url, str) and url.lower().startswith(("http://", "https://")) else ""


def _numeric_columns(rows: list[list[Any]]) -> set[int]:
    return {place for row in rows for place, value in enumerate(row) if display.is_number(value)}


def _blanks(letter: str) -> Markup:
    """A letter with its blanks marked, so that none is sent unfilled."""
    pieces = enumerate(BLANK.split(letter))
    return Markup().join(
        Markup("<mark>{}</mark>").format(piece) if odd % 2 else piece for odd, piece in pieces
    )


def _step_name(step: Json) -> str:
    if tool := step.get("tool"):
        return str(next((name for start, name in _WORDS["tools"].items() if tool.startswith(start)), tool))
    return str(_WORDS["nodes"].get(step["node"], step["node"]))


_WORDS = beside(__file__)
_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "day": _day,
    "moment": _moment,
    "link": _link,
    "cell": display.cell,
    "markdown": prose.to_html,
    "amounts": lambda text: prose.with_whole_amounts(escape(text)),
    "phones": prose.with_phone_links,
    "due": due,
    "is_step": lambda line, actions: bare(line) in {bare(step_line(one.date, one.text)) for one in actions},
    "parts": prose.split,
    "report": lambda report: Markup(render_report(report)),
    "numeric_columns": _numeric_columns,
    "blanks": _blanks,
    "step_name": _step_name,
    "segment": lambda text: quote(text, safe=""),
    "readable": lambda value: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False),
}
_templates.globals |= {
    "words": _WORDS,
    "limits": {"question": MAX_QUESTION_CHARS, "upload": MAX_UPLOAD_BYTES, "files": MAX_ATTACHMENTS},
}


def preload() -> None:
    """Read now the few templates that are rendered on the event loop, where no file may be read."""
    for name in ("base.html", "brand.html", "cards.html", "failure.html", "icons.html", "step.html"):
        _templates.get_template(name)


def base_path(request: Request) -> str:
    """Where the app is mounted: empty under `serve`."""
    return str(request.scope.get("root_path", "")).rstrip("/")


def route_path(request: Request) -> str:
    return str(request.scope["path"]).removeprefix(base_path(request)) or "/"


def render(request: Request, template: str, **values: Any) -> str:
    has_operator = request.app.state.site.tokens.has_operator
    return _templates.get_template(template).render(
        base=base_path(request), has_operator=has_operator, **values
    )


def page(request: Request, template: str, **values: Any) -> HTMLResponse:
    return HTMLResponse(render(request, template, **values))


def failure_response(request: Request, error: Exception) -> Response:
    """A page for a browser that navigated here, and JSON for everything else."""
    failure = explain(error)
    if "text/html" in request.headers.get("accept", ""):
        html = render(request, "failure.html", detail=failure.detail)
        return HTMLResponse(html, failure.status_code, failure.headers)
    return JSONResponse({"detail": failure.detail}, failure.status_code, failure.headers)
