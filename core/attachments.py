"""A user's attachments: masked text and parsed facts, never the file itself."""

from typing import TYPE_CHECKING

from pydantic import BaseModel

from core import records
from core.errors import InputError
from core.evidence import Json

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore


class Attachment(BaseModel):
    id: str
    name: str
    added: str
    pages: list[str]
    """Page 1 first."""
    scanned: list[int] = []
    """The numbers of the pages that were read by OCR."""
    facts: Json | None = None
    """What was read from it as a paper of a house check."""


def save(store: "BaseStore", user_id: str, attachment: Attachment) -> None:
    records.write(store, _space(user_id), attachment.id, attachment.model_dump(mode="json"))


def find(store: "BaseStore", user_id: str, attachment_id: str) -> Attachment | None:
    value = records.read(store, _space(user_id), attachment_id)
    return Attachment.model_validate(value) if value else None


def load(store: "BaseStore", user_id: str, attachment_id: str) -> Attachment:
    if attachment := find(store, user_id, attachment_id):
        return attachment
    raise InputError("첨부 파일을 찾을 수 없습니다. 파일을 다시 올려 주세요.")


def list_all(store: "BaseStore", user_id: str) -> list[Attachment]:
    found = map(Attachment.model_validate, records.read_all(store, _space(user_id)).values())
    return sorted(found, key=lambda attachment: attachment.added)


def delete(store: "BaseStore", user_id: str, attachment_id: str) -> None:
    store.delete(_space(user_id), attachment_id)


def _space(user_id: str) -> records.Namespace:
    return records.user_space(user_id, "attachments")
