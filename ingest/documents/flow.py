"""Text as it runs from one page to the next, past page numbers and running heads."""

import re
from collections.abc import Sequence

from ingest.readers import Page

_PAGE_NUMBER = re.compile(
    r"(?i)[-–\s]*(?:page\s?|p\.\s?)?\d{1,4}\s?(?:(?:/|of)\s?\d{1,4})?\s?(?:쪽|페이지)?[-–\s]*"
)
_MARGIN_LINES, _LONGEST_HEAD, _NEIGHBOURS, _REACH = 2, 80, 2, 300
_FINISHED = re.compile(r"(?:[.?!]|[다요함음됨임])\W*$")
_SENTENCE_END = re.compile(r"(?<=[가-힣)][.?!])(?:\s|$)|\n\s*\n|\n(?=#)|\Z")


def _margins(text: str) -> dict[int, str]:
    """The first and last lines by position, without a page number at either end."""
    lines = text.split("\n")
    filled = [i for i, line in enumerate(lines) if line.strip()]
    edges = (i for i in (*filled[:_MARGIN_LINES], *filled[-_MARGIN_LINES:]) if len(lines[i]) < _LONGEST_HEAD)
    return {i: re.sub(r"^\d+\s|[\s\d/|-]+$", "", lines[i].strip()) for i in edges}


def body(pages: Sequence[Page], position: int) -> str:
    """A page without the lines that its neighbours repeat in their margins."""
    page = pages[position]
    if page.question or len(pages) == 1:
        return page.text
    around = [p for p in pages[max(0, position - _NEIGHBOURS) : position + _NEIGHBOURS + 1] if p is not page]
    repeated = {line for other in around for line in _margins(other.text).values() if len(line) > 3}
    lines = page.text.split("\n")
    for i, line in _margins(page.text).items():
        is_head = line in repeated and not line.startswith("#") and not re.search(r"[다요]\.$| \| .*: ", line)
        if is_head or _PAGE_NUMBER.fullmatch(lines[i]):
            lines[i] = ""
    return "\n".join(lines).strip("\n")


def _is_open(line: str) -> bool:
    return line.startswith("#") or not (_FINISHED.search(line) or " | " in line)


def run_on(pages: Sequence[Page], position: int, passage: str) -> str:
    """A passage that ends its page in mid-sentence, or at a heading, with what the next page adds."""
    if position + 1 == len(pages) or pages[position].question or pages[position + 1].question:
        return passage
    last = body(pages, position).rstrip().rpartition("\n")[2]
    if not last.strip() or not _is_open(last) or last not in passage:
        return passage
    following = body(pages, position + 1)
    end = _SENTENCE_END.search(following)
    if following.startswith("#") or not end or end.start() > _REACH:
        return passage
    return f"{passage[: passage.rindex(last) + len(last)]}\n{following[: end.start()]}".strip()


def around(pages: Sequence[Page], position: int) -> tuple[str, str]:
    """A page's body, from the start of the sentence that it opens in, and the next page's body."""
    own = body(pages, position)
    is_prose = [0 <= at < len(pages) and not pages[at].question for at in range(position - 1, position + 2)]
    before = body(pages, position - 1).rstrip() if all(is_prose[:2]) else ""
    if before and _is_open(before.rpartition("\n")[2]) and not own.startswith("#"):
        opening = [*filter(None, _SENTENCE_END.split(before)), ""][-2]
        own = f"{opening}\n{own}" if len(opening) <= _REACH else own
    return own, body(pages, position + 1) if all(is_prose[1:]) else ""
