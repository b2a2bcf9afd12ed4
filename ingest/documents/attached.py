"""Searches a user's attachments. Nothing is embedded, indexed on disk or kept after the call."""

import re
from collections.abc import Sequence

from core.attachments import Attachment
from core.evidence import Evidence
from ingest.documents import chunks
from ingest.documents.ranking import Passages, page_evidence, passage_texts
from ingest.documents.shelf import Document
from ingest.readers import Page

_VALUE_BONUS = 0.4


def _document(file: Attachment) -> Document:
    pages = [Page(n, text, ocr=n in file.scanned) for n, text in enumerate(file.pages, 1)]
    return Document(key=file.id, name=file.name, pages=pages)


def search(files: Sequence[Attachment], query: str, top_k: int) -> list[Evidence]:
    documents = [_document(file) for file in files]
    # A notice repeats 당첨자 발표 in a hundred rules and gives its date once, in a table.
    words = "|".join(re.findall(r"[가-힣]{2,}", query)) or "$^"
    states = re.compile(rf"(?:{words})[가-힣]{{0,3}}:\d")
    texts = (text.replace(" ", "") for document in documents for text in passage_texts(document))
    bonuses = [(passage, _VALUE_BONUS) for passage, text in enumerate(texts) if states.search(text)]
    return Passages.build(documents).search(query, top_k, bonuses, whole_sentences=True)


def overview(files: Sequence[Attachment], top_k: int) -> list[Evidence]:
    """Each file's opening, then passages spread evenly through it."""
    found, share = [], max(1, top_k // len(files))
    for document in map(_document, files):
        spans = [(page, span) for page in document.pages for span in chunks.spans(page.text)]
        for page, span in spans[:: max(1, len(spans) // share)][:share]:
            found.append(page_evidence(document, page, chunks.widened(page.text, *span)))
    return found
