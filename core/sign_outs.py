"""Operator cookies that were signed out. They are in the store, so that every instance refuses them."""

from typing import TYPE_CHECKING

from core import records

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

SPACE = ("sign_outs",)


def add(store: "BaseStore", session: str) -> None:
    records.write(store, SPACE, session, {})


def has(store: "BaseStore", session: str) -> bool:
    return records.read(store, SPACE, session) is not None
