"""The child process that reads a PDF's text layer under a memory cap: the file in, JSON out."""

import contextlib
import json
import sys
from typing import Any

import pypdfium2
from pypdfium2 import raw

from core.errors import InputError
from ingest.readers import limits, pdf_looks
from ingest.readers.junk import is_junk, letters
from ingest.readers.pdf_tables import with_tables

_FEW_LETTERS, _STAMP_LETTERS, _MANY_SHAPES = 60, 150, 10


def _state(page: Any, text: str) -> str:
    """`text`, or why the page needs recognition: `junk`, `picture` (a scan) or `outlines` (drawn letters)."""
    garbled, count = is_junk(text), letters(text)
    if not garbled and count >= _STAMP_LETTERS:
        return "text"
    width, height = page.get_size()
    covered, shapes = 0.0, 0
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            across, down = item.get_px_size()
            limits.check_pixels(across * down)
            left, bottom, right, top = item.get_bounds()
            # Inside a form the bounds are in the form's own units, so the pixels have to speak.
            nested = item.level and across * down > 500_000
            covered += 1 if nested else (right - left) * (top - bottom) / max(width * height, 1)
        # Straight rules and boxes have five segments at most; a letter's outline has more.
        shapes += item.type != raw.FPDF_PAGEOBJ_PATH or raw.FPDFPath_CountSegments(item) > 5
    if garbled:
        return "junk"
    if covered > (0.15 if count < _FEW_LETTERS else 0.7):
        return "picture"
    return "outlines" if shapes > _MANY_SHAPES + 1.5 * len(text) else "text"


def _pages(data: bytes, ocr_pages: int) -> list[tuple[str, str]]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise limits.encrypted() if "password" in str(error).lower() else limits.damaged() from error
    limits.check_pages(len(document))
    pages, states, size, doubtful = [], [], 0, 0
    for page in document:
        layer = page.get_textpage()
        text = layer.get_text_bounded()
        state = _state(page, text)
        doubtful += state != "text"
        if doubtful * 2 > len(document):
            limits.check_scanned_pages(doubtful, ocr_pages)
        limits.check_characters(size := size + len(text))
        pages.append(pdf_looks.lines((state == "text" and with_tables(page, layer)) or text, layer))
        states.append(state)
        page.close()
    return list(zip(pdf_looks.marked(pages), states, strict=True))


def main() -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # A lower cap is in force, or macOS has none.
            resource.setrlimit(resource.RLIMIT_AS, (limits.PDF_MEMORY_BYTES, limits.PDF_MEMORY_BYTES))
    try:
        reply: dict[str, object] = {"pages": _pages(sys.stdin.buffer.read(), int(sys.argv[1]))}
    except InputError as error:
        reply = {"refusal": str(error)}
    except MemoryError:
        reply = {"refusal": str(limits.too_heavy())}
    json.dump(reply, sys.stdout)


if __name__ == "__main__":
    main()
