"""The report's wording, from `texts.toml`."""

from typing import Any

from core.wordlists import beside
from housing.report.model import Point


def texts() -> dict[str, Any]:
    return beside(__file__)


def point(key: str, where: str = "", **values: object) -> Point:
    level, title, detail = texts()["points"][key]
    return Point(
        id=key, level=level, title=title.format(**values), where=where, detail=detail.format(**values)
    )


def say(key: str, **values: object) -> str:
    return str(texts()["sentences"][key]).format(**values)
