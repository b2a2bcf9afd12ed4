"""A manual as entries that can each be sent whole: FAQ rows, and the sections of prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.evidence import Evidence
from core.settings import SHIPPED_GUIDES, Settings
from ingest import documents, guides
from ingest.documents import flow
from ingest.documents.shelf import Document
from ingest.manual import sections
from ingest.readers import Page

_NAME_CHARS = 40
_NUMBER = re.compile(r"^(?:\d{1,2}(?:[-.]\d+)+\.?\s|\d{1,2}[.)]|[가나다라마바사][.)]\s|[Ⅰ-Ⅻ]\.?|[■□◆▶●○])\s*")
_ARTICLE = re.compile(r"^제\s?\d+\s?[조장절](?:의\d+)?\s?(?:\((.+)\)|(.+))$")


@dataclass(frozen=True)
class Entry:
    titles: tuple[str, ...]
    """Its question or heading, then any other ways of asking for it. Empty for prose without headings."""
    body: str
    is_row: bool
    """Whether the title is a question that the body was written to answer."""
    source: Evidence
    topic: str = ""
    """The headings above its own, or a row's category."""

    @property
    def name(self) -> str:
        """What a customer picks it by."""
        if self.titles:
            return bare(self.titles[0])
        opening = " ".join(self.body.split())
        return opening if len(opening) <= _NAME_CHARS else f"{opening[:_NAME_CHARS].rstrip()}…"

    @property
    def evidence(self) -> Evidence:
        if self.source.kind == "guide":
            return self.source
        title = self.titles[0] if self.titles else None
        text = f"{title}\n{self.body}" if title else self.body
        return self.source.model_copy(update={"title": title or self.source.title, "text": text})


def bare(title: str) -> str:
    """Without its number. A manual's own 제5조 would read as a statute's."""
    return _NUMBER.sub("", _ARTICLE.sub(r"\1\2", title)) or title


def load(settings: Settings, collections: Sequence[str]) -> list[Entry]:
    """The operator's documents and guides. The shipped manual stands in until there have been any."""
    own, shipped = list[Entry](), list[Entry]()
    for collection in collections:
        for document in documents.stored(settings, collection):
            own += _of_document(document.name, tuple(document.pages))
    had_one = any(documents.was_used(settings, collection) for collection in collections)
    if not own or (settings.data_folder / "guides").is_dir():
        from ingest.guides.library import shelf

        for guide in shelf(settings).values():
            if guide.collection in collections and (source := guides.get(settings, guide.id)):
                is_shipped = (SHIPPED_GUIDES / "support" / f"{guide.id}.md").exists()
                entry = Entry((guide.title, *guide.asks, *guide.keywords), guide.body, True, source)
                (shipped if is_shipped else own).append(entry)
    return own if own or had_one else shipped


@lru_cache(maxsize=256)
def _of_document(name: str, pages: tuple[Page, ...]) -> list[Entry]:
    return list(_entries(Document(key="", name=name, pages=list(pages))))


def _entries(document: Document) -> Iterator[Entry]:
    from ingest.documents.ranking import page_evidence

    pages = document.pages
    for page in pages:
        if page.question and (answer := page.text.removeprefix(page.question).strip()):
            yield Entry((page.question,), answer, True, page_evidence(document, page, ""), page.topic)
    prose = ["" if page.question else flow.body(pages, at) for at, page in enumerate(pages)]
    for part in sections.cut(prose):
        source, is_row = page_evidence(document, pages[part.page], ""), part.title.endswith("?")
        yield Entry((part.title,) if part.title else (), part.body, is_row, source, part.above)
