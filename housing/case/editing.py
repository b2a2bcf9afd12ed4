"""The case as its owner sees it, and their corrections and erasures."""

from datetime import date
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field

from core.case import Case, Home, Reading, Said, Value
from core.errors import InputError
from housing.case import memory
from housing.case.facts import HOMES, Declared, declared, of_slot
from housing.case.merging import current, merged, on_paper
from housing.case.typed import Given, value_of

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

GROUPS: dict[Home | None, str] = {"now": HOMES["now"], "next": HOMES["next"], None: "나와 가족"}
_KEPT_SCOPES = ("home", "person")


class Entry(BaseModel):
    key: str = Field(description="As in an answer's `understood`: `now.deposit`, `next.deposit` or `budget`.")
    label: str
    value: str = Field(description="In Korean words.")
    raw: Any = Field(description="Won, an ISO date, a number, a choice's name, text, or `unknown`.")
    kind: str = Field(description="A `note` can be erased but not set.")
    choices: dict[str, str] = Field(description="Each choice's name and its Korean words.")
    home: Home | None
    source: str = Field(description="`said`, `paper` or `edited`.")
    said_on: str
    on_paper: str | None = Field(description="What a paper shows, where the user has since said otherwise.")


def entries(store: "BaseStore", user_id: str) -> list[Entry]:
    """By home, and within one in the order that the facts are declared."""
    case = memory.load(store, user_id)
    order = {key: place for place, key in enumerate(declared())}
    return sorted(
        (_entry(case, slot) for slot in current(case)),
        key=lambda one: ([*GROUPS].index(one.home), order.get(one.key.rpartition(".")[2], len(order))),
    )


def set_fact(store: "BaseStore", user_id: str, slot: str, given: Given, today: date) -> Entry:
    fact = _editable(slot)
    said = Said(key=fact.key, value=value_of(fact, given, today), mode="corrected", home=_home(slot))
    stamp = Value(value=said.value, source="edited", on=today.isoformat())
    before = memory.load(store, user_id)
    after = merged(before, Reading(facts=[said]), stamp)
    # Merging passes over a value that it has already, but confirming one is an edit too.
    if after.slots[slot][-1] != stamp:
        after.slots[slot] = [*after.slots[slot][:-1], stamp]
    memory.save(store, user_id, before, after)
    return _entry(after, slot)


def erase(store: "BaseStore", user_id: str, key: str | None = None) -> bool:
    """Erase a fact, a home (`now`, `next`) or all, with earlier values, and say whether there was any.

    The caller scrubs the storage.
    """
    case = memory.load(store, user_id)
    gone = Case(slots={slot: [] for slot in case.slots if key in (None, slot, _home(slot))})
    return memory.save(store, user_id, case, gone) > 0


def _home(slot: str) -> Home | None:
    return next((home for home in HOMES if slot.startswith(f"{home}.")), None)


def _editable(slot: str) -> Declared:
    fact = of_slot(slot) or declared().get(slot.rpartition(".")[2])
    if fact is None:
        raise InputError(
            "그런 항목은 없습니다. now.deposit, next.price, budget 같은 항목 이름을 적어 주세요."
        )
    if fact.scope not in _KEPT_SCOPES:
        raise InputError(f"'{fact.label}' 항목은 그 대화에서만 쓰고 보관하지 않습니다. 대화에서 알려 주세요.")
    if of_slot(slot) is None:
        meant = " 또는 ".join(dict.fromkeys(map(fact.slot, HOMES)))
        raise InputError(f"'{fact.label}' 항목의 이름은 {meant}입니다. 이 이름으로 적어 주세요.")
    return fact


def _entry(case: Case, slot: str) -> Entry:
    fact, last, paper = of_slot(slot), case.slots[slot][-1], on_paper(case, slot)
    return Entry(
        key=slot,
        label=fact.label if fact else last.label,
        value=fact.show(last.value) if fact else str(last.value),
        raw=last.value,
        kind=fact.kind if fact else "note",
        choices=fact.choices if fact else {},
        home=_home(slot),
        source=last.source,
        said_on=last.on,
        on_paper=fact.show(paper) if fact and paper is not None else None,
    )
