"""Statutes by exact name and date, and judgments and 해석례 by number or by words."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Literal

from core.evidence import Json
from core.settings import Settings
from ingest.laws import api_json
from ingest.laws.names import squash
from ingest.laws.texts import Ruling, Statute, iso_date
from services.law_api import replies

Target = Literal["prec", "expc"]
_LISTS = {"eflaw": ("LawSearch", "law"), "prec": ("PrecSearch", "prec"), "expc": ("Expc", "expc")}
_RULINGS = {
    "prec": ("PrecService", "판례일련번호", "사건번호"),
    "expc": ("ExpcService", "법령해석례일련번호", "안건번호"),
}
_PAGE_ROWS, _MOST_PAGES = 100, 10
_IN_FORCE, _FULL_TEXT = 3, 2
# This source's judgments have no text but an HTML page.
_HTML_ONLY = "국세법령정보시스템"


class Client:
    """A method returns None only when the service answered properly. Any failure is a ServiceError."""

    def __init__(self, settings: Settings, seconds: float) -> None:
        """`seconds` covers all the calls that this client makes."""
        self._settings = settings
        self._deadline = time.monotonic() + seconds

    def statute(self, name: str, day: date) -> Statute | None:
        """The version in force on `day`, or the earliest if the law is younger."""
        # Titles match by substring, in 가나다 order: 민법 finds 난민법 first.
        row = next((r for r in self._list("eflaw", query=name, nw=_IN_FORCE) if _is_named(r, name)), None)
        if row is None:
            return None
        try:
            if _dates(row)[0] > day.isoformat() or day > self._settings.now().date():
                others = self._list("eflaw", query=row["법령명한글"], LID=row["법령ID"])
                versions = sorted([row, *(r for r in others if r["법령ID"] == row["법령ID"])], key=_dates)
                row = next((r for r in reversed(versions) if _dates(r)[0] <= day.isoformat()), versions[0])
            effective = _dates(row)[0]
            # The text is found only by its serial together with its own effective date, never today's.
            text = self._text("eflaw", "법령", MST=row["법령일련번호"], efYd=effective.replace("-", ""))
            if not isinstance(text, Statute) or squash(text.name) != squash(row["법령명한글"]):
                raise replies.unreadable()
        except (KeyError, ValueError):
            raise replies.unreadable() from None
        return replace(text, effective=effective, serial=str(row["법령일련번호"]))

    def ruling(self, number: str) -> Ruling | None:
        """By 사건번호, or by the 안건번호 of a 해석례."""
        target: Target = "expc" if "-" in number else "prec"
        wanted = {"itmno": number.replace("-", "")} if target == "expc" else {"nb": number}
        for row in self._list(target, pages=1, **wanted):
            if number in re.split(r"[,\s]+", str(row.get(_RULINGS[target][2]))) and _has_text(row):
                return self.ruling_by_id(target, _id_of(target, row))
        return None

    def find_rulings(self, target: Target, words: str, *, in_titles: bool = False) -> list[str]:
        """The ids of the first hundred."""
        rows = self._list(target, pages=1, query=words, search=1 if in_titles else _FULL_TEXT)
        return [_id_of(target, row) for row in rows if _has_text(row)]

    def ruling_by_id(self, target: Target, serial: str) -> Ruling:
        text = self._text(target, _RULINGS[target][0], ID=serial)
        assert isinstance(text, Ruling)
        return text

    def _list(self, target: str, pages: int = _MOST_PAGES, **params: str | int) -> Iterator[Json]:
        root, key = _LISTS[target]
        seen = 0
        for page in range(1, pages + 1):
            reply = self._call("lawSearch", root, target=target, display=_PAGE_ROWS, page=page, **params)
            rows, total = api_json.rows(reply.get(key)), str(reply.get("totalCnt"))
            if not total.isdecimal() or not all(isinstance(row, dict) for row in rows):
                raise replies.unreadable()
            yield from rows
            seen += len(rows)
            if seen >= int(total):
                return
            if not rows:
                break
        if pages > 1:
            raise replies.unreadable()  # What was not listed cannot be said not to exist.

    def _text(self, target: str, root: str, **params: str | int) -> Statute | Ruling | None:
        try:
            return api_json.parse({root: self._call("lawService", root, target=target, **params)})
        except ValueError:
            raise replies.unreadable() from None

    def _call(self, endpoint: str, root: str, **params: str | int) -> Json:
        seconds = min(self._settings.service_timeout, self._deadline - time.monotonic())
        return replies.call(self._settings, endpoint, root, params, seconds)


def _is_named(row: Json, name: str) -> bool:
    return squash(name) in (squash(str(row.get(key, ""))) for key in ("법령명한글", "법령약칭명"))


def _dates(row: Json) -> tuple[str, str]:
    return iso_date(row["시행일자"]), str(row.get("공포일자", ""))


def _has_text(row: Json) -> bool:
    return row.get("데이터출처명") != _HTML_ONLY


def _id_of(target: Target, row: Json) -> str:
    return str(row.get(_RULINGS[target][1], ""))
