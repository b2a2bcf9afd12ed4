"""Lines of a register from a picture: find the ruling, cut out each cell's lines, recognise those.

Tesseract loses whole cells when it is given the table, so it gets a plain column of text lines.
"""

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from housing.files.straighten import Mask, straighten
from housing.register.model import Cell, Line
from housing.register.spelling import respell
from ingest.readers import ocr

Pixels = NDArray[np.uint8]
_INK = 170
_RULE, _UPRIGHT = 70, 56
"""In pixels of a straightened page, where body text is about 36 high."""
_PITCH, _SPACE = 72, 15
_SMALL_WIDTH = 1500
_MOST_LINES, _MOST_OBLONG = 420, 4


@dataclass
class _Snippet:
    row: int
    column: int
    pixels: Pixels
    struck: bool


def scan_lines(image: Image.Image, page: int, seconds: float) -> list[Line]:
    """Nothing for a page without a table."""
    if max(image.size) > _MOST_OBLONG * min(image.size):
        return []
    grey = np.array(straighten(image))
    faint = grey < 205
    across, down = ocr.long_runs(_thicken(faint, 0), _RULE), ocr.long_runs(_thicken(faint, 1).T, _UPRIGHT).T
    width = grey.shape[1]
    rules = _spans(ocr.long_runs(across, width // 8).sum(axis=1) > 0.5 * width, gap=6)
    if len(rules) < 2:
        return []
    snippets: list[_Snippet] = []
    shape: list[int] = []
    posts: list[tuple[int, int]] = []
    bands = zip([0, *(end for _, end in rules)], [*(start for start, _ in rules), len(grey)], strict=True)
    for top, bottom in bands:
        if bottom - top < 24:
            continue
        posts = _posts(down[top:bottom], posts) if top > 0 and bottom < len(grey) else []
        cells = [(left, right) for (_, left), (right, _) in pairwise(posts) if right - left > 60]
        if len(cells) < 3:
            band = grey[top + 2 : bottom - 2].copy()
            band[_thicken(ocr.long_runs(down[top + 2 : bottom - 2].T, min(90, len(band))).T, 1)] = 255
            for pixels, _, _ in _text_lines(band):
                snippets.append(_Snippet(len(shape), 0, pixels, False))
                shape.append(1)
            continue
        columns = [_text_lines(grey[top + 2 : bottom - 2, left + 2 : right - 2]) for left, right in cells]
        # Some copies draw no rule above a 부기, so each further rank begins a row.
        starts = [middle - _PITCH // 3 for _, _, middle in columns[0][1:] if len(cells) == 5]
        for column, found in enumerate(columns):
            for pixels, struck, middle in found:
                snippets.append(_Snippet(len(shape) + bisect(starts, middle), column, pixels, struck))
        shape += [len(cells)] * (len(starts) + 1)

    lines = [Line(cells=[Cell() for _ in range(count)], page=page, ocr=True) for count in shape]
    snippets = snippets[:_MOST_LINES]
    # Wiping the watermark takes the thin strokes of small type with it, so that is read both ways.
    cleanings: list[Callable[[Pixels], Pixels]] = [_without_watermark]
    cleanings += [np.asarray] * (image.width < _SMALL_WIDTH)
    passes = [_recognise(snippets, clean, seconds / len(cleanings)) for clean in cleanings]
    for snippet, *readings in zip(snippets, *passes, strict=True):
        text = max(readings)[1]
        # That a rank was printed tells where an entry begins, even if it cannot be made out.
        seen = text or "?" * (snippet.column == 0 and shape[snippet.row] == 5)
        lines[snippet.row].cells[snippet.column].add(Cell(text=seen, kept="" if snippet.struck else seen))
    return [respell(line) for line in lines if line.text]


def _posts(down: Mask, above: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The upright rules of one row. A broken one still counts where it continues the row above."""
    cover = _thicken(down, 1).mean(axis=0)
    needed = np.full(len(cover), 0.85)
    for left, right in above:
        needed[max(left - 3, 0) : right + 3] = 0.5
    return [(left + 1, right - 1) for left, right in _spans(cover > needed, gap=12)]


def _thicken(mask: Mask, axis: int) -> Mask:
    thick: Mask = mask | np.roll(mask, 1, axis) | np.roll(mask, -1, axis)
    return thick


def _spans(flags: Mask, gap: int) -> list[tuple[int, int]]:
    """The runs of true values, joined over gaps up to that long."""
    found = np.flatnonzero(flags)
    parts = np.split(found, np.flatnonzero(np.diff(found) > gap) + 1)
    return [(int(part[0]), int(part[-1]) + 1) for part in parts if len(part)]


def _text_lines(cut: Pixels) -> list[tuple[Pixels, bool, int]]:
    """Each line of text, trimmed, with whether a strike ran through it and the height of its middle."""
    ink = cut < _INK
    # Specks are short: a stroke of type has a longer run of ink down the page.
    tall = ocr.long_runs(_thicken(ink, 1).T, 9).T & ink
    lines = []
    for top, bottom in _spans(tall.sum(axis=1) >= 2, gap=4):
        columns = [(a, b) for a, b in _spans(ink[top:bottom].sum(axis=0) > 0, gap=4) if b - a > 7]
        if not (columns and 17 <= bottom - top <= 110):
            continue
        rows = slice(max(top - 5, 0), bottom + 5)
        pixels = cut[rows, max(columns[0][0] - 12, 0) : columns[-1][1] + 12].copy()
        strike = ocr.long_runs(_thicken(pixels < 205, 0), 100 if pixels.shape[1] > 150 else 60)
        strike[: len(pixels) // 4] = strike[-len(pixels) // 4 :] = False
        struck = bool(strike.any(axis=0).mean() > 0.5)
        if struck:
            rest = (pixels < _INK) & ~strike
            crossing = (np.roll(rest, 3, 0) | np.roll(rest, 4, 0)) & (
                np.roll(rest, -3, 0) | np.roll(rest, -4, 0)
            )
            pixels[_thicken(strike, 0) & ~crossing] = 255
        lines.append((pixels, struck, (top + bottom) // 2))
    return lines


def _recognise(
    snippets: list[_Snippet], clean: Callable[[Pixels], Pixels], seconds: float
) -> list[tuple[float, str]]:
    """Each snippet's confidence and text."""
    if not snippets:
        return []
    tops = np.cumsum([20, *(max(_PITCH, len(s.pixels) + 24) for s in snippets)]).tolist()
    sheet = Image.new("L", (max(s.pixels.shape[1] for s in snippets) + 60, tops[-1] + 20), 255)
    for snippet, top in zip(snippets, tops, strict=False):
        sheet.paste(Image.fromarray(clean(snippet.pixels)), (30, top + 10))
    found: list[list[ocr.Word]] = [[] for _ in snippets]
    for word in ocr.words(sheet, psm=6, seconds=seconds):
        found[min(max(bisect(tops, word.top + word.height / 2) - 1, 0), len(found) - 1)].append(word)
    ink = np.asarray(sheet) <= _INK
    return [
        (fmean([word.confidence for word in words] or [0]), _joined(words, ink[top:end].sum(axis=0) == 0))
        for words, top, end in zip(found, tops, tops[1:], strict=False)
    ]


def _without_watermark(pixels: Pixels) -> Pixels:
    darkest = float(np.percentile(pixels, 2))
    return np.clip((pixels - darkest) * 255 / max(205 - darkest, 30), 0, 255).astype(np.uint8)


def _joined(words: list[ocr.Word], blank: Mask) -> str:
    """Tesseract makes a word of nearly every syllable, so the picture decides where the spaces are."""
    spaces = [(start, end) for start, end in _spans(blank, gap=1) if end - start >= _SPACE]
    text = ""
    for word in words:
        text += " " * any(start - 12 <= word.left <= end + 12 for start, end in spaces) + word.text
    return text.strip()
