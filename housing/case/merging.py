"""Adds a turn's facts to the case, and gives the facts that an answer works with."""

from collections.abc import Collection, Mapping
from datetime import date
from typing import Any

from core.case import UNKNOWN, Case, Home, Reading, Said, Value
from housing.case.derived import with_derived
from housing.case.facts import declared, of_slot

_KEPT_VALUES = 6
# A new value of the key makes these stale.
_OUTDATES = {
    "deposit_rise": ("new_deposit", "asked_pct"),
    "rent_rise": ("new_monthly_rent", "asked_pct"),
    "new_deposit": ("deposit_rise", "converted_deposit", "converts"),
    "new_monthly_rent": ("rent_rise", "asked_pct"),
    "asked_pct": ("new_deposit", "new_monthly_rent", "deposit_rise", "rent_rise"),
    "converted_deposit": ("new_deposit", "converts"),
    "converts": ("new_deposit", "converted_deposit"),
    "lease_end": ("lease_ended", "months_left"),
    "area_m2": ("over_85m2",),
    "over_85m2": ("area_m2",),
    "zone": ("region",),
    "region": ("zone", "regulated"),
    "homes_owned": ("homes_after", "owns_home"),
    "mortgage_date": ("has_mortgage", "mortgage_first"),
    "senior_claims": ("has_mortgage",),
    "age": ("birth_date",),
    "birth_date": ("age",),
    "account_date": ("account_months",),
    "account_months": ("account_date",),
    "children": ("dependants",),
}


def current(case: Case) -> dict[str, Value]:
    return {
        slot: values[-1] for slot, values in case.slots.items() if values and values[-1].value is not None
    }


def without_turns(case: Case, thread_id: str, standing: Collection[str] | None, again: str) -> Case:
    """Withdraw what came from a message that is being answered again, or that an edit took away."""

    def stands(value: Value) -> bool:
        if value.thread_id != thread_id:
            return True
        return value.message_id != again and (standing is None or value.message_id in standing)

    return Case(slots={slot: [*filter(stands, values)] for slot, values in case.slots.items()})


def merged(case: Case, reading: Reading, stamp: Value, *, what_ifs: bool = False) -> Case:
    """`stamp` gives the source. What-ifs are added only for the answer at hand."""
    slots, known = dict(case.slots), current(case)
    taken = [said for said in reading.facts if said.key in declared() and said.sure]
    if not what_ifs:
        taken = [s for s in taken if s.mode != "supposed" and declared()[s.key].scope != "answer"]

    def put(slot: str, value: Any, source: str = stamp.source) -> None:
        last = known.get(slot)
        if (last.value if last else None) != value or (last and last.source == "paper" != source):
            known[slot] = stamp.model_copy(update={"value": value, "source": source})
            slots[slot] = [*slots.get(slot, []), known[slot]][-_KEPT_VALUES:]

    if reading.another_home and (what_ifs or any(s.key in ("deposit", "price", "address") for s in taken)):
        for slot in [slot for slot in known if slot.startswith(f"{reading.home}.")]:
            put(slot, None)
    for said in taken:
        for key in _OUTDATES.get(said.key, ()) if said.mode != "denied" else ():
            if all(other.key != key for other in taken):
                put(declared()[key].slot(said.home or reading.home), None)
    for said in sorted(taken, key=lambda said: (said.mode != "denied", said.mode == "supposed")):
        slot = declared()[said.key].slot(said.home or reading.home)
        last = known[slot].value if slot in known else None
        put(slot, _after(said, last), "supposed" if said.mode == "supposed" else stamp.source)
    for said in _jeonse_deposits(taken):
        slot = declared()["monthly_rent"].slot(said.home or reading.home)
        if slot in known and known[slot].value:
            if said.mode == "supposed":
                put(slot, 0, "supposed")
            else:
                put(slot, None)
    return Case(slots=slots)


def _jeonse_deposits(taken: list[Said]) -> list[Said]:
    """A deposit that is called 전세 does not go with a rent that was told earlier."""
    told = [said for said in taken if said.mode != "denied"]
    if any(said.key == "monthly_rent" for said in told):
        return []
    homes = {said.home for said in told if (said.key, said.value) == ("deal", "jeonse")}
    return [said for said in told if said.key == "deposit" and not said.change and said.home in homes]


def _after(said: Said, last: Any) -> Any:
    if said.key == "areas":
        places = [place for place in (last or "").split(", ") if place and place != said.value]
        if said.mode == "denied":
            return ", ".join(places) or None if said.value else None
        return said.value if said.mode == "corrected" else ", ".join([*places, said.value])
    if said.mode == "denied":
        return None if said.value in (None, last) else last
    if said.change and isinstance(last, int | float):
        return max(0, round(last + said.change * said.value, 4))
    return said.value


def view(case: Case, home: Home, today: date) -> dict[str, Value]:
    """By fact: the person's and one home's, never the other home's, and what follows from them."""
    found = {}
    for slot, value in current(case).items():
        if (fact := of_slot(slot)) and slot == fact.slot(home):
            found[fact.key] = value
    return with_derived(found, today)


def plain(known: Mapping[str, Value]) -> dict[str, Any]:
    return {key: one.value for key, one in known.items() if one.value != UNKNOWN}


def on_paper(case: Case, slot: str) -> Any:
    """What a paper says, where the user has since said otherwise."""
    last = current(case).get(slot)
    read = [value.value for value in case.slots.get(slot, []) if value.source == "paper" and value.value]
    return read[-1] if last and read and last.source == "said" and read[-1] != last.value else None
