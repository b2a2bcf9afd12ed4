"""Turns a file into pages of text. Each format's libraries are imported when it is first met."""

import importlib
import io
import logging
import re
import unicodedata
import zipfile
from dataclasses import replace
from pathlib import Path, PurePath

from core.errors import InputError, JipsabuError
from ingest.readers import limits, outline
from ingest.readers.archives import holds_pictures, mixed_archive
from ingest.readers.page import Budget, Page

__all__ = ["IMAGE_SIGNATURE", "SUFFIXES", "Budget", "Page", "load", "read", "read_bytes"]

log = logging.getLogger("jipsabu.readers")

_READERS = {
    "pdf.read_pdf": ".pdf",
    "images.read_image": ".png .jpg .jpeg .tif .tiff .webp .bmp .gif",
    "hwp.read_hwp": ".hwp",
    "hwpx.read_hwpx": ".hwpx",
    "word.read_docx": ".docx",
    "office.read_xlsx": ".xlsx .xlsm",
    "office.read_html": ".html .htm .xhtml",
    "sheets.read_csv": ".csv .tsv",
    "sheets.read_json": ".jsonl .ndjson .json",
    "text.read_text": ".txt .text .md .markdown",
}
_BY_SUFFIX = {suffix: reader for reader, suffixes in _READERS.items() for suffix in suffixes.split()}
SUFFIXES = frozenset(_BY_SUFFIX)
IMAGE_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|II\*\x00|MM\x00\*|RIFF....WEBP|....ftyp(?:he[iv]|m[is]f1)", re.DOTALL
)
_ZIP_PARTS = {"word/document.xml": ".docx", "xl/workbook.xml": ".xlsx", "Contents/section0.xml": ".hwpx"}
_OLE = b"\xd0\xcf\x11\xe0"
_UNSEEN = re.compile(
    "\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffe\ud800-\udfff]"
)
_FONT_BULLET = re.compile("(?m)^ *[\ue000-\uf8ff\U000f0000-\U0010ffff](?= *\\w)")
_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u3000\ue000-\uf8ff\U000f0000-\U0010ffff]")


def load(path: Path) -> bytes:
    """A file's bytes, or its refusal before any are read."""
    try:
        if not path.is_file():
            raise InputError("파일을 찾을 수 없습니다. 경로를 확인해 주세요.")
        limits.check_bytes(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"파일을 열 수 없습니다({error.strerror}). 경로와 읽기 권한을 확인해 주세요."
        ) from error


def read(path: Path | str, name: str | None = None, budget: Budget | None = None) -> list[Page]:
    """Every page, blank ones too, unmasked. `name` stands in for a temporary file's own."""
    return read_bytes(name or Path(path).name, load(Path(path)), budget)


def read_bytes(name: str, data: bytes, budget: Budget | None = None, *, headings: bool = False) -> list[Page]:
    """As `read`, without touching the disk. Raises InputError with the cause and the fix.

    With `headings`, those that the file's styles show open with `#`, as in Markdown.
    """
    limits.check_bytes(len(data))
    if not data:
        raise InputError("빈 파일입니다. 내용이 있는 파일인지 확인해 주세요.")
    try:
        module, function = _BY_SUFFIX[_format(name, data)].split(".")
        reader = getattr(importlib.import_module(f"{__name__}.{module}"), function)
        pages: list[Page] = reader(data, budget or Budget())
    except (JipsabuError, ImportError):
        raise
    except MemoryError:
        raise limits.too_heavy() from None
    except Exception as error:  # The parsers fail on a damaged file in every way that there is.
        log.warning("unreadable_file", extra={"cause": type(error).__name__})
        raise limits.damaged() from error
    limits.check_characters(sum(len(page.text) for page in pages))
    shown = outline.as_markdown if headings else lambda text: text.replace(outline.MARK, "")
    pages = [
        replace(page, text=_clean(shown(page.text)), question=page.question and _clean(page.question))
        for page in pages
    ]
    if not any(page.text for page in pages):
        raise InputError(
            "파일에서 글자를 찾지 못했습니다. 글이 들어 있는 파일이나 더 선명한 사진을 사용해 주세요."
        )
    return pages


def _format(name: str, data: bytes) -> str:
    """The content decides where it can, since downloads and messengers often get the suffix wrong."""
    suffix = PurePath(name.strip()).suffix.lower()
    if data[:1024].lstrip().startswith(b"%PDF-"):
        return ".pdf"
    if IMAGE_SIGNATURE.match(data) or holds_pictures(data):
        return ".png"
    if data.startswith(b"PK\x03\x04"):
        parts = zipfile.ZipFile(io.BytesIO(data)).namelist()
        suffix = next((kind for part, kind in _ZIP_PARTS.items() if part in parts), suffix)
        if suffix == ".zip":
            raise mixed_archive()
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise limits.encrypted()
        suffix = ".hwp" if b"HWP Document File" in data else suffix
    if suffix not in SUFFIXES:
        raise InputError(
            "읽을 수 없는 파일 형식입니다. "
            "PDF, 사진(JPG·PNG), HWP, HWPX, DOCX, XLSX, HTML, CSV, JSONL, TXT, MD 중 하나로 저장해 주세요."
        )
    return suffix


def _clean(text: str) -> str:
    # A space at a line's end stays: in a PDF it tells a break between words from one inside a word.
    text = _UNSEEN.sub("", "\n".join(text.splitlines()))
    text = _SPACE.sub(" ", _FONT_BULLET.sub("•", text))
    text = re.sub(r"(?m)^[ \t]+$", "", unicodedata.normalize("NFC", text))
    return re.sub(r"\n{3,}", "\n\n", text).strip()
