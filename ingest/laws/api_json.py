"""Parses the JSON replies of the 국가법령정보 API's `lawService.do`: statutes, judgments and 해석례."""

import re
from collections.abc import Iterator
from typing import Any

from core.evidence import Json
from ingest.laws.texts import Article, Ruling, Statute, annex_label, article_label, iso_date, tidy

_SITE = "https://www.law.go.kr"
_TITLE_LINE = re.compile(r"^\s*제\d+조(?:의\d+)?\s*")
_DIVISION = re.compile(r"제\d+[편장절관](?:의\d+)?\s*")


def parse(reply: object) -> Statute | Ruling | None:
    """Takes a reply, or a search row that holds one under `본문`.

    None when it is no such reply, as with the errors that the service sends with status 200.
    Raises ValueError when it is one but cannot be read.
    """
    if not isinstance(reply, dict):
        return None
    body = reply.get("본문", reply)
    try:
        if "법령" in body:
            return _statute(body["법령"], str(reply.get("법령일련번호", "")))
        if "PrecService" in body:
            return _judgment(body["PrecService"])
        if "ExpcService" in body:
            return _interpretation(body["ExpcService"], reply.get("회신일자"))
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"응답의 형식이 예상과 다릅니다({error})") from error
    return None


def rows(value: Any) -> list[Any]:
    """The service sends one row as an object and several as a list."""
    return value if isinstance(value, list) else [value] if value else []


def _text(value: Any) -> str:
    """A string, or lists of lists of lines."""
    if isinstance(value, list):
        return "\n".join(map(_text, value))
    return re.sub(r"<br\s*/?>", "\n", str(value or ""))


def _statute(law: Json, serial: str) -> Statute:
    facts = law["기본정보"]
    articles = tuple(_articles(rows(law["조문"]["조문단위"])))
    if not articles:
        raise ValueError("조문이 없습니다")
    return Statute(
        name=facts["법령명_한글"],
        effective=iso_date(facts["시행일자"]),
        promulgated=iso_date(facts["공포일자"]),
        serial=serial,
        articles=articles + tuple(_annexes(rows((law.get("별표") or {}).get("별표단위")))),
    )


def _articles(units: list[Json]) -> Iterator[Article]:
    chapter = ""
    for unit in units:
        if unit.get("조문여부") == "전문":
            chapter = _DIVISION.sub("", " ".join(tidy(_text(unit.get("조문내용"))).split()))
            continue
        title = unit.get("조문제목") or ""
        lines = [_TITLE_LINE.sub("", _text(unit.get("조문내용"))).removeprefix(f"({title})")]
        for paragraph in rows(unit.get("항")):
            lines.append(re.sub(r"^\s*([①-⑳])\s*", r"\1 ", _text(paragraph.get("항내용"))))
            for item in rows(paragraph.get("호")):
                lines.append(_text(item.get("호내용")))
                lines.extend(_text(part.get("목내용")) for part in rows(item.get("목")))
        if text := tidy(re.sub(r"(?m)^\s*(\w{1,4}\.) +", r"\1 ", "\n".join(lines))):
            yield Article(article_label(unit["조문번호"], unit.get("조문가지번호")), title, text, chapter)


def _annexes(units: list[Json]) -> Iterator[Article]:
    for unit in units:
        if unit.get("별표구분") == "별표":
            link = unit.get("별표서식PDF파일링크")
            yield Article(
                annex_label(unit.get("별표번호"), unit.get("별표가지번호")),
                _text(unit.get("별표제목")),
                tidy(_text(unit.get("별표내용"))),
                url=f"{_SITE}{link}" if link else "",
            )


def _judgment(case: Json) -> Ruling:
    return Ruling(
        kind="case",
        number=case["사건번호"],
        body=case.get("법원명") or "법원",
        decided=iso_date(case["선고일자"]),
        title=_text(case.get("사건명")),
        question=tidy(_text(case.get("판시사항"))),
        holding=tidy(_text(case.get("판결요지"))),
        references=" ".join(_text(case.get("참조조문")).split()),
        url=f"{_SITE}/LSW/precInfoP.do?precSeq={case['판례정보일련번호']}",
    )


def _interpretation(reply: Json, answered: str | None) -> Ruling:
    dates = [reply.get("해석일자"), answered, reply.get("등록일시")]
    return Ruling(
        kind="interpretation",
        number=reply["안건번호"],
        body=reply.get("해석기관명") or "법제처",
        decided=iso_date(next((day for day in dates if day and len(day) >= 8), None)),
        title=_text(reply["안건명"]),
        question=tidy(_text(reply.get("질의요지"))),
        holding=tidy(_text(reply.get("회답"))),
        references=_text(reply["안건명"]),
        url=f"{_SITE}/LSW/expcInfoP.do?expcSeq={reply['법령해석례일련번호']}",
    )
