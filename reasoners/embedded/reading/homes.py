"""Decides which of a person's two homes a message is about, so that their facts never cross."""

from core.case import Home, Reading
from core.reasoning import Turn
from housing.case.facts import declared
from housing.case.merging import current

_TELLS_A_HOME = ("deposit", "price", "official_price", "address")


def placed(turn: Turn, reading: Reading, *, always: Home | None, goes_on: bool) -> Reading:
    """`always` is the home that the topic is about by its nature. `goes_on`: it continues the last turn."""
    kept = current(turn.kept)
    own = [said for said in reading.facts if declared()[said.key].scope == "home"]
    shown = [said.home for said in own if said.home]
    held = {home for home in ("now", "next") if any(slot.startswith(f"{home}.") for slot in kept)}
    focus: Home = turn.case.get("home") or ("next" if held == {"next"} else "now")
    if goes_on and len(set(shown)) < 2 and not (shown and shown[0] != focus and len(own) > 1):
        home = turn.open.home if turn.open and "answers" in reading.moves else focus
    elif always and (
        always in held or len(set(shown)) == 2 or any(s.key in _TELLS_A_HOME for s in own) or not held
    ):
        home = always
    else:
        home = shown[-1] if shown else always if always and own else focus

    def differs(side: Home) -> bool:
        return any(
            said.key in _TELLS_A_HOME
            and said.home in (None, side)
            and said.mode in ("stated", "supposed")
            and not said.change
            and (old := kept.get(f"{side}.{said.key}")) is not None
            and old.value != said.value
            for said in own
        )

    another = not goes_on and "corrects" not in reading.moves and differs(home)
    if another and home == "now" and not always and not shown:
        home, another = "next", "next" in held  # A passing sum does not overwrite the home that they live in.
    what_if = any(said.key in _TELLS_A_HOME and said.mode == "supposed" for said in own)
    facts, last = [], None
    for said in reading.facts:
        last = said.home or last
        changes: dict[str, object] = {
            "home": last if len(set(shown)) == 2 and not declared()[said.key].choices else None
        }
        if what_if and another and said in own and said.mode == "stated":
            changes["mode"] = "supposed"
        facts.append(said.model_copy(update=changes))
    # A new figure for the present home is more often a slip than a move, so its other facts stay.
    another = another and (home == "next" or what_if)
    return reading.model_copy(update={"facts": facts, "home": home, "another_home": another})
