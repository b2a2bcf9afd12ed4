"""Keeps the case per user: one record per fact, so that two writers never overwrite each other's."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from core import records
from core.case import Case, Value
from core.reasoning import Fact
from housing.case import earlier
from housing.case.facts import HOMES, of_slot
from housing.case.merging import current

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore


def load(store: "BaseStore", user_id: str) -> Case:
    old = map(earlier.from_memory, records.read_all(store, _old_space(user_id)).values())
    kept = records.read_all(store, _space(user_id))
    return Case.model_validate(
        {
            "slots": {slot: [value] for slot, value in old}
            | {slot: one["values"] for slot, one in kept.items()}
        }
    )


def save(store: "BaseStore", user_id: str, before: Case, after: Case) -> int:
    """Write the facts that changed, and say how many. One that format 1 kept moves when it changes."""
    changed = [slot for slot in after.slots if after.slots[slot] != before.slots.get(slot, [])]
    for slot in changed:
        if any(value.value is not None for value in after.slots[slot]):
            values = [value.model_dump(exclude_defaults=True) for value in after.slots[slot]]
            records.write(store, _space(user_id), slot, {"values": values})
        else:
            store.delete(_space(user_id), slot)
        if (old_key := earlier.memory_key(slot)) != slot or slot in earlier.MEMORY_KEYS:
            store.delete(_old_space(user_id), old_key)
    return len(changed)


def split(case: Case, fields: Collection[str]) -> tuple[Case, Case]:
    """What outlives the thread under a profile's `memory_fields`, and what does not."""
    lasting, passing = Case(), Case()
    for slot, values in case.slots.items():
        fact = of_slot(slot)
        lasts = _field(slot) in fields and (fact is None or fact.scope in ("home", "person"))
        (lasting if lasts else passing).slots[slot] = values
    return lasting, passing


def in_words(case: Case) -> list[Fact]:
    found = [_fact(slot, value) for slot, value in current(case).items()]
    return sorted(found, key=lambda fact: fact.key)


def recall(store: "BaseStore", user_id: str) -> list[Fact]:
    return in_words(load(store, user_id))


def forget_fact(store: "BaseStore", user_id: str, key: str) -> None:
    """By its slot, or its key in `recall`. Its earlier values go too."""
    case = load(store, user_id)
    gone = [slot for slot in case.slots if key in (slot, earlier.memory_key(slot))]
    save(store, user_id, case, Case(slots={slot: [] for slot in gone}))


def _fact(slot: str, value: Value) -> Fact:
    fact = of_slot(slot)
    label = fact.label if fact else value.label
    if slot.startswith("next."):
        label = f"{HOMES['next']} {label}"
    shown = fact.show(value.value) if fact else str(value.value)
    return Fact(key=earlier.memory_key(slot), field=_field(slot), label=label, value=shown, said_on=value.on)


def _field(slot: str) -> str:
    fact = of_slot(slot)
    return fact.field if fact else earlier.memory_key(slot).partition(".")[0]


def _space(user_id: str) -> records.Namespace:
    return records.user_space(user_id, "case")


def _old_space(user_id: str) -> records.Namespace:
    return records.user_space(user_id, "memory")
