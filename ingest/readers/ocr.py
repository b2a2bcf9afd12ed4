"""Korean character recognition by the Tesseract program, within a time limit."""

import io
import os
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from core.errors import InputError
from ingest.readers import limits
from ingest.readers.junk import is_junk
from ingest.readers.page import Budget, Page

_SURE, _LEGIBLE = 75, 55
_WORKERS = min(os.cpu_count() or 1, 4)
_WRITING = re.compile(r"[가-힣]\s*[가-힣]|\d|[A-Za-z]{2}")
# Forms space their labels out, and Tesseract closes some of the gaps, so the commonest are named.
_LABELS = "|".join(map(" *".join, ("채권최고액", "근저당권자", "등기목적", "순위번호", "전세금", "보증금")))
_SPACED_OUT = re.compile(rf"(?<![가-힣])(?:(?:[가-힣] +){{2,}}[가-힣](?![가-힣])|{_LABELS})")
_COMMA_TAIL = re.compile(r"(?<=\d),[/.,](?=\d{3})")


class OcrMissingError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "사진이나 스캔본을 읽으려면 글자 인식(OCR) 프로그램 Tesseract와 한국어 자료(tesseract-ocr-kor)를 "
            "설치해야 합니다. 대신 글자가 선택되는 PDF를 올리거나 내용을 복사해 붙여 넣어 주세요."
        )


class Word(NamedTuple):
    text: str
    left: int
    top: int
    width: int
    height: int
    confidence: float
    line: tuple[int, int, int]
    """Block, paragraph and line: equal for the words of one line."""


def _run(image: Image.Image, psm: int, seconds: float, language: str) -> tuple[str, list[Word]]:
    limits.check_pixels(image.width * image.height)
    image.convert("L").save(picture := io.BytesIO(), "PPM")
    options = ["preserve_interword_spaces=1", "tessedit_create_txt=1", "tessedit_create_tsv=1"]
    command = ["tesseract", "stdin", "stdout", "-l", language, "--oem", "1", "--psm", str(psm)]
    try:
        done = subprocess.run(
            command + [part for option in options for part in ("-c", option)],
            input=picture.getvalue(),
            capture_output=True,
            timeout=seconds,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # Its own threads only slow it down.
        )
    except OSError as error:
        raise OcrMissingError from error
    except subprocess.TimeoutExpired as error:
        raise limits.too_slow() from error
    if done.returncode:
        raise OcrMissingError() if b"Failed loading language" in done.stderr else limits.damaged()
    lines, found = [], []
    for line in done.stdout.decode("utf-8", "replace").splitlines():
        fields = line.split("\t")
        if len(fields) != 12:
            lines += [line] if _WRITING.search(line) else []
        elif fields[0] == "5" and fields[11].strip():
            block, paragraph, row, _, left, top, width, height = map(int, fields[2:10])
            found.append(
                Word(fields[11], left, top, width, height, float(fields[10]), (block, paragraph, row))
            )
    text = _SPACED_OUT.sub(lambda match: match[0].replace(" ", ""), "\n".join(lines))
    return _COMMA_TAIL.sub(",", text).strip(), found


def recognise(
    image: Image.Image, *, psm: int = 4, seconds: float = limits.OCR_PAGE_SECONDS, language: str = "kor"
) -> str:
    """The text of the image as it is. Adding English to `language` turns Korean cells into Latin noise."""
    return _run(image, psm, seconds, language)[0]


def words(
    image: Image.Image, *, psm: int = 4, seconds: float = limits.OCR_PAGE_SECONDS, language: str = "kor"
) -> list[Word]:
    """The words with their boxes in pixels. Tesseract often makes a word of each syllable."""
    return _run(image, psm, seconds, language)[1]


def long_runs(ink: NDArray[np.bool_], length: int) -> NDArray[np.bool_]:
    """The pixels of horizontal runs of ink at least that long."""

    def window(values: NDArray[np.bool_], before: int) -> NDArray[np.int16]:
        padded = np.pad(values, ((0, 0), (before + 1, length - 1 - before)))
        sums: NDArray[np.int16] = padded.cumsum(axis=1, dtype=np.int16)
        return sums[:, length:] - sums[:, :-length]

    return window(window(ink, 0) == length, length - 1) > 0


def _prepared(image: Image.Image) -> Image.Image:
    """Even out a photo's shadows and erase table rules, beside which Tesseract skips whole cells."""
    grey = image.convert("L")
    paper = grey.reduce(16).filter(ImageFilter.MaxFilter(5)).resize(grey.size, Image.Resampling.BILINEAR)
    pixels = np.minimum(np.asarray(grey, np.float32) * 255 / np.maximum(np.asarray(paper), 64), 255)
    ink, length = pixels < 190, max(max(grey.size) // 30, 90)
    if ink.mean() < 0.3:
        rules = Image.fromarray((long_runs(ink, length) | long_runs(ink.T, length).T).astype(np.uint8))
        pixels[np.asarray(rules.filter(ImageFilter.MaxFilter(3))) > 0] = 255
    return Image.fromarray(pixels.astype(np.uint8))


def _read_page(number: int, image: Image.Image, budget: Budget, *, may_turn: bool) -> Page:
    deadline = time.monotonic() + min(budget.left(), limits.OCR_PAGE_SECONDS)
    image = _prepared(image)
    best_text, best_worth, took = "", 0.0, 0.0
    for angle, psm in [(0, 4), (0, 6), *([(90, 4), (270, 4), (180, 4)] if may_turn else [])]:
        # A coarse scan is never read surely, and turning a page that is legible only uses up its time.
        if best_text and (angle or time.monotonic() + 2 * took > deadline):
            break
        started = time.monotonic()
        text, found = _run(image.rotate(angle, expand=True), psm, deadline - started, "kor")
        took = time.monotonic() - started
        size = sum(len(word.text) for word in found)
        worth = sum(len(word.text) * word.confidence for word in found)
        if size and worth >= _LEGIBLE * size and not is_junk(text):
            if worth >= _SURE * size:
                return Page(number, text, ocr=True)
            if worth / size > best_worth:
                best_text, best_worth = text, worth / size
    return Page(number, best_text, ocr=True, unread=not best_text)


def read_pages(
    numbers: Sequence[int], render: Callable[[int], Image.Image], budget: Budget, *, may_turn: bool
) -> list[Page]:
    """Recognise pages side by side. Each is rendered when its turn comes, so few are in memory."""
    limits.check_scanned_pages(len(numbers), budget.ocr_pages)
    pages: list[Page] = []
    pool = ThreadPoolExecutor(_WORKERS)
    try:
        for page in pool.map(lambda n: _read_page(n, render(n), budget, may_turn=may_turn), numbers):
            pages.append(page)
            if budget.progress:
                budget.progress(f"글자 인식 {len(pages)}/{len(numbers)}쪽")
    finally:
        pool.shutdown(cancel_futures=True)
    return pages
