"""Plain text and Markdown."""

from core.files import decode
from ingest.readers import limits
from ingest.readers.page import Budget, Page


def read_text(data: bytes, _: Budget) -> list[Page]:
    """A form feed starts a new page."""
    text = decode(data)
    limits.check_characters(len(text))
    limits.check_cells(text.count("\f"))
    return [Page(number, page) for number, page in enumerate(text.rstrip().split("\f"), 1)]
