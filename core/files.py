"""Bytes into text, and files that appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import charset_normalizer

from core.errors import InputError

_ENCODINGS = ["utf_8", "cp949", "utf_16", "utf_16_le", "utf_16_be"]


def decode(data: bytes) -> str:
    # The threshold is lifted because tables and forms look like noise to the library's test for prose.
    fitting = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1)
    # Almost any short text is also valid as UTF-16 without a byte order mark, so that ranks last.
    found = min(fitting, key=lambda match: match.encoding.startswith("utf_16_"), default=None)
    if found is None:
        raise InputError("글자 인코딩을 알 수 없거나 텍스트 파일이 아닙니다. UTF-8로 다시 저장해 주세요.")
    return str(found)


def read_text(path: Path) -> str:
    return decode(path.read_bytes()).replace("\r\n", "\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A private scratch file that takes the place of `path` once it is whole and on disk."""
    handle, name = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
    os.close(handle)
    scratch = Path(name)
    try:
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
