"""Legal texts as the parsers hand them to the store, whatever their source."""

import hashlib
import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

_NOTES = re.compile(
    r"[ \t]*<(?:개정|신설|단서 ?생략|본문개정|전문개정)[^<>]*>"
    r"|[ \t]*\[(?:전문개정|본조신설|제목개정|종전 |제\d+조(?:의\d+)?에서 이동)[^\]]*\]"
)
_IMAGE = re.compile(r"<img [^>]*>(?:\s*</img>)?|</img>")
_DRAWN_TABLE = re.compile(r"^[ \t]*[┌┏├┠└┗│┃]", re.MULTILINE)
MISSING_TABLE = "(표나 산식은 원문에서 확인해 주세요.)"


@dataclass(frozen=True)
class Article:
    label: str
    """As in `제6조의3`, or `별표 1`."""
    title: str
    text: str
    """Empty for a 별표 that the source only links to."""
    chapter: str = ""
    url: str = ""

    @property
    def repealed(self) -> bool:
        return self.text.startswith("삭제") or self.title.startswith("삭제")

    @property
    def digest(self) -> str:
        """The same for the mirror's Markdown and the official API's JSON of one text."""
        prose = [
            line for line in self.text.splitlines() if line != MISSING_TABLE and not _DRAWN_TABLE.match(line)
        ]
        letters = re.sub(r"\[[^\]]*\]|<[^>]*>|[^가-힣0-9]", "", "".join(prose))
        return hashlib.sha256(letters.encode()).hexdigest()[:10] if letters else ""


@dataclass(frozen=True)
class Statute:
    """One version of a law. Dates are ISO."""

    name: str
    effective: str
    promulgated: str
    serial: str
    """법령일련번호 (MST)."""
    articles: tuple[Article, ...]


@dataclass(frozen=True)
class Ruling:
    """The headnotes of a judgment, or a 법령해석례. A judgment's full text can name the parties."""

    kind: Literal["case", "interpretation"]
    number: str
    body: str
    """The court or the ministry."""
    decided: str
    title: str
    question: str
    """판시사항 or 질의요지."""
    holding: str
    """판결요지 or 회답."""
    references: str
    """The text that names the articles applied."""
    url: str


def tidy(text: str) -> str:
    """One line for each 항, 호 and 목, without amendment notes and image tags."""
    text = _IMAGE.sub("" if _DRAWN_TABLE.search(text) else f"\n{MISSING_TABLE}\n", _NOTES.sub("", text))
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


def iso_date(value: object) -> str:
    """Reads 20260102, 2026.01.02 and 2026-01-02. Raises ValueError on anything else."""
    return date.fromisoformat(re.sub(r"\D", "", str(value))).isoformat()


def korean_date(iso: str) -> str:
    day = date.fromisoformat(iso)
    return f"{day.year}년 {day.month}월 {day.day}일"


def article_label(number: object, branch: object = None) -> str:
    return f"제{int(str(number))}조" + _branch(branch)


def annex_label(number: object = None, branch: object = None) -> str:
    """A law's only 별표 has the number 0 in the sources, and none in print."""
    position = int(str(number or 0))
    return (f"별표 {position}" if position else "별표") + _branch(branch)


def _branch(branch: object) -> str:
    position = int(str(branch or 0))
    return f"의{position}" if position else ""
