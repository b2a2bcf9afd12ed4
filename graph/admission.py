"""Validates and masks a request before anything is stored."""

import re
import unicodedata
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import HumanMessage, convert_to_messages

from core.errors import InputError
from core.privacy import mask
from core.sessions import LOCAL_USER
from core.settings import MAX_QUESTION_CHARS
from core.state import Input

MAX_ID_CHARS = 200
MAX_ATTACHMENTS = 5
ANONYMOUS = "anonymous"
_NOBODY = (ANONYMOUS, "langgraph-studio-user")
_KEYS = ("question", "messages", "attachments")
# Ids are stored as given. Only the plain form is refused, since a timestamp can look like the others.
_RESIDENT = re.compile(r"\d{6}-[1-8]\d{6}")
_FILE_ONLY = "첨부한 파일을 확인해 주세요."


@dataclass(frozen=True)
class Caller:
    user_id: str
    thread_id: str


def identify(configurable: Mapping[str, Any], *, hosted: bool) -> Caller:
    """On a server, the signed-in identity wins over any `user_id` in the request."""
    thread_id = _checked_id("thread_id", configurable.get("thread_id") or uuid.uuid4())
    signed_in = configurable.get("langgraph_auth_user")
    identity = (
        signed_in.get("identity") if isinstance(signed_in, dict) else getattr(signed_in, "identity", None)
    )
    named = configurable.get("user_id")
    if hosted:
        # The server copies its name for a caller who has not signed in into `user_id` too.
        user = next((name for name in (identity, named) if name and name not in _NOBODY), LOCAL_USER)
    else:
        user = named or f"anonymous:{thread_id}"
    return Caller(_checked_id("user_id", user), thread_id)


def _checked_id(name: str, value: object) -> str:
    text = str(value)
    if len(text) > MAX_ID_CHARS + len("anonymous:") or not text.isprintable() or _RESIDENT.fullmatch(text):
        raise InputError(f"{name}에는 개인 식별 번호가 아닌 {MAX_ID_CHARS}자 이내의 문자열을 써 주세요.")
    return text


def admit(given: object) -> Input:
    """The graph's input: one masked user message and the ids of its attachments."""
    if not isinstance(given, Mapping):
        raise InputError('질문을 {"question": "…"} 또는 {"messages": […]} 형식으로 보내 주세요.')
    if unknown := [str(key)[:30] for key in given if key not in _KEYS]:
        raise InputError(
            f"알 수 없는 항목입니다: {', '.join(unknown[:5])}. {', '.join(_KEYS)}만 쓸 수 있습니다."
        )
    attachments = given.get("attachments") or []
    if not isinstance(attachments, list) or not all(isinstance(item, str) for item in attachments):
        raise InputError("attachments에는 첨부 파일 id의 목록을 보내 주세요.")
    if len(attachments) > MAX_ATTACHMENTS:
        raise InputError(f"파일은 한 번에 {MAX_ATTACHMENTS}개까지 첨부할 수 있습니다.")

    text = given.get("question") or _last_user_words(given.get("messages") or [])
    if not isinstance(text, str):
        raise InputError("question에는 문자열을 보내 주세요.")
    if len(text) > MAX_QUESTION_CHARS:
        raise InputError(
            f"질문이 너무 깁니다({len(text):,}자). "
            f"{MAX_QUESTION_CHARS:,}자 이내로 줄이거나 파일로 첨부해 주세요."
        )
    question = mask(cleaned(text)) or (_FILE_ONLY if attachments else "")
    if not question:
        raise InputError("질문이 비어 있습니다. 궁금한 내용을 적어 주세요.")
    message = HumanMessage(question, id=str(uuid.uuid4()))
    if attachments:
        message.response_metadata["attachments"] = attachments
    return {"messages": [message], "question": question, "attachments": attachments}


def _last_user_words(messages: Any) -> str:
    """Earlier messages are ignored: the thread holds the history, and no caller writes the bot's part."""
    try:
        parsed = convert_to_messages(messages if isinstance(messages, list) else [messages])
    except (ValueError, NotImplementedError, TypeError, KeyError):
        raise InputError('messages는 [{"role": "user", "content": "…"}] 형식으로 보내 주세요.') from None
    words: list[str] = []
    while parsed and isinstance(parsed[-1], HumanMessage):
        words.insert(0, str(parsed.pop().text))
    if parsed and not words:
        raise InputError("messages의 마지막은 사용자(user)의 메시지여야 합니다.")
    return "\n".join(words)


def cleaned(text: str) -> str:
    """Composed Hangul, without control characters, zero-width marks or lone surrogates."""
    kept = (c for c in text if c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return unicodedata.normalize("NFC", "".join(kept)).strip()
