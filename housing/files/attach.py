"""Takes in a user's file: reads it once, and keeps masked text and facts, never the file."""

import hashlib
import re
import unicodedata
from typing import TYPE_CHECKING

from core import attachments
from core.attachments import Attachment
from core.errors import InputError
from core.privacy import mask, mask_json
from core.settings import MAX_UPLOAD_BYTES, Settings

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

MAX_NAME_CHARS = 120
MAX_KEPT_CHARS = 1_000_000


def attach(settings: Settings, store: "BaseStore", user_id: str, name: str, data: bytes) -> Attachment:
    """Raises InputError, in Korean, for a file that is empty, too large or cannot be read."""
    name = display_name(name)
    check_size(len(data))
    from housing.files.reading import read_file

    pages, facts = read_file(name, data)
    if sum(map(len, pages)) > MAX_KEPT_CHARS:
        raise InputError(f"첨부 파일은 {MAX_KEPT_CHARS:,}자까지 읽을 수 있습니다. 필요한 부분만 올려 주세요.")
    attachment = Attachment(
        id=attachment_id(user_id, name, data),
        name=name,
        added=settings.now().isoformat(),
        pages=pages,
        scanned=facts.scanned,
        facts=None if facts.kind == "unknown" else mask_json(facts.model_dump(mode="json")),
    )
    attachments.save(store, user_id, attachment)
    return attachment


def attachment_id(user_id: str, name: str, data: bytes) -> str:
    """The same file sent twice is one attachment."""
    return hashlib.sha256(b"\0".join((user_id.encode(), name.encode(), data))).hexdigest()[:32]


def check_size(size: int) -> None:
    if not size:
        raise InputError("빈 파일입니다. 내용이 있는 파일을 올려 주세요.")
    if size > MAX_UPLOAD_BYTES:
        raise InputError(
            f"파일이 너무 큽니다. {MAX_UPLOAD_BYTES // 2**20}MB 이하로 줄이거나 나눠서 올려 주세요."
        )


def display_name(name: str) -> str:
    """The last part of a path, composed (macOS sends NFD), without control characters or identifiers."""
    last = re.split(r"[/\\]", unicodedata.normalize("NFC", name))[-1]
    plain = mask("".join(c for c in last if not unicodedata.category(c).startswith("C")).strip())
    if len(plain) > MAX_NAME_CHARS:
        plain = f"{plain[: MAX_NAME_CHARS - 21]}…{plain[-20:]}"
    return plain or "첨부파일"
