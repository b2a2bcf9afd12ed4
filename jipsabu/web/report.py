"""The house report as HTML."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from core.evidence import Json
from housing.report.model import LEVELS, VERDICTS, Report
from korean.money import format_won

_HERE = Path(__file__).parent


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["won"] = format_won
    return environment.get_template(name)


def render_report(report: Json) -> str:
    """A fragment without script, styled by `static/report.css`. `report` is an answer's `report`."""
    return _template("house_report.html").render(
        report=Report.model_validate(report), levels=LEVELS, verdicts=VERDICTS
    )


def render_page(reports: Sequence[Json]) -> str:
    """A page that stands alone, for printing."""
    style = (_HERE / "static" / "report.css").read_text(encoding="utf-8")
    return _template("house_report_page.html").render(style=style, reports=map(render_report, reports))
