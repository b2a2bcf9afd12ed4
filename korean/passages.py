"""Finds a document's headings, items and sentences, undoing the line breaks of its layout."""

import re
from dataclasses import dataclass
from itertools import pairwise

from korean import sentences

_ITEM = re.compile(r"(?:\d{1,2}[.)](?!\d)|[가나다라마바사][.)]\s|\(\d{1,2}\)|[-•·▪○ㅇᄋ◦]\s?)")
_OPENER = re.compile(
    rf"{_ITEM.pattern}|[①-⑳➊-➓❶-❿□■○●◦ㅇᄋ❍◇◆▶▷►※*#>☞⇒➡§Ⅰ-Ⅻ]|제\s?\d+\s?[조장절](?:의\d+)?[\s(]|\d+-\d+\.|[QA]\d*[.:]"
)
_TITLE = re.compile(
    r"#+\s.*|제\s?\d+\s?[조장절](?:의\d+)?\s?(?:\([^()]*\)|[^.()]{1,25}$)|[\[<【][^\]>】]{2,30}[\]>】]$"
)
_SECTION = re.compile(r"(?:\d{1,2}(?:-\d+)?\.|[Ⅰ-Ⅻ]\.?|[■□◆▶]|Q\d*[.:]?)\s?[^:|]{2,45}")
_FINISHED = re.compile(r"(?:[가-힣)][.?!]|니다|[가-힣][함음됨임])\s*$")
_WORD_END = re.compile(
    r"[^가-힣]$|\w[은는을를에의고며서로과와면된한할]$|(?:^|\s)[및수등그때]$|\d[만억천]$|[어아해여]야$"
)
_WORD_TAIL = re.compile(
    r"(?:[은는을를에의가고며서로다]|니다|에서|에게|으로|하여|하는|한다|합니다)(?:[\s.,]|$)"
)
_PAGE_NUMBER = re.compile(r"[-–\s]*\d{1,3}(?:\s?/\s?\d{1,3})?[-–\s]*")
# A line of a KakaoTalk export, from a computer or a phone.
_MESSAGE = re.compile(
    r"\[[^\]]{1,30}\] \[(?:오[전후] )?\d{1,2}:\d\d\]"
    r"|\d{4}[년.][\d 월일.]{4,10}(?:오[전후] )?\d{1,2}:\d\d, |-{5,} \d{4}년"
)
_WRAPPED_WIDTH = 24


@dataclass(frozen=True)
class Sentence:
    text: str
    heading: str
    """The nearest heading above it."""
    is_heading: bool = False

    @property
    def is_item(self) -> bool:
        return bool(_ITEM.match(self.text)) or " | " in self.text

    @property
    def counts_on(self) -> str:
        """The kind of number that it opens with, unless it has none or starts a list."""
        mark = re.match(r"\(?(\d{1,2}|[가나다라마바사])[.)]", self.text)
        return self.numbering if mark and mark[1] not in "1가" else ""

    @property
    def numbering(self) -> str:
        mark = re.match(r"\(?(?:\d{1,2}|[가나다라마바사])[.)]", self.text)
        return re.sub(r"[가-힣]", "가", re.sub(r"\d+", "1", mark[0])) if mark else ""

    @property
    def is_caption(self) -> bool:
        """A few words that state nothing and name what follows."""
        is_bare = not _OPENER.match(self.text) and not re.search(r"[\d:|.]|[다요함음됨임]$", self.text)
        return self.is_heading or (is_bare and len(self.text) < 32)

    @property
    def announces(self) -> bool:
        return self.is_caption or bool(
            re.search(r"(?:다음|아래)(?:과|와|의|[을를]| 각| 사항| 내용| 표| 시간| 서류)|:$", self.text)
        )

    @property
    def qualifies(self) -> bool:
        return bool(re.match(r"다만|단[,\s]|그러나|이 경우|\*\s", self.text))


def _is_heading(line: str) -> bool:
    is_short_section = _SECTION.fullmatch(line) and (line.endswith("?") or len(line) < _WRAPPED_WIDTH)
    return bool(_TITLE.fullmatch(line) or (is_short_section and not re.search(r"[다요함음]\.?$", line)))


def _paragraphs(text: str) -> list[str]:
    paragraphs, previous = list[str](), ""
    lines = [line for line in text.split("\n") if not _PAGE_NUMBER.fullmatch(line)]
    widths = sorted(len(line) for line in lines if " | " not in line) or [0]
    full = max(_WRAPPED_WIDTH, 0.6 * widths[len(widths) * 4 // 5])
    for line in lines:
        words = " ".join(line.split())
        is_open = (
            len(previous) >= full and not _FINISHED.search(previous) and not _is_heading(previous.strip())
        )
        opens = _OPENER.match(words) or _MESSAGE.match(words)
        if words and is_open and not opens and " | " not in previous + words:
            # Korean lines break inside words too, and not every PDF keeps the space when they do not.
            is_gap = previous.endswith(" ") or (_WORD_END.search(previous) and not _WORD_TAIL.match(words))
            is_gap = is_gap or (words[0].isdigit() and not previous.endswith("제"))
            paragraphs[-1] += " " * bool(is_gap) + words
        elif words:
            paragraphs.append(words)
        previous = line if words else ""
    return paragraphs


def _is_in_list(paragraphs: list[str], position: int) -> bool:
    """A short numbered line is no heading when the next or the last number stands right beside it."""
    around = (re.match(r"(\d{1,2})\.\s", line) for line in paragraphs[max(0, position - 1) : position + 2])
    return any(a and b and int(a[1]) + 1 == int(b[1]) for a, b in pairwise(around))


def split(text: str) -> list[Sentence]:
    """Sentences, headings, list items and table rows, in order."""
    found, heading, paragraphs = [], "", _paragraphs(text)
    for position, paragraph in enumerate(paragraphs):
        title = _TITLE.match(paragraph)
        is_stated = re.search(r": ?\S", paragraph) and not paragraph.startswith("#")
        if _is_heading(paragraph) and not is_stated and not _is_in_list(paragraphs, position):
            heading = paragraph.lstrip("# ")
            found.append(Sentence(heading, heading, is_heading=True))
            continue
        heading = title[0] if title else heading
        pieces = (
            [paragraph] if " | " in paragraph or _MESSAGE.match(paragraph) else sentences.split(paragraph)
        )
        found += [Sentence(piece, heading, is_heading=piece.endswith("?")) for piece in pieces]
    return found
