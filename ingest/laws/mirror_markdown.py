"""Parses the Markdown of the legalize-kr mirror: statutes and judgments."""

import re
from collections.abc import Iterator

from core.evidence import Json
from ingest.front_matter import split_front_matter
from ingest.laws.texts import Article, Ruling, Statute, annex_label, article_label, iso_date, tidy

_HEADING = re.compile(r"^(#{1,6}) +(.*)$", re.MULTILINE)
_ARTICLE = re.compile(r"제(\d+)조(?:의(\d+))?\s*(?:\((.*)\))?")
_DIVISION = re.compile(r"제\d+([편장절관])(?:의\d+)?\s*(.*)")
_LEVELS = "편장절관"


def parse(markdown: str) -> Statute | Ruling | None:
    """None when the file is neither. Raises ValueError when it is one but cannot be read."""
    head, body = split_front_matter(markdown)
    if "사건번호" in head:
        return _judgment(head, body)
    if "제목" not in head or not {"시행일자", "법령MST"} & head.keys():
        return None
    articles = tuple(_articles(body)) or _undivided(body)
    if not articles:
        raise ValueError("조문이 없습니다")
    effective = iso_date(head.get("시행일자"))
    return Statute(
        name=str(head["제목"]),
        effective=effective,
        promulgated=iso_date(head.get("공포일자") or effective),
        serial=str(head.get("법령MST", "")),
        articles=articles + tuple(_annexes(head)),
    )


def _sections(body: str) -> Iterator[tuple[str, str]]:
    parts = _HEADING.split(body)
    return zip((heading.strip() for heading in parts[2::3]), parts[3::3], strict=True)


def _articles(body: str) -> Iterator[Article]:
    divisions: list[str] = []
    for heading, content in _sections(body):
        if heading.startswith("부칙"):  # Its articles are numbered from 제1조 again.
            return
        if division := _DIVISION.match(tidy(heading)):
            level = _LEVELS.index(division[1])
            divisions = [*(divisions + [""] * level)[:level], division[2]]
        elif found := _ARTICLE.match(heading):
            text = tidy(content.replace("**", "").replace("\\.", "."))
            if text:  # A moved article leaves an empty heading.
                chapter = " ".join(filter(None, divisions))
                yield Article(article_label(found[1], found[2]), found[3] or "", text, chapter)


def _undivided(body: str) -> tuple[Article, ...]:
    """A decree of one sentence has no numbered article: its text stands between the title and the 부칙."""
    match list(_sections(body)):
        case [(title, text), (after, _), *_] if after.startswith("부칙") and tidy(text):
            return (Article("본문", title, tidy(text)),)
    return ()


def _annexes(head: Json) -> Iterator[Article]:
    for item in head.get("첨부파일") or []:
        if isinstance(item, dict) and item.get("별표구분") == "별표":
            label = annex_label(item.get("별표번호"), item.get("별표가지번호"))
            link = item.get("PDF링크") or item.get("파일링크") or ""
            yield Article(label, str(item.get("제목", "")), "", url=str(link))


def _judgment(head: Json, body: str) -> Ruling:
    sections = {heading: tidy(content) for heading, content in _sections(body.partition("## 판례내용")[0])}
    return Ruling(
        kind="case",
        number=str(head["사건번호"]),
        body=str(head.get("법원명") or "법원"),
        decided=iso_date(head.get("선고일자")),
        title=str(head.get("사건명", "")),
        question=sections.get("판시사항", ""),
        holding=sections.get("판결요지", ""),
        references=" ".join(sections.get("참조조문", "").split()),
        url=str(head.get("출처", "")),
    )
