"""Splits CSV text into rows, whichever separator it was saved with."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from core.errors import InputError

_SAMPLE_CHARS, _SAMPLE_ROWS = 100_000, 200


def _separator(text: str) -> str:
    """The one that gives the most rows of one width. `csv.Sniffer` is misled by titles and by 82,500."""

    def agreement(mark: str) -> tuple[int, int]:
        sample = csv.reader(io.StringIO(text[:_SAMPLE_CHARS], newline=""), delimiter=mark)
        widths = Counter(len(row) for row in islice(sample, _SAMPLE_ROWS) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max("\t,;|", key=agreement)


def rows(text: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its last line. Unless `strict`, a stray quotation mark is text."""
    text = re.sub(r"\Asep=.\r?\n", "\n", text)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=_separator(text), skipinitialspace=True, strict=strict
    )
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error:
        raise InputError(
            f"CSV {reader.line_num}행의 따옴표가 맞지 않습니다. 따옴표의 짝을 확인해 주세요."
        ) from None
