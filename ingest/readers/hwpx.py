"""HWPX, read from its XML: `hwp-hwpx-parser` ignores merged cells and drops the text after a tab."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from ingest.readers import limits, outline, sheets, tables
from ingest.readers.outline import Block, Look
from ingest.readers.page import Budget, Page

_HEADER = "Contents/header.xml"
_NOT_BODY = frozenset({"header", "footer", "fieldBegin", "hiddenComment", "shapeComment", "default"})


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _number(cell: Element, child: str, attribute: str, default: int) -> int:
    found = cell.find(f"{{*}}{child}")
    return default if found is None else max(0, int(found.get(attribute, default)))


def _table(table: Element) -> str:
    cells = [
        tables.Cell(
            _number(cell, "cellAddr", "rowAddr", row_number),
            _number(cell, "cellAddr", "colAddr", column),
            _text(cell),
            _number(cell, "cellSpan", "rowSpan", 1) or 1,
            _number(cell, "cellSpan", "colSpan", 1) or 1,
        )
        for row_number, row in enumerate(table.findall("{*}tr"))
        for column, cell in enumerate(row.findall("{*}tc"))
    ]
    caption = "".join(map(_text, table.findall("{*}caption")))
    body = cells[0].text if len(cells) == 1 else sheets.to_text(tables.to_grid(cells))
    return f"\n{caption}{body}\n"


def _text(element: Element) -> str:
    name = _name(element)
    if name in _NOT_BODY:
        return ""
    if name == "tbl":
        return _table(element)
    if name == "t":
        gaps = {"lineBreak": "\n", "tab": " ", "nbSpace": " ", "fwSpace": " ", "hyphen": "-"}
        return (element.text or "") + "".join(gaps.get(_name(c), "") + (c.tail or "") for c in element)
    if name == "script":  # An equation, in its own notation.
        return " " + (element.text or "").replace("`", " ").replace("~", " ") + " "
    inner = "".join(map(_text, element))
    if name in ("footNote", "endNote"):
        return f" ({inner.strip()})"
    return f"{inner}\n" if name == "p" else inner


def _blocks(section: Element, header: Element) -> Iterator[Block]:
    """The header has the shapes of letters and paragraphs, which the paragraphs name by number."""
    looks = {
        shape.get("id"): Look(int(shape.get("height", 0)) / 100, shape.find("{*}bold") is not None)
        for shape in header.iterfind(".//{*}charPr")
    }
    kinds = {shape.get("id"): shape.find("{*}heading") for shape in header.iterfind(".//{*}paraPr")}
    for paragraph in section:
        text, kind = _text(paragraph).removesuffix("\n"), kinds.get(paragraph.get("paraPrIDRef"))
        runs = [looks.get(run.get("charPrIDRef"), Look()) for run in paragraph if _text(run).strip()]
        role = {} if kind is None else kind.attrib
        if "\n" in text or not runs:
            yield Block(text)
        elif role.get("type") == "OUTLINE" and outline.is_title(text.strip()):
            yield Block(text, min(runs), int(role.get("level", 0)) + 1)
        else:
            yield Block("• " * (role.get("type") in ("BULLET", "NUMBER")) + text, min(runs))


def read_hwpx(data: bytes, _: Budget) -> list[Page]:
    """One page: the file does not record where its pages end."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise limits.encrypted()
        sections = [name for name in names if re.fullmatch(r"Contents/section\d+\.xml", name)]
        sections.sort(key=lambda name: (len(name), name))
        header = fromstring(archive.read(_HEADER)) if _HEADER in names else Element("head")
        blocks = [block for name in sections for block in _blocks(fromstring(archive.read(name)), header)]
        return [Page(1, "\n".join(outline.marked(blocks)))]
