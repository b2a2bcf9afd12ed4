"""Photos and scans."""

import io
import warnings
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageOps

from ingest.readers import limits, ocr
from ingest.readers.page import Budget, Page

LONG_SIDE = 3500
"""A4 at 300 dpi."""
_SMALL_SIDE, _TALLEST = 1200, 16_000


def _open(file: bytes | Path) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            source = io.BytesIO(file) if isinstance(file, bytes) else file
            return Image.open(source, formats=("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF"))
    except Image.DecompressionBombError:
        limits.check_pixels(limits.PIXELS + 1)
        raise
    except OSError as error:
        raise limits.damaged() from error


def _count(image: Image.Image) -> int:
    """Only a TIFF's frames are pages; a phone's JPEG may hold a depth map as its second."""
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def _frame(file: bytes | Path, number: int) -> Image.Image:
    with _open(file) as opened:
        opened.seek(number - 1)
        limits.check_pixels(opened.width * opened.height)
        opened.draft("L", (LONG_SIDE // 2, LONG_SIDE // 2))
        if opened.has_transparency_data:
            layers = opened.convert("LA")
            image = Image.new("L", opened.size, 255)
            image.paste(layers.getchannel("L"), mask=layers.getchannel("A"))
            image.info = opened.info
        else:
            image = (opened.point(lambda v: v / 257) if opened.mode == "I;16" else opened).convert("L")
    image = ImageOps.exif_transpose(image)
    # By area, so that a long screenshot keeps the size of its letters.
    scale = 2 if max(image.size) < _SMALL_SIDE else (LONG_SIDE**2 * 0.71 / image.width / image.height) ** 0.5
    scale = min(scale, 2 if max(image.size) < _SMALL_SIDE else 1, _TALLEST / max(image.size))
    size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
    return image.resize(size, Image.Resampling.LANCZOS)


def open_pages(file: bytes | Path) -> Iterator[Image.Image]:
    """Each page in grey, turned as the camera recorded, at a size that suits recognition."""
    with _open(file) as image:
        count = _count(image)
    limits.check_scanned_pages(count, limits.UPLOAD_OCR_PAGES)
    return (_frame(file, number) for number in range(1, count + 1))


def read_image(data: bytes, budget: Budget) -> list[Page]:
    with _open(data) as image:
        numbers = range(1, _count(image) + 1)
    return ocr.read_pages(numbers, lambda number: _frame(data, number), budget, may_turn=True)
