"""Cuts a manual into entries that can each be sent whole: FAQ rows, and the sections of prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.evidence import Evidence
from core.settings import SHIPPED_GUIDES, Settings
from ingest import documents, guides
from ingest.documents import chunks

_WHOLE_SECTION, _LONGEST_PART, _CONTENTS_PAGE = 800, 1200, 5000
_HEADING = re.compile(
    r"#+\s+(?P<marked>.+)"
    r"|(?P<article>제\s?\d+\s?조(?:의\d+)?\s?\([^()]+\))"
    r"|(?:Q\s?\d*|질문\s?\d*|문\s?\d+)\s?[.:)]\s*(?P<question>.+)"
    r"|\d{1,2}(?:-\d+)?[.)]\s*(?P<numbered>.{4,150}\?)$"
    r"|[\[<【](?P<bracketed>[^\]>】]{2,40})[\]>】]$"
    r"|[■□◆▶]\s?(?P<bulleted>[^.:|]{2,15}(?<![다요함음됨님]))$"
)
_SHORT_LINE = re.compile(r"(?:\d{1,2}(?:[-.]\d+)?\.?\s)?[^\W\d][^.:|]{1,24}(?<![다요함음됨])")
_QUESTION = re.compile(r"[^.?]{4,70}\?")
_WRAPPED_QUESTION = re.compile(
    r"(?m)^ *(?:\d{1,2}(?:-\d+)?[.)]|Q\s?\d*[.:]).*[^.?\s] *(?:\n[^\W\d].*){1,2}\? *$"
)
_PAGE_NUMBER = re.compile(r"(?m)^ *- ?\d{1,3} ?- *$")
_LEADER = re.compile(r"[·.…‥]{5,} ?\d+ *$", re.M)
_ANSWER_MARK = re.compile(r"^(?:A\s?\d*|답변?\s?\d*)\s?[.:)]\s*")
_FINISHED = re.compile(r"[.?!]\s*$|니다\s*$")
_DEPENDENT = re.compile(r"\s*(?:\d{1,2}[.)]|[가나다라마바][.)]\s|[-*•·※]|다만|단[,\s]|그러나|이 경우)|.* \| ")


@dataclass(frozen=True)
class Entry:
    titles: tuple[str, ...]
    """Its question or heading, then any other ways of asking for it. Empty for prose without headings."""
    body: str
    is_row: bool
    """Whether the title is a question that the body was written to answer."""
    source: Evidence

    @property
    def evidence(self) -> Evidence:
        if self.source.kind == "guide":
            return self.source
        title = self.titles[0] if self.titles else None
        text = f"{title}\n{self.body}" if title else self.body
        return self.source.model_copy(update={"title": title or self.source.title, "text": text})


def load(settings: Settings, collections: Sequence[str]) -> list[Entry]:
    """The operator's documents and guides. Only when there are none does the shipped manual stand in."""
    own, shipped = list[Entry](), list[Entry]()
    for collection in collections:
        own += _of_pages(documents.pages(settings, collection))
    if not own or (settings.data_folder / "guides").is_dir():
        from ingest.guides.library import shelf

        for guide in shelf(settings).values():
            if guide.collection in collections and (source := guides.get(settings, guide.id)):
                is_shipped = (SHIPPED_GUIDES / "support" / f"{guide.id}.md").exists()
                entry = Entry((guide.title, *guide.asks, *guide.keywords), guide.body, True, source)
                (shipped if is_shipped else own).append(entry)
    return own or shipped


def _of_pages(pages: Sequence[Evidence]) -> Iterator[Entry]:
    heading, file = "", None
    for page in pages:
        if page.title != page.source_file:
            if answer := page.text.removeprefix(page.title).strip():
                yield Entry((page.title,), answer, True, page)
            continue
        # A section goes on over the end of a page.
        sections = _sections(page.text, heading if page.source_file == file else "")
        for heading, body in sections:
            yield Entry((heading,) if heading else (), body, heading.endswith("?"), page)
        file = page.source_file


@lru_cache(maxsize=2048)
def _sections(text: str, heading: str) -> list[tuple[str, str]]:
    found: list[tuple[str, list[str]]] = [(heading, [])]
    if len(_LEADER.findall(text)) > 2 and len(text) < _CONTENTS_PAGE:
        return []  # A table of contents has every subject and no answer.
    text = _WRAPPED_QUESTION.sub(lambda match: " ".join(match[0].split()), _PAGE_NUMBER.sub("", text))
    lines = [line for line in text.splitlines() if not _LEADER.search(line)]
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if marked := _HEADING.match(line.strip()):
            found.append((marked[marked.lastgroup or 0].strip("* "), [line.strip()[marked.end() :]]))
        elif _stands_alone(before, line, after):
            found.append((line.strip(), []))
        else:
            found[-1][1].append(_ANSWER_MARK.sub("", line))
    return [(title, part) for title, body in found for part in _parts(body, title)]


def _stands_alone(before: str, line: str, after: str) -> bool:
    """An unmarked heading: a short line after a finished one, that is not an item of a list."""
    is_listed = line[:1].isspace() or (line[:1].isdigit() and bool(_SHORT_LINE.fullmatch(after.strip())))
    is_free = not before.strip() or bool(_FINISHED.search(before))
    opens_chapter = re.match(r"\d+\.\s", line) and re.match(r"\d+-1\.\s", after)
    is_title = _QUESTION.fullmatch(line.strip()) or _SHORT_LINE.fullmatch(line.strip())
    return bool(opens_chapter or (is_free and not is_listed and is_title))


def _parts(lines: Sequence[str], title: str) -> list[str]:
    """A short section whole; else its paragraphs, each with the list or the exception that follows it."""
    text = "\n".join(line.rstrip() for line in lines if line.strip()).strip()
    if title and len(text) <= (2 * _LONGEST_PART if title.endswith("?") else _WHOLE_SECTION):
        return [text] if text else []
    parts: list[str] = []
    for line in text.splitlines():
        is_open = bool(parts) and not _FINISHED.search(parts[-1]) and not re.match(r"\s*[①-⑳]", line)
        if parts and (is_open or _DEPENDENT.match(line)) and len(parts[-1]) < _LONGEST_PART:
            parts[-1] += f"\n{line}"
        else:
            parts.append(line.strip())
    return [piece for part in parts for piece in _within_limit(part)]


def _within_limit(part: str) -> list[str]:
    if len(part) <= 2 * _LONGEST_PART:
        return [part]
    return [chunks.widened(part, start, end) for start, end in chunks.spans(part)]
