"""Turns a `Download` into a file."""

import io
import re

from core.evidence import Download

_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_FONT = "맑은 고딕"
BLANK = re.compile(r"(\[[^\[\]\n]+\])")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def render(download: Download) -> tuple[bytes, str]:
    """The file's bytes and media type."""
    if download.format == "ics":
        return download.text.encode(), "text/calendar; charset=utf-8"
    return _document(download.text), _DOCX


def _document(text: str) -> bytes:
    """The first line is the title. Blanks in square brackets are highlighted, so that none is overlooked."""
    from docx import Document
    from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
    from docx.oxml.ns import qn
    from docx.shared import Mm, Pt

    title, *lines = _NOT_IN_XML.sub("", text).split("\n")
    document = Document()
    document.core_properties.title = title[:200]
    document.core_properties.author = document.core_properties.comments = ""
    document.sections[0].page_width, document.sections[0].page_height = Mm(210), Mm(297)
    style = document.styles["Normal"]
    style.font.name, style.font.size = _FONT, Pt(11)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), _FONT)
    style.paragraph_format.space_after = Pt(4)

    heading = document.add_paragraph()
    heading.alignment = WD_ALIGN_PARAGRAPH.CENTER
    run = heading.add_run(title)
    run.bold, run.font.size = True, Pt(18)
    for line in lines:
        paragraph = document.add_paragraph()
        for index, piece in enumerate(BLANK.split(line)):
            paragraph.add_run(piece).font.highlight_color = WD_COLOR_INDEX.YELLOW if index % 2 else None
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
