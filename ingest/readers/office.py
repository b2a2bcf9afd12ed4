"""HTML through `unstructured`, and XLSX through `openpyxl`."""

import io
import re
from datetime import datetime, time
from itertools import count
from typing import Any

import lxml.html
from langchain_core.documents import Document
from lxml.builder import E

from core.files import decode
from ingest.readers import limits, loaders, outline, sheets, tables
from ingest.readers.page import Budget, Page

# unstructured drops these as boilerplate, but public sites wrap whole pages in a form, and FAQs in details.
_KEPT_TAGS = ("form", "details", "dl", "dd", "figure", "figcaption", "fieldset")


def _span(cell: Any, name: str) -> int:
    value = cell.get(name, "")
    return min(max(int(value), 1), 1000) if value.isdecimal() else 1


def _grid(table: Any) -> list[list[str]]:
    cells: list[tables.Cell] = []
    covered: dict[int, int] = {}
    rows = table.xpath("./tr | ./*/tr")
    for number, row in enumerate(rows):
        column = 0
        for cell in row.xpath("./td | ./th"):
            column = next(i for i in count(column) if covered.get(i, 0) <= number)
            height, width = min(_span(cell, "rowspan"), len(rows) - number), _span(cell, "colspan")
            cells.append(tables.Cell(number, column, " ".join(cell.itertext()), height, width))
            covered.update(dict.fromkeys(range(column, column + width), number + height))
            column += width
            limits.check_cells(column * len(rows))
    return tables.to_grid(cells)


def _text(element: Document) -> str:
    kind, depth = element.metadata.get("category"), element.metadata.get("category_depth") or 0
    if html := element.metadata.get("text_as_html"):
        return sheets.to_text(_grid(lxml.html.fromstring(html)))
    if kind == "Title":
        return outline.heading(element.page_content, depth + 1)
    is_bare_item = kind == "ListItem" and not re.match(r"\d+\. ", element.page_content)
    return "• " * is_bare_item + element.page_content


def read_html(data: bytes, _: Budget) -> list[Page]:
    limits.check_bytes(len(data), limits.MARKUP_BYTES)
    root = lxml.html.document_fromstring(re.sub(r"\A\s*<\?xml[^>]*>", "", decode(data)))
    for question in root.iter("summary", "dt"):
        question.tag = "h6"
    for steps in root.iter("ol"):
        for number, step in enumerate(steps.findall("li"), 1):
            step.text = f"{number}. {step.text or ''}"
    for element in root.iter(*_KEPT_TAGS):
        element.tag = "div"
    for caption in root.xpath("//table/caption"):
        table, caption.tag = caption.getparent(), "p"
        table.addprevious(caption)
    for layout in root.xpath("//table[.//table]"):
        for element in layout.xpath(". | ./tr | ./*/tr | ./tr/* | ./*/tr/* | ./tbody | ./thead | ./tfoot"):
            element.tag = "div"
    for table in root.xpath("//table[.//@rowspan or .//@colspan]"):  # unstructured forgets the spans.
        table[:] = [E.tr(*map(E.td, row)) for row in _grid(table)]
    elements = loaders.elements("html", text=lxml.html.tostring(root, encoding="unicode"))
    return [Page(1, "\n\n".join(map(_text, elements)))]


def _shown(cell: Any) -> str:
    """A value as Excel shows it: 5%, not 0.05."""
    value, style = cell.value, cell.number_format or ""
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "minutes")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    if "%" in re.sub(r'"[^"]*"|\\.', "", style):
        return f"{value * 100:.10g}%"
    unit = re.search(r'0\\? ?"(\s?[가-힣%㎡]+)"', style)
    return f"{value:{',' if '#,#' in style else ''}.15g}{unit[1] if unit else ''}"


def read_xlsx(data: bytes, _: Budget) -> list[Page]:
    """The visible sheets, with formats applied and merged cells filled."""
    import openpyxl
    from openpyxl.utils.cell import range_boundaries

    source = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    found, size = [], 0
    for sheet in source.worksheets:
        if sheet.sheet_state != "visible":
            continue
        cells: dict[tuple[int, int], tables.Cell] = {}
        raw: Any = sheet
        raw.reset_dimensions()  # The stated size is often wrong.
        for row in raw.iter_rows():
            limits.check_cells(size := size + len(row))
            shown = ((cell, text) for cell in row if (text := _shown(cell)))
            cells.update({(c.row, c.column): tables.Cell(c.row - 1, c.column - 1, t) for c, t in shown})
        # Outside read-only mode openpyxl makes an object for every position of a merge, however vast.
        for area in re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', raw._get_source().read()):
            left, top, right, bottom = (n or 1 for n in range_boundaries(area.decode()))
            if corner := cells.get((top, left)):
                cells[top, left] = corner._replace(rows=bottom - top + 1, columns=right - left + 1)
        title = re.sub(r"(?i)^(?:sheet|시트)\d*$", "", sheet.title)
        found.append((title, tables.to_grid(cells.values(), keep_lines=True)))
    return sheets.to_pages(found)
