"""The files in a message's content blocks, in LangChain's, LangChain.js's, OpenAI's and Anthropic's forms."""

import base64
import binascii
import mimetypes
from typing import Any, NamedTuple

from langchain_core.messages import BaseMessage

from core.errors import InputError
from housing.files.attach import check_size


class File(NamedTuple):
    name: str
    data: bytes


def file_blocks(message: BaseMessage) -> list[dict[str, Any]]:
    blocks = [] if isinstance(message.content, str) else message.content
    return [block for block in blocks if isinstance(block, dict) and block.get("type") != "text"]


def opened(block: dict[str, Any]) -> File:
    fields = dict(block)
    for inner in ("metadata", "extras", "file", "image_url", "source"):
        if isinstance(block.get(inner), dict):
            fields |= block[inner]

    def first(*names: str) -> str:
        return next((value for name in names if isinstance(value := fields.get(name), str) and value), "")

    kind = first("mime_type", "mimeType", "media_type")
    encoded = first("base64", "data", "file_data", "url", "image_url")
    if encoded.startswith("data:"):
        head, _, encoded = encoded.partition(",")
        kind = head.removeprefix("data:").partition(";")[0]
    elif not encoded or "://" in encoded[:20]:
        raise InputError("주소나 id로 보낸 파일은 받지 않습니다. 파일 내용을 base64로 메시지에 넣어 주세요.")
    # Before decoding, so that a vast file is refused quickly.
    check_size(len(encoded.rstrip("=")) * 3 // 4)
    try:
        data = base64.b64decode("".join(encoded.split()), validate=True)
    except (binascii.Error, ValueError):
        raise InputError("첨부 파일의 base64를 읽을 수 없습니다. 파일을 다시 첨부해 주세요.") from None
    name, suffix = first("filename", "name") or "첨부파일", mimetypes.guess_extension(kind) or ""
    return File(name if "." in name else name + suffix, data)
