"""Validates and masks a request before anything is stored."""

import unicodedata
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages

from core.errors import InputError
from core.privacy import mask, mask_after
from core.settings import MAX_QUESTION_CHARS
from graph import blocks
from graph.callers import MAX_ID_CHARS

MAX_ATTACHMENTS = 5
_KEYS = ("question", "messages", "attachments")
_IGNORED = ("context",)
"""agent-chat-ui sends its own page's context beside the messages."""
_FILE_ONLY = "첨부한 파일을 확인해 주세요."


@dataclass(frozen=True)
class Request:
    question: str
    """Masked."""
    attachments: list[str]
    files: list[blocks.File]
    message_id: str | None
    earlier: Sequence[BaseMessage]
    """The caller's messages before the question."""

    def apart_from(self, known: Sequence[BaseMessage]) -> Self:
        """Without an id that would overwrite a message, or the rest of a number that the last one began."""
        is_taken = any(m.id == self.message_id for m in known)
        earlier = next((str(m.text) for m in reversed(known) if isinstance(m, HumanMessage)), "")
        return replace(
            self,
            message_id=None if is_taken else self.message_id,
            question=mask_after(earlier, self.question),
        )

    def message(self, attach: Callable[[blocks.File], str]) -> HumanMessage:
        """The question as the thread holds it: its words, and the ids of its files."""
        message = HumanMessage(self.question, id=self.message_id or str(uuid.uuid4()))
        if ids := list(dict.fromkeys([*self.attachments, *map(attach, self.files)])):
            message.response_metadata["attachments"] = ids
        return message


def admit(given: object, *, nested: bool = False) -> Request:
    """A parent graph passes its whole state, so its other keys are no mistake."""
    if not isinstance(given, Mapping):
        raise InputError('질문을 {"question": "…"} 또는 {"messages": […]} 형식으로 보내 주세요.')
    if not nested and (unknown := [str(key)[:30] for key in given if key not in (*_KEYS, *_IGNORED)]):
        raise InputError(
            f"알 수 없는 항목입니다: {', '.join(unknown[:5])}. {', '.join(_KEYS)}만 쓸 수 있습니다."
        )
    attachments = given.get("attachments") or []
    if not isinstance(attachments, list) or not all(isinstance(item, str) for item in attachments):
        raise InputError("attachments에는 첨부 파일 id의 목록을 보내 주세요.")
    text = given.get("question") or ""
    if not isinstance(text, str):
        raise InputError("question에는 문자열을 보내 주세요.")

    earlier, own = _split(given.get("messages") or []) if nested or not text else ([], [])
    if earlier and not own and not text:
        raise InputError("messages의 마지막은 사용자(user)의 메시지여야 합니다.")
    text = text or "\n".join(str(message.text) for message in own)
    if len(text) > MAX_QUESTION_CHARS:
        raise InputError(
            f"질문이 너무 깁니다({len(text):,}자). "
            f"{MAX_QUESTION_CHARS:,}자 이내로 줄이거나 파일로 첨부해 주세요."
        )
    sent = [block for message in own for block in blocks.file_blocks(message)]
    if len(attachments) + len(sent) > MAX_ATTACHMENTS:
        raise InputError(f"파일은 한 번에 {MAX_ATTACHMENTS}개까지 첨부할 수 있습니다.")
    question = mask(cleaned(text)) or (_FILE_ONLY if attachments or sent else "")
    if not question:
        raise InputError("질문이 비어 있습니다. 궁금한 내용을 적어 주세요.")
    own_id = own[-1].id if own else None
    usable = own_id and len(own_id) <= MAX_ID_CHARS and own_id.isprintable() and mask(own_id) == own_id
    return Request(question, attachments, [*map(blocks.opened, sent)], own_id if usable else None, earlier)


def _split(messages: Any) -> tuple[list[BaseMessage], list[BaseMessage]]:
    """All before the user's last messages, and those."""
    try:
        earlier = convert_to_messages(messages if isinstance(messages, list) else [messages])
    except (ValueError, NotImplementedError, TypeError, KeyError):
        raise InputError('messages는 [{"role": "user", "content": "…"}] 형식으로 보내 주세요.') from None
    own: list[BaseMessage] = []
    while earlier and isinstance(earlier[-1], HumanMessage):
        own.insert(0, earlier.pop())
    return earlier, own


def edited(values: Any, attach: Callable[[blocks.File], str]) -> Any:
    """A developer's edit of the state. A user's message in it is admitted like any other."""
    if not isinstance(values, Mapping):
        return values

    def admitted(message: BaseMessage) -> BaseMessage:
        if not isinstance(message, HumanMessage):
            return message
        kept = message.response_metadata.get("attachments")
        return admit({"messages": [message], "attachments": kept}).message(attach)

    changed = dict(values)
    if changed.get("question"):
        asked = {key: changed.pop(key) for key in _KEYS if key in changed}
        changed["messages"] = [admit(asked).message(attach)]
    elif changed.get("messages"):
        earlier, own = _split(changed["messages"])
        changed["messages"] = [admitted(message) for message in (*earlier, *own)]
    return changed


def cleaned(text: str) -> str:
    """Composed Hangul, without control characters, zero-width marks or lone surrogates."""
    kept = (c for c in text if c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return unicodedata.normalize("NFC", "".join(kept)).strip()
