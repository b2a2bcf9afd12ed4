"""HWP 5, through `hwp-hwpx-parser`, with a cap on unpacking and with merged cells in their places."""

import io
import re
import struct
import zlib
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any

import olefile
from hwp_hwpx_parser.hwp5 import HWPTAG_LIST_HEADER, HWPTAG_PARA_TEXT, HWP5Reader
from hwp_hwpx_parser.models import ExtractOptions, ImageMarkerStyle

from ingest.readers import limits, sheets, tables
from ingest.readers.page import Budget, Page

_FLAGS_OFFSET, _PASSWORD_OR_DISTRIBUTION = 36, 0b110
_CELL = struct.Struct("<8x4H")
_TAB_OR_LETTER = re.compile(rb"(\t\0.{12}\t\0)|[\x01-\x08\x0b\x0c\x0e-\x17]\0.{14}|..", re.DOTALL)


class _Table:
    """Stands in for the library's TableData."""

    def __init__(self, cells: list[tables.Cell]) -> None:
        self.rows = tables.to_grid(cells)

    def format(self, *_: object) -> str:
        return sheets.to_text(self.rows)

    to_inline = format


class _Reader(HWP5Reader):  # type: ignore[misc]
    """Overrides private methods, so the library's version is capped and a test pins the result."""

    def __init__(self, ole: Any) -> None:
        super().__init__("memory.hwp")
        self._ole = ole
        self._room = limits.MARKUP_BYTES

    def _decompress(self, data: bytes) -> bytes:
        if self.is_compressed():
            data = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, self._room + 1)
        self._room -= len(data)
        if self._room < 0:
            raise limits.too_heavy()
        return data

    def _parse_records(self, data: bytes) -> Iterator[tuple[int, int, bytes]]:
        """A tab carries its width, which the library would print as letters."""
        for tag, level, body in super()._parse_records(data):
            if tag == HWPTAG_PARA_TEXT and b"\t\0" in body:
                body = _TAB_OR_LETTER.sub(lambda match: b" \0" if match[1] else match[0], body)
            yield tag, level, body

    def _load_bindata_id_map(self) -> None:
        """Pictures are not read, and the library would unpack their list without a cap."""

    def _extract_table_at(self, records: list[tuple[int, int, bytes]], start: int, options: Any) -> _Table:
        level = records[start][1]
        inside = takewhile(lambda item: item[1][1] >= level, islice(enumerate(records), start + 1, None))
        cells = []
        for position, (tag, depth, data) in inside:
            if tag == HWPTAG_LIST_HEADER and depth == level:
                column, row, columns, rows = _CELL.unpack_from(data)
                text = self._extract_cell_text(records, position, options)
                cells.append(tables.Cell(row, column, text, rows or 1, columns or 1))
        return _Table(cells)


def read_hwp(data: bytes, _: Budget) -> list[Page]:
    """One page: the file does not record where its pages end."""
    with olefile.OleFileIO(io.BytesIO(data)) as ole:
        if ole.openstream("FileHeader").read()[_FLAGS_OFFSET] & _PASSWORD_OR_DISTRIBUTION:
            raise limits.encrypted()
        result = _Reader(ole).extract_text_with_notes(ExtractOptions(image_marker=ImageMarkerStyle.NONE))
    notes = [f"[^{note.number}] {note.text}" for note in (*result.footnotes, *result.endnotes)]
    return [Page(1, "\n".join([result.text, *notes]))]
