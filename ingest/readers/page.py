"""What a reader is given and what it returns."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ingest.readers import limits


@dataclass(frozen=True)
class Page:
    number: int
    """From 1: a printed page, a worksheet, or a row of a FAQ table."""
    text: str
    ocr: bool = False
    unread: bool = False
    """The page may show writing that could not be read, so nothing may be inferred from its silence."""
    question: str | None = None
    """Of a FAQ row. `text` is then this line followed by the answer."""
    topic: str = ""
    """Of a FAQ row: its category and keywords, which help to find it and are not part of the answer."""
    skipped: int = 0
    """How many rows of the FAQ table that this page ends had a question and no answer, or the reverse."""


@dataclass(frozen=True)
class Budget:
    """How much one file may cost. The defaults suit a person who is waiting for an upload."""

    seconds: float = limits.UPLOAD_SECONDS
    ocr_pages: int = limits.UPLOAD_OCR_PAGES
    progress: Callable[[str], None] | None = None
    started: float = field(default_factory=time.monotonic)

    def left(self) -> float:
        left = self.seconds - (time.monotonic() - self.started)
        if left <= 0:
            raise limits.too_slow()
        return left
