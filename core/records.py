"""Per-user records in the LangGraph store. Every value is masked and carries its format."""

import hashlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from core.errors import StorageError
from core.evidence import Json
from core.privacy import mask, mask_json, mask_secrets

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

FORMAT = 1
_PAGE = 500
Namespace = tuple[str, ...]
TICKETS = ("tickets",)


def user_space(user_id: str, *kind: str) -> Namespace:
    """Where a user's records of one kind live.

    The store matches namespaces by prefix and forbids some characters, so the id is hashed.
    Forgetting a user erases everything under `user_space(user_id)`.
    """
    return ("users", hashlib.sha256(user_id.encode()).hexdigest()[:32], *kind)


def rule_for(space: Namespace) -> Callable[[str], str]:
    """A ticket also holds what the operator and the manual said. Its user's lines come masked."""
    return mask_secrets if space == TICKETS else mask


def write(store: "BaseStore", space: Namespace, key: str, value: Json) -> None:
    store.put(space, key, {**mask_json(value, rule_for(space)), "format": FORMAT})


def read(store: "BaseStore", space: Namespace, key: str) -> Json | None:
    item = store.get(space, key)
    return _opened(item.value) if item else None


def read_all(store: "BaseStore", space: Namespace) -> dict[str, Json]:
    found: dict[str, Json] = {}
    offset = 0
    while True:
        page = store.search(space, limit=_PAGE, offset=offset)
        found.update((item.key, _opened(item.value)) for item in page)
        if len(page) < _PAGE:
            return found
        offset += _PAGE


def erase_all(store: "BaseStore", space: Namespace) -> None:
    while page := store.search(space, limit=_PAGE):
        for item in page:
            store.delete(item.namespace, item.key)


def _opened(value: Json) -> Json:
    if value.get("format", FORMAT) > FORMAT:
        raise StorageError("더 새로운 버전의 집사부가 저장한 데이터입니다. 집사부를 업그레이드해 주세요.")
    return {key: item for key, item in value.items() if key != "format"}
