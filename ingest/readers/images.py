"""Photos and scans."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image, ImageOps

from core.errors import InputError
from ingest.readers import archives, limits, ocr
from ingest.readers.page import Budget, Page

LONG_SIDE = 3500
"""A4 at 300 dpi."""
_SMALL_SIDE, _TALLEST = 1200, 16_000
_HEIC = re.compile(rb"....ftyp(?:he[iv]|m[is]f1)", re.DOTALL)


def _refuse_heic(data: bytes) -> None:
    """Its decoders are under the GPL family of licences, and the phone itself can convert it."""
    if _HEIC.match(data):
        raise InputError(
            "아이폰의 HEIC 사진은 읽지 못합니다. 사진 앱에서 그 사진을 열어 화면을 캡처해 올리거나, "
            "설정 > 카메라 > 포맷에서 '높은 호환성'을 고른 뒤 다시 찍어 JPG로 올려 주세요."
        )


def _open(file: bytes | Path) -> Image.Image:
    if isinstance(file, bytes):
        _refuse_heic(file)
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


def _pages(file: bytes | Path) -> list[tuple[bytes | Path, int]]:
    """Each page's file and frame. A ZIP of photos is one document."""
    pages: list[tuple[bytes | Path, int]] = []
    zipped = archives.pictures(file) if isinstance(file, bytes) and archives.holds_pictures(file) else []
    files: Sequence[bytes | Path] = zipped or [file]
    for picture in files:
        with _open(picture) as image:
            pages += [(picture, number) for number in range(1, _count(image) + 1)]
    return pages


def open_pages(file: bytes | Path) -> Iterator[Image.Image]:
    """Each page in grey, turned as the camera recorded, at a size that suits recognition."""
    pages = _pages(file)
    limits.check_scanned_pages(len(pages), limits.UPLOAD_OCR_PAGES)
    return (_frame(*page) for page in pages)


def read_image(data: bytes, budget: Budget) -> list[Page]:
    pages = _pages(data)
    return ocr.read_pages(range(1, len(pages) + 1), lambda n: _frame(*pages[n - 1]), budget, may_turn=True)
