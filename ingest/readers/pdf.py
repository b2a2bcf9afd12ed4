"""PDF: the text layer where it is sound, and recognition where it is missing or garbled."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import InputError
from ingest.readers import limits, outline
from ingest.readers.junk import is_junk, letters
from ingest.readers.page import Budget, Page
from ingest.readers.pdfium_lock import PDFIUM

if TYPE_CHECKING:
    from PIL import Image

__all__ = ["is_junk", "read_pdf", "render_page", "text_layer"]

_LONG_SIDE = 3500


def render_page(file: bytes | Path, index: int, dpi: int = 300) -> "Image.Image":
    """Page `index` (from 0) in grey, never larger than A4 at 300 dpi."""
    import pypdfium2

    with PDFIUM:
        document = pypdfium2.PdfDocument(file)
        try:
            page = document[index]
            bitmap = page.render(scale=min(dpi / 72, _LONG_SIDE / max(page.get_size())), grayscale=True)
            image: Image.Image = bitmap.to_pil().copy()
            bitmap.close()
            return image
        finally:
            document.close()


def text_layer(data: bytes, budget: Budget) -> list[tuple[str, str]]:
    """Each page's text and state."""
    return [(text.replace(outline.MARK, ""), state) for text, state in _marked_layer(data, budget)]


def _marked_layer(data: bytes, budget: Budget) -> list[tuple[str, str]]:
    """From a child process that a crash, a hang or a bomb takes down alone."""
    paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "ingest.readers.pdf_layer", str(budget.ocr_pages)],
            input=data,
            capture_output=True,
            timeout=budget.left(),
            env={**os.environ, "PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired as error:
        raise limits.too_slow() from error
    if done.returncode:
        raise limits.damaged() if done.returncode == 1 else limits.too_heavy()
    reply = json.loads(done.stdout)
    if "refusal" in reply:
        raise InputError(reply["refusal"])
    return [(text, state) for text, state in reply["pages"]]


def read_pdf(data: bytes, budget: Budget) -> list[Page]:
    layer = _marked_layer(data, budget)
    pages = {n: Page(n, "" if state == "junk" else text) for n, (text, state) in enumerate(layer, 1)}
    doubtful = [n for n, (_, state) in enumerate(layer, 1) if state != "text"]
    if not doubtful:
        return list(pages.values())
    from ingest.readers import ocr

    is_scan = len(doubtful) * 2 > len(pages)
    try:
        seen = ocr.read_pages(doubtful, lambda n: render_page(data, n - 1), budget, may_turn=is_scan)
    except InputError:
        # A cover or a chart that cannot be recognised is no reason to lose the rest of a book.
        if is_scan and not all(
            layer[n - 1][1] == "picture" and letters(pages[n].text) > 20 for n in doubtful
        ):
            raise
        seen = [Page(n, "", unread=True) for n in doubtful]
    for page in seen:
        own = pages[page.number]
        if letters(page.text) > 1.5 * letters(own.text):
            pages[page.number] = page
        else:
            pages[page.number] = replace(own, unread=page.unread)
    return list(pages.values())
