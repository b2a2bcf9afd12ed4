"""The case as one turn has it: what was kept, with what this message says or supposes."""

from dataclasses import replace

from core.case import Home, Reading, Value
from core.evidence import Json
from core.reasoning import Route, Turn
from housing.case import memory
from housing.case.facts import declared
from housing.case.merging import merged, plain, view


def routed(turn: Turn, route: Route | None) -> Turn:
    reading = (route and route.reading) or Reading(home=turn.case.get("home", "now"))
    stamp, case = Value(value=None, on=turn.today.isoformat()), turn.kept
    if route and route.supposed:
        slots = {
            declared()[key].slot(reading.home): value
            for key, value in route.supposed.items()
            if key in declared()
        }
        what_if = {slot: [Value(value=value, source="supposed")] for slot, value in slots.items()}
        case = case.model_copy(update={"slots": case.slots | what_if})
    known = view(merged(case, reading, stamp, what_ifs=True), reading.home, turn.today)
    doubted = {said.key for said in reading.facts if not said.sure}
    known = {key: value for key, value in known.items() if key not in doubted}
    notes = {key: value for key, value in turn.case.items() if key not in declared()}
    words = memory.in_words(merged(turn.kept, reading, stamp))
    return replace(turn, route=route, known=known, case=plain(known) | notes, memory=words)


def home(turn: Turn) -> Home:
    return turn.route.reading.home if turn.route and turn.route.reading else "now"


def not_kept(turn: Turn, used: Json) -> Json:
    """What a follow-up needs that the case will not hold: the what-ifs, and a model's own arguments."""
    supposed = {key: one.value for key, one in turn.known.items() if one.source == "supposed"}
    if turn.route and turn.route.author == "embedded":
        return supposed
    return supposed | {
        key: value for key, value in used.items() if key in declared() and turn.case.get(key) != value
    }
