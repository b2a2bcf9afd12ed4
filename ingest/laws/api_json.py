"""Parses the JSON replies of the 국가법령정보 API's `lawService.do`: statutes, judgments and 해석례."""

import re
from collections.abc import Iterator
from itertools import chain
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
            lines.extend(_items(paragraph))
        if text := tidy(re.sub(r"(?m)^\s*(\w{1,4}\.) +", r"\1 ", "\n".join(lines))):
            yield Article(article_label(unit["조문번호"], unit.get("조문가지번호")), title, text, chapter)


def _items(paragraph: Json) -> Iterator[str]:
    """목 come under their 호, or beside the 호 in one list that does not say whose they are."""
    items = rows(paragraph.get("호"))
    runs: list[list[str]] = []
    for part in rows(paragraph.get("목")):
        text = _text(part.get("목내용"))
        if not runs or re.match(r"\s*가\.", text):
            runs.append([])
        runs[-1].append(text)
    owners = _owners([_text(item.get("호내용")) for item in items], len(runs))
    for place, item in enumerate(items):
        yield _text(item.get("호내용"))
        yield from (_text(part.get("목내용")) for part in rows(item.get("목")))
        if place in owners:
            yield from runs[owners.index(place)]
    if runs and not owners:
        if items:
            yield "(다음 목이 위의 어느 호에 속하는지는 원문에서 확인해 주세요.)"
        yield from chain.from_iterable(runs)


def _owners(items: list[str], runs: int) -> list[int]:
    """The places of the 호 that have 목, if a sign picks out exactly one for each run of 가, 나, 다."""
    for sign in (r"다음\s*(?:각\s*)?목", r"각\s*목|다음", r"\A(?!.{0,12}삭제)"):
        found = [place for place, text in enumerate(items) if re.search(sign, text)]
        if len(found) >= runs:
            return found if len(found) == runs else []
    return []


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
