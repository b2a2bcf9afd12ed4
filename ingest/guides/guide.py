"""One guide: a Markdown file whose front matter names its articles and the ways people ask for it."""

import re
from contextlib import suppress
from datetime import date
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ingest.laws.citations import find_citations

MAX_ARTICLES = 4
SUMMARY, POINTS = "핵심 요약", "이런 경우에는"
_UNTIL = re.compile(r"(20\d\d)년 (\d\d?)월 (\d\d?)일까지")
_MARK = re.compile(r"\ufeff?---[ \t]*\r?\n(?:(?!---).*\n)*?asks:")


class Point(BaseModel):
    """A narrower question within a guide's topic, with an answer that stands alone."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    answer: str = Field(min_length=1)
    asks: list[str] = Field(default_factory=list)
    """Ways of asking it that open a conversation."""
    follows: list[str] = Field(default_factory=list)
    """Short ways of asking it that make sense only after the guide's topic has come up."""


class Guide(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    id: str
    title: str = Field(min_length=1)
    collection: str = "housing"
    applies_to: Literal["주택", "상가", "공통"] = "공통"
    as_of: date
    articles: list[tuple[str, str]] = Field(default_factory=list, max_length=MAX_ARTICLES)
    """Law and label, the governing one first."""
    cases: list[str] = Field(default_factory=list)
    other_figures: dict[str, str] = Field(default_factory=dict)
    """Figures that are not in the articles' text, with where each comes from."""
    keywords: list[str] = Field(default_factory=list)
    asks: list[str] = Field(min_length=1)
    points: list[Point] = Field(default_factory=list)
    body: str

    @property
    def text(self) -> str:
        """All that it says: the body, then its points' answers."""
        answers = "".join(f"\n- {point.answer}" for point in self.points)
        return f"{self.body}\n\n## {POINTS}{answers}" if answers else self.body

    @property
    def last_days(self) -> list[date]:
        """The days until which it says that something holds, if they were still ahead when it was checked."""
        days = set()
        for found in _UNTIL.findall(self.text):
            with suppress(ValueError):
                days.add(date(*map(int, found)))
        return sorted(day for day in days if day >= self.as_of)

    @property
    def openings(self) -> list[str]:
        """Every way of asking that can open a conversation."""
        return [*self.asks, *(ask for point in self.points for ask in point.asks)]

    @property
    def everything(self) -> str:
        """All its words, with the ways of asking."""
        return " ".join([self.title, self.text, *self.keywords, *self.openings])


def sections(body: str) -> dict[str, list[str]]:
    """The lines under each `##` heading."""
    parts = re.split(r"(?m)^## +(.+?) *$", body)
    return {
        heading: [line for line in text.splitlines() if line.strip()]
        for heading, text in zip(parts[1::2], parts[2::2], strict=True)
    }


def is_guide(markdown: str) -> bool:
    """Whether the front matter has `asks`. Any other Markdown file is an ordinary document."""
    return bool(_MARK.match(markdown))


def parse(guide_id: str, markdown: str) -> Guide:
    """Raises ValueError, naming the field to correct."""
    from ingest.front_matter import split_front_matter

    head, body = split_front_matter(markdown)
    if not sections(body).get(SUMMARY):
        raise ValueError(f"the body needs a `## {SUMMARY}` section")
    articles = []
    for line in head.get("articles") or []:
        cited = find_citations(str(line))
        if len(cited) != 1 or cited[0].law is None:
            raise ValueError(f"articles: {line!r} must be one law and one article, as in 민법 제623조")
        articles.append((cited[0].law, cited[0].article))
    try:
        given = {name: value for name, value in head.items() if value}
        return Guide.model_validate({**given, "id": guide_id, "articles": articles, "body": body.strip()})
    except ValidationError as error:
        raise ValueError(
            "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        ) from None
