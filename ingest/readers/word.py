"""DOCX, with the headings, list numbers and tables that its styles give it."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import nsmap, qn
from lxml import etree

from ingest.readers import limits, outline, sheets, tables
from ingest.readers.outline import Block, Look
from ingest.readers.page import Budget, Page

_NAMESPACES = {"w": nsmap["w"], "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006"}
_BREAK = "\f"
_GAPS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_UNSHOWN = {*map(qn, ("w:del", "w:moveFrom", "w:pPr", "w:rPr", "w:txbxContent", "w:rt"))}
_COUNTERS = {
    "ganada": "가나다라마바사아자차카타파하",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "upperRoman": "ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅪⅫ",
}
_BODY_LEVEL, _USUAL_SIZE, _MOST_ANCESTORS = 9, 20, 20


def _all(element: Any, path: str) -> list[Any]:
    return list(etree._Element.xpath(element, path, namespaces=_NAMESPACES))


def _value(chain: list[Any], path: str, default: str = "") -> str:
    """From the first element that sets it. A bare switch, such as `<w:b/>`, is on."""
    found = (each.find(path, _NAMESPACES) for each in chain if each is not None)
    return next((str(one.get(qn("w:val"), "1")) for one in found if one is not None), default)


def _children(element: Any, *names: str) -> Iterator[Any]:
    """Through content controls and tracked insertions."""
    for child in element:
        if child.tag in map(qn, names):
            yield child
        elif child.tag in map(qn, ("w:sdt", "w:sdtContent", "w:ins", "w:customXml")):
            yield from _children(child, *names)


class _Reader:
    def __init__(self, document: Any) -> None:
        self.styles = {s.get(qn("w:styleId")): s for s in _all(document.styles.element, "w:style")}
        self.plain = _all(
            document.styles.element, "w:style[@w:type='paragraph'][@w:default='1'] | */w:rPrDefault"
        )[::-1]
        parts = [r.target_part for r in document.part.rels.values() if r.reltype.endswith("/numbering")]
        self.numbering = parts[0].element if parts else None
        self.counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self.is_laid_out = bool(_all(document.element, ".//w:lastRenderedPageBreak"))

    def _ancestors(self, name: str) -> list[Any]:
        chain: list[Any] = []
        while name in self.styles and len(chain) < _MOST_ANCESTORS:
            chain.append(self.styles[name])
            name = _value(chain[-1:], "w:basedOn")
        return chain

    def _text(self, element: Any) -> str:
        if element.tag == qn("w:t"):
            return str(element.text or "")
        if element.tag == qn("w:lastRenderedPageBreak"):
            return _BREAK
        if element.tag == qn("w:br") and element.get(qn("w:type")) == "page":
            return " " if self.is_laid_out else _BREAK
        if element.tag in _UNSHOWN or element.find("w:rPr/w:vanish", _NAMESPACES) is not None:
            return ""
        return _GAPS.get(element.tag) or "".join(map(self._text, element))

    def _label(self, chain: list[Any]) -> str:
        """The bullet or the number that Word would draw before a paragraph."""
        name, depth = _value(chain, "w:pPr/w:numPr/w:numId"), int(_value(chain, "w:pPr/w:numPr/w:ilvl", "0"))
        if self.numbering is None or not name.isdecimal() or name == "0":
            return ""
        scheme = f"w:abstractNum[@w:abstractNumId=../w:num[@w:numId={name}]/w:abstractNumId/@w:val]"
        levels = _all(self.numbering, f"{scheme}/w:lvl")
        if depth >= len(levels) or _value([levels[depth]], "w:numFmt") == "bullet":
            return "  " * depth + "• "
        first = int(_value([levels[depth]], "w:start", "1"))
        counts = {level: count for level, count in self.counts[name].items() if level <= depth}
        self.counts[name] = counts = counts | {depth: counts.get(depth, first - 1) + 1}

        def number(slot: re.Match[str]) -> str:
            level = int(slot[1]) - 1
            count, signs = counts.get(level, 1), _COUNTERS.get(_value(levels[level:][:1], "w:numFmt"), "")
            return signs[count - 1] if 0 < count <= len(signs) else str(count)

        return "  " * depth + re.sub(r"%([1-9])", number, _value([levels[depth]], "w:lvlText")) + " "

    def _look(self, paragraph: Any, styles: list[Any]) -> Look:
        """The least that all of its words have."""
        sizes, bold = Counter[float](), True
        for run in _all(paragraph, ".//w:r[w:t[normalize-space()]]"):
            chain = [run, *self._ancestors(_value([run], "w:rPr/w:rStyle")), *styles, *self.plain]
            sizes[float(_value(chain, "w:rPr/w:sz", str(_USUAL_SIZE))) / 2] += 1
            bold = bold and _value(chain, "w:rPr/w:b", "0") not in ("0", "false", "off")
        return Look(min(sizes, default=0), bold and bool(sizes))

    def _paragraph(self, paragraph: Any) -> Block:
        styles = self._ancestors(_value([paragraph], "w:pPr/w:pStyle"))
        name, text = _value(styles, "w:name").lower(), self._text(paragraph)
        breaks, words = re.findall(r"\A\f*", text)[0], text.lstrip(_BREAK).strip(" \n")
        if re.fullmatch(r"toc (?:\d|heading)", name) or not words.strip():
            return Block(_BREAK * text.count(_BREAK))
        rank = int(_value([paragraph, *styles], "w:pPr/w:outlineLvl", str(_BODY_LEVEL)))
        named = re.fullmatch(r"(?:heading|제목|개요) ?(\d)", name)
        level = (
            1 if name == "title" else rank + 2 if rank < _BODY_LEVEL else int(named[1]) + 1 if named else 0
        )
        label = self._label([paragraph, *styles]) or ("• " if name.startswith("list bullet") else "")
        return Block(breaks + label + words, self._look(paragraph, styles), level)

    def _table(self, table: Any) -> Iterator[Block]:
        rows = [list(_children(row, "w:tc")) for row in _children(table, "w:tr")]
        if all(len(row) == 1 for row in rows):  # A box around ordinary paragraphs.
            yield from (block for row in rows for block in self.blocks(row[0]))
            return
        cells, above, breaks = list[tables.Cell](), dict[int, str](), 0
        for number, row in enumerate(rows):
            column = int(_value([cell.getparent() for cell in row[:1]], "w:trPr/w:gridBefore", "0"))
            texts = ["\n".join(block.text for block in self.blocks(cell)) for cell in row]
            breaks += any(_BREAK in text for text in texts)
            for cell, text in zip(row, texts, strict=True):
                if _value([cell], "w:tcPr/w:vMerge", "restart") == "restart":
                    above[column] = text.replace(_BREAK, "").strip()
                width = max(1, int(_value([cell], "w:tcPr/w:gridSpan", "1")))
                cells.append(tables.Cell(number, column, above.get(column, ""), 1, width))
                column += width
        yield Block(sheets.to_text(tables.to_grid(cells, keep_lines=True)) + _BREAK * breaks)

    def blocks(self, parent: Any) -> Iterator[Block]:
        for element in _children(parent, "w:p", "w:tbl"):
            if element.tag == qn("w:tbl"):
                yield from self._table(element)
                continue
            yield self._paragraph(element)
            for box in _all(element, ".//w:txbxContent[not(ancestor::mc:Fallback)]"):
                if next(box.iterancestors(qn("w:p"))) is element:
                    yield from self.blocks(box)


def read_docx(data: bytes, _: Budget) -> list[Page]:
    """Headers and footers come first, so that they fall in no section."""
    document = docx.Document(io.BytesIO(data))
    reader = _Reader(document)
    margins = (
        r.target_part for r in document.part.rels.values() if r.reltype.endswith(("/header", "/footer"))
    )
    lines = dict.fromkeys(block.text for part in margins for block in reader.blocks(part.element))
    blocks = [*(Block(line) for line in lines if re.search(r"[^\W\d]", line))]
    blocks += reader.blocks(document.element.body)
    text = ""
    for block, line in zip(blocks, outline.marked(blocks), strict=True):
        # A heading's line is made anew, without the page break that it opened with.
        text += _BREAK * (block.text.count(_BREAK) - line.count(_BREAK)) + line + "\n\n"
    limits.check_pages(text.count(_BREAK))
    return [Page(number, page) for number, page in enumerate(text.rstrip().split(_BREAK), 1)]
