"""Cuts prose at its headings. Marked ones are trusted, and others are guessed only where there are few."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ingest.documents import chunks

_WHOLE_SECTION, _WHOLE_ARTICLE, _LONGEST_PART, _CONTENTS_PAGE = 1500, 800, 1200, 5000
_ENOUGH_MARKS, _MARKED_SHARE, _UNMARKED = 3, 2500, 7
_HEADING = re.compile(
    r"(?P<article>제\s?\d+\s?조(?:의\d+)?\s?\([^()]+\))"
    r"|(?:Q\s?\d*|질문\s?\d*|문\s?\d+)\s?[.:)]\s*(?P<question>.+)"
    r"|\d{1,2}(?:-\d+)?[.)]\s*(?P<numbered>.{4,150}\?)$"
    r"|[\[<【](?P<bracketed>[^\]>】]{2,40})[\]>】]$"
    r"|[■□◆▶]\s?(?P<bulleted>[^.:|]{2,25}(?<![다요함음됨님]))$"
)
_MARKED = re.compile(r"(#+)\s+(.+)")
_SHORT_LINE = re.compile(r"(?:\d{1,2}(?:[-.]\d+)?\.?\s)?[^\W\d][^.:|]{1,24}(?<![다요함음됨])")
_QUESTION = re.compile(r"[^.?]{4,70}\?")
_WRAPPED_QUESTION = re.compile(
    r"(?m)^ *(?:\d{1,2}(?:-\d+)?[.)]|Q\s?\d*[.:]).*[^.?\s] *(?:\n[^\W\d].*){1,2}\? *$"
)
_PAGE_NUMBER = re.compile(r"(?m)^ *- ?\d{1,3} ?- *$")
_LEADER = re.compile(r"[·.…‥]{5,} ?\d+ *$", re.M)
_CONTENTS = re.compile(r"목\s*차|차\s*례|(?i:(?:table of )?contents)")
_ANSWER_MARK = re.compile(r"^(?:A\s?\d*|답변?\s?\d*)\s?[.:)]\s*")
_FINISHED = re.compile(r"[.?!]\s*$|니다\s*$")
_ANNOUNCES = re.compile(r"(?:다음|아래)[과와을를의은는 ].*$|:\s*$")
_DEPENDENT = re.compile(r"\s*(?:\d{1,2}[.)]|[가나다라마바][.)]\s|[-*•·※]|다만|단[,\s]|그러나|이 경우)|.* \| ")


class Part(NamedTuple):
    title: str
    above: str
    body: str
    page: int
    """The position of the page on which its body starts."""


class _Line(NamedTuple):
    text: str
    page: int


@dataclass
class _Section:
    title: str
    level: int
    above: str = ""
    lines: list[_Line] = field(default_factory=list)


def cut(pages: Sequence[str]) -> list[Part]:
    """A section goes on over the end of a page."""
    lines = [_Line(text, at) for at, page in enumerate(pages) for text in _lines(page)]
    texts = [line.text for line in lines]
    marks = sum(text.startswith("#") for text in texts)
    is_styled = marks >= max(_ENOUGH_MARKS, sum(map(len, texts)) / _MARKED_SHARE)
    found, path = [_Section("", 0)], list[_Section]()
    for before, line, after in zip(["", *texts], lines, [*texts[1:], ""], strict=False):
        title, level, rest = _heading(before, line.text, after, is_styled=is_styled)
        if title:
            path = [section for section in path if section.level < level]
            # The first heading, with nothing but subheadings after it, is the manual's name.
            above = " ".join(section.title for section in path if section is not found[1])
            found.append(_Section(title, level, above))
            path.append(found[-1])
        found[-1].lines.append(line._replace(text=_ANSWER_MARK.sub("", rest)))
    return [part for section in found if not _CONTENTS.fullmatch(section.title) for part in _parts(section)]


def _lines(page: str) -> list[str]:
    if len(_LEADER.findall(page)) > 2 and len(page) < _CONTENTS_PAGE and page.count("\n#") < 2:
        return []  # A table of contents has every subject and no answer.
    page = _WRAPPED_QUESTION.sub(lambda match: " ".join(match[0].split()), _PAGE_NUMBER.sub("", page))
    return [line for line in page.splitlines() if not _LEADER.search(line)]


def _heading(before: str, line: str, after: str, *, is_styled: bool) -> tuple[str, int, str]:
    """A line's title, if it has one, with its level and the text that is left."""
    text = line.strip()
    if marked := _MARKED.match(text):
        inner = _HEADING.fullmatch(title := marked[2].strip("* "))
        return inner[inner.lastgroup or 0] if inner else title, len(marked[1]), ""
    named = _HEADING.match(text)
    if named and not (is_styled and named.lastgroup in ("bracketed", "bulleted")):
        return named[named.lastgroup or 0].strip("* "), _UNMARKED, text[named.end() :]
    # Typed text may leave one heading unmarked: it then sits on its paragraph, under a blank line.
    may_guess = not is_styled or (not before.strip() and after[:1].isalnum() and not _DEPENDENT.match(after))
    return (text, _UNMARKED, "") if may_guess and _stands_alone(before, line, after) else ("", 0, line)


def _stands_alone(before: str, line: str, after: str) -> bool:
    """An unmarked heading: a short line after a finished one, that is not an item of a list."""
    is_listed = line[:1].isspace() or (line[:1].isdigit() and bool(_SHORT_LINE.fullmatch(after.strip())))
    is_numbered = bool(re.match(r"\d{1,2}\.\s", line)) and not re.match(r"\d{1,2}\.\s", before)
    is_free = not before.strip() or before.startswith("#") or is_numbered or bool(_FINISHED.search(before))
    opens_chapter = re.match(r"\d+\.\s", line) and re.match(r"\d+-1\.\s", after)
    is_title = _QUESTION.fullmatch(line.strip()) or _SHORT_LINE.fullmatch(line.strip())
    return bool(opens_chapter or (is_free and not is_listed and is_title and not _ANNOUNCES.search(before)))


def _parts(section: _Section) -> Iterator[Part]:
    """A short section whole; else its paragraphs, each with the list or the exception that follows it."""
    title, filled = section.title, [line for line in section.lines if line.text.strip()]
    text = "\n".join(line.text for line in section.lines).strip()
    whole = _WHOLE_ARTICLE if re.match(r"제\s?\d+\s?조", title) else _WHOLE_SECTION
    parts: list[_Line] = []
    if title and filled and len(text) <= (2 * _LONGEST_PART if title.endswith("?") else whole):
        parts, filled = [_Line(text, filled[0].page)], []
    for line in filled:
        last = parts[-1].text if parts else ""
        is_open = not _FINISHED.search(last) or _ANNOUNCES.search(last.rpartition("\n")[2])
        goes_on = (is_open and not re.match(r"\s*[①-⑳]", line.text)) or _DEPENDENT.match(line.text)
        if parts and goes_on and len(last) < _LONGEST_PART:
            parts[-1] = parts[-1]._replace(text=f"{last}\n{line.text}")
        else:
            parts.append(line._replace(text=line.text.lstrip()))
    for body, page in parts:
        spans = chunks.spans(body) if len(body) > 2 * _LONGEST_PART else []
        for piece in [chunks.widened(body, *span) for span in spans] or [body.strip()]:
            yield Part(title, section.above, piece, page)
