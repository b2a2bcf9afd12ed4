"""Refuses zip bombs before a parser unpacks them, and opens a ZIP of photographed pages."""

import io
import re
import zipfile
import zlib
from pathlib import Path

from core.errors import InputError
from ingest.readers import limits

_PAGES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".heic", ".heif")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".emf", ".wmf")


def check_zip(file: bytes | Path) -> None:
    """Raise InputError for an archive that is damaged, locked or too large when unpacked."""
    try:
        with zipfile.ZipFile(io.BytesIO(file) if isinstance(file, bytes) else file) as archive:
            members = archive.infolist()
            if any(member.flag_bits & 1 for member in members):
                raise limits.encrypted()
            markup = sum(m.file_size for m in members if not m.filename.lower().endswith(_PICTURES))
            if (
                len(members) > limits.ARCHIVE_MEMBERS
                or markup > limits.MARKUP_BYTES
                or sum(member.file_size for member in members) > limits.UNPACKED_BYTES
            ):
                raise limits.too_heavy()
            for member in members:
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise limits.damaged()
                # A header can understate the size. Read in pieces, the lie fails its checksum cheaply.
                with archive.open(member) as stream:
                    while stream.read(limits.MB):
                        pass
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise limits.damaged() from error


def _contents(archive: zipfile.ZipFile) -> list[str]:
    """In the order of the numbers in their names, without what macOS and Windows add."""
    names = (
        name for name in archive.namelist() if not re.search(r"/$|(?:^|/)(?:\.|__MACOSX|Thumbs\.db)", name)
    )
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda number: number[0].zfill(12), name))


def holds_pictures(data: bytes) -> bool:
    """Whether the file is a ZIP of photos and nothing else. Any ZIP is checked first."""
    if not data.startswith(b"PK\x03\x04"):
        return False
    check_zip(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = _contents(archive)
    return bool(names) and all(name.lower().endswith(_PAGES) for name in names)


def pictures(data: bytes) -> list[bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = _contents(archive)
        limits.check_scanned_pages(len(names), limits.UPLOAD_OCR_PAGES)
        return [archive.read(name) for name in names]


def mixed_archive() -> InputError:
    return InputError(
        "ZIP은 한 서류를 찍은 사진만 들어 있을 때 읽을 수 있습니다. 압축을 풀고 파일을 하나씩 올려 주세요."
    )
