"""Plain text and Markdown."""

import codecs

from core.errors import InputError
from ingest.readers import limits
from ingest.readers.page import Budget, Page


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or CP949. Strict decoding tells them apart where a guess fails on short Korean text."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif (head := data.rstrip(b"\0")[:4096]).count(0) * 20 > len(head):
        encodings = ["utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"]
    else:
        encodings = ["utf-8-sig", "cp949"]
    for encoding in encodings:
        try:
            text = data.decode(encoding).rstrip("\0\x1a")
        except UnicodeDecodeError:
            continue
        if text.count("\0") * 20 <= len(text):
            return text.replace("\0", "")
    raise InputError("글자 인코딩을 알 수 없거나 텍스트 파일이 아닙니다. UTF-8로 다시 저장해 주세요.")


def read_text(data: bytes, _: Budget) -> list[Page]:
    """A form feed starts a new page."""
    text = decode(data)
    limits.check_characters(len(text))
    limits.check_cells(text.count("\f"))
    return [Page(number, page) for number, page in enumerate(text.rstrip().split("\f"), 1)]
