"""A table as a CSV file that Excel opens correctly and that holds no live formula."""

import csv
import io
import unicodedata
from typing import Any

from core.evidence import Table


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # Spreadsheets skip leading blanks, and some read the full-width signs as a formula too.
    first = unicodedata.normalize("NFKC", value.lstrip()[:1])
    return f"'{value}" if first in ("=", "+", "-", "@") or value[:1] in ("\t", "\r") else value


def to_csv(table: Table) -> bytes:
    """UTF-8 with the byte order mark, without which Excel misreads Hangul."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in [table.columns, *table.rows])
    return text.getvalue().encode("utf-8-sig", errors="replace")
