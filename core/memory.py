"""Long-term memory: one record per fact, so that two writers never overwrite each other."""

from typing import TYPE_CHECKING

from core import records
from core.reasoning import Fact

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore


def recall(store: "BaseStore", user_id: str) -> list[Fact]:
    found = records.read_all(store, _space(user_id))
    return [Fact.model_validate(found[key]) for key in sorted(found)]


def remember(store: "BaseStore", user_id: str, fact: Fact) -> None:
    """Keep a fact. One with an empty value withdraws what was kept under its key."""
    if fact.value:
        records.write(store, _space(user_id), fact.key, fact.model_dump())
    else:
        forget_fact(store, user_id, fact.key)


def forget_fact(store: "BaseStore", user_id: str, key: str) -> None:
    store.delete(_space(user_id), key)


def _space(user_id: str) -> records.Namespace:
    return records.user_space(user_id, "memory")
