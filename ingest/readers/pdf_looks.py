"""The size and weight of a PDF's lines, from which its headings are told."""

import ctypes
import math
import re
from collections.abc import Sequence
from typing import Any

from pypdfium2 import raw

from ingest.readers import outline
from ingest.readers.outline import Block, Look

_BOLD_NAME = re.compile(rb"bold|black|heavy|[-_]e?b$", re.IGNORECASE)
_WRAPPED = 0.5


def _look(layer: Any, index: int) -> Look:
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    size = raw.FPDFText_GetFontSize(layer, index) * math.hypot(matrix.c, matrix.d)
    # A font without a bold face is made bold by stroking its outline.
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(layer, index))
    is_bold = bool(_BOLD_NAME.search(name.value)) or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
    return Look(round(size * 2) / 2 if math.isfinite(size) else 0, is_bold)


def lines(text: str, layer: Any) -> list[Block]:
    """The lines of a page's text, each with the least look of its first, middle and last letters."""
    looks: dict[str, Look] = {}
    for line in re.finditer(r"[^\r\n]+", layer.get_text_range()):
        if letters := [line.start() + one.start() for one in re.finditer(r"[^\W\d]", line[0])]:
            places = (letters[0], letters[len(letters) // 2], letters[-1])
            each = [_look(layer, raw.FPDFText_GetCharIndexFromTextIndex(layer, at)) for at in places]
            looks.setdefault(line[0].strip(), Look(min(s for s, _ in each), all(b for _, b in each)))
    return [Block(line, looks.get(line.strip())) for line in text.splitlines()]


def marked(pages: Sequence[list[Block]]) -> list[str]:
    """Each page's text with its headings marked."""
    body = outline.body_look([block for page in pages for block in page])
    joined = [_unwrapped(page, body) for page in pages]
    texts = iter(outline.marked([block for page in joined for block in page]))
    return ["\n".join(next(texts) for _ in page) for page in joined]


def _unwrapped(page: list[Block], body: Look) -> list[Block]:
    """Full lines of one striking look are one block: a long heading, or a paragraph in large type."""
    full = _WRAPPED * max((len(block.text) for block in page if block.look), default=0)
    found: list[Block] = []
    for block in page:
        last = found[-1] if found else Block("")
        is_open = len(last.text.rpartition("\n")[2]) >= full and not last.text.rstrip().endswith("?")
        if is_open and block.look == last.look and outline.stands_out(block.look, body):
            found[-1] = last._replace(text=f"{last.text}\n{block.text}")
        else:
            found.append(block)
    return found
