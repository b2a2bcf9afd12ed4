"""Text as it runs from one page to the next, past page numbers and running heads."""

import re
from collections.abc import Sequence

from ingest.readers import Page

_PAGE_NUMBER = re.compile(r"(?i)[-–\s]*(?:page\s?|p\.\s?)?\d{1,4}\s?(?:(?:/|of)\s?\d{1,4})?\s?(?:쪽|페이지)?[-–\s]*")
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


def run_on(pages: Sequence[Page], position: int, passage: str) -> str:
    """A passage that ends its page in mid-sentence, or at a heading, with what the next page adds."""
    if position + 1 == len(pages) or pages[position].question or pages[position + 1].question:
        return passage
    last = body(pages, position).rstrip().rpartition("\n")[2]
    is_open = last.startswith("#") or not (_FINISHED.search(last) or " | " in last)
    if not last.strip() or not is_open or last not in passage:
        return passage
    following = body(pages, position + 1)
    end = _SENTENCE_END.search(following)
    if following.startswith("#") or not end or end.start() > _REACH:
        return passage
    return f"{passage[: passage.rindex(last) + len(last)]}\n{following[: end.start()]}".strip()


def around(pages: Sequence[Page], position: int) -> str:
    """A page's body between the end of the page before and the start of the next."""
    if pages[position].question:
        return pages[position].text
    near = range(max(0, position - 1), min(len(pages), position + 2))
    return "\n".join(body(pages, each) for each in near if not pages[each].question)
