"""Per-user records in the LangGraph store. Every value is masked and carries its format."""

import hashlib
from collections.abc import Callable, Iterator
from datetime import datetime
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from core.errors import StorageError
from core.evidence import Json
from core.privacy import mask, mask_json, mask_secrets

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

FORMAT = 1
_PAGE = 500
Namespace = tuple[str, ...]
TICKETS = ("tickets",)


class View(NamedTuple):
    """Records of a shared namespace, picked by one field and sorted by others. `-name` sorts downwards."""

    name: str
    space: Namespace
    match: str
    order: tuple[str, ...]


class Row(NamedTuple):
    space: Namespace
    key: str
    value: Json
    written: datetime


@runtime_checkable
class Indexed(Protocol):
    """What this project's stores add. A caller's own store is read in full instead."""

    def select(self, view: View, value: str | int, limit: int, offset: int) -> list[Json]: ...

    def rows_after(self, space: Namespace, key: str, limit: int) -> list[Row]: ...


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


def select(
    store: "BaseStore", view: View, value: str | int, limit: int = 2**31, offset: int = 0
) -> list[Json]:
    if isinstance(store, Indexed):
        return [*map(_opened, store.select(view, value, limit, offset))]
    found = [row.value for row in scan(store, view.space) if row.value[view.match] == value]
    for name in reversed(view.order):
        found.sort(key=itemgetter(name.lstrip("-")), reverse=name.startswith("-"))
    return [*map(_opened, found[offset : offset + limit])]


def scan(store: "BaseStore", space: Namespace = ()) -> Iterator[Row]:
    """Every record as it is stored, or those of exactly one namespace. They may be deleted along the way."""
    if not isinstance(store, Indexed):
        yield from (Row(i.namespace, i.key, i.value, i.updated_at) for i in store.search(space, limit=2**31))
        return
    after = (space, "")
    while page := store.rows_after(*after, _PAGE):
        for row in page:
            if space and row.space != space:
                return
            yield row
        after = page[-1][:2]


def erase_all(store: "BaseStore", space: Namespace) -> None:
    while page := store.search(space, limit=_PAGE):
        for item in page:
            store.delete(item.namespace, item.key)


def _opened(value: Json) -> Json:
    if value.get("format", FORMAT) > FORMAT:
        raise StorageError("더 새로운 버전의 집사부가 저장한 데이터입니다. 집사부를 업그레이드해 주세요.")
    return {key: item for key, item in value.items() if key != "format"}
