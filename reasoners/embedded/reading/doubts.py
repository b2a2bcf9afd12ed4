"""A second look at a finished reading: what it leaves unexplained turns the answer into a question.

The word lists will always miss some wording. A miss nearly always leaves a trace that needs no
word list to see: a figure that could have filled a deciding argument and was put nowhere.
"""

from core.evidence import Json
from reasoners.embedded.reading import household, replies
from reasoners.embedded.reading.mention import Mention
from reasoners.embedded.reading.message import SET_ASIDE, Message
from reasoners.embedded.reading.vocabulary import cue, has, words

_COMPARABLE = 3
"""An amount within this factor of another could stand in for it."""
_LEAST_CLAIM = 1_000_000
_TURN_REACH = 8
_LEASE_CHANGES = ("rent_cap", "conversion")


def doubtful(topic: str, message: Message, args: Json) -> str | None:
    """The argument to ask about before computing, if there is one."""
    deciding = words("doubts")["deciding"].get(topic, ())
    if "property" in deciding and len(_kinds_of_property(message)) > 1:
        return "property"
    if "homes_after" in deciding and household.homes_in_doubt(message.text):
        return "homes_after"
    if "dependants" in deciding and "dependants" in args and household.dependants_in_doubt(message.text):
        return "dependants"
    if topic == "rent_cap" and "new_deposit" in args and _rise_is_guessed(message, args):
        return "deposit"
    live = [m for m in message.mentions if m.value is not None and m.mode not in SET_ASIDE]
    unused = [m for m in live if not m.used and m.value not in args.values() and not _held(m, args)]
    for field in deciding:
        kind, roles = replies.reading(topic, field)
        strays = [m for m in unused if m.kind == kind]
        holders = [m for m in live if m.kind == kind and _holds(m, args.get(field))]
        source = min(holders, key=lambda m: set(m.roles).isdisjoint(roles), default=None)
        if field == "senior_claims":
            # It is optional, so an unread claim would silently count as none.
            if any(_may_be_claim(m, message, args) for m in strays):
                return str(field)
        elif source and (
            (source.mode in ("up", "down") and topic not in _LEASE_CHANGES)
            or _stands_in(source, roles, message)
            or any(_rivals(stray, source, roles, message) for stray in strays)
        ):
            return str(field)
    return None


def implausible_change(topic: str, known: Json, args: Json, message: Message) -> str | None:
    """A value that drops to a fraction of the last, unless that was denied, may be the size of a change."""
    if cue("corrects").search(message.text) or not cue("moves").search(message.text):
        return None
    for field in words("doubts")["deciding"].get(topic, ()):
        old, new = known.get(field), args.get(field)
        if isinstance(old, int | float) and isinstance(new, int | float) and 0 < new * _COMPARABLE < old:
            return str(field)
    return None


def question(topic: str, field: str) -> str:
    asks = words("doubts")["ask"]
    return f"**{asks.get(f'{topic} {field}') or asks[field]}**\n\n{words('doubts')['reason']}"


def _holds(mention: Mention, value: object) -> bool:
    return bool((float(mention.value) if mention.kind == "percent" else mention.value) == value)


def _held(mention: Mention, args: Json) -> bool:
    return any(_holds(mention, value) for value in args.values())


def _kinds_of_property(message: Message) -> set[str]:
    """Flats and villas are charged alike, so only the kinds with rates of their own are told apart."""
    named = {kind for kind, source in words("flags")["property"].items() if has(source, message.affirmed)}
    return {kind if kind in ("officetel", "non_housing") else "housing" for kind in named - {"house"}}


def _rise_is_guessed(message: Message, args: Json) -> bool:
    """Of two deposits, neither of them demanded, the lower may as well be the last lease's."""
    named = {m.value for m in message.mentions if m.kind == "money" and not m.mode}
    return {args.get("deposit"), args["new_deposit"]} <= named and not cue("demand").search(message.text)


def _may_be_claim(stray: Mention, message: Message, args: Json) -> bool:
    if stray.role == "senior":
        return stray.mode != "from" and "senior_claims" not in args
    return (
        stray.role in ("", "home")
        and stray.mode not in ("asked", "from", "to")
        and _LEAST_CLAIM <= stray.value < args.get("official_price", 0)
        and not message.flag("no_mortgage")
    )


def _stands_in(source: Mention, roles: list[str], message: Message) -> bool:
    """A small figure with no label was taken only because the labelled one was set aside."""
    return (
        source.kind == "money"
        and not source.roles
        and any(
            m.mode == "aside"
            and m.kind == "money"
            and m.role in roles
            and m.value > source.value * _COMPARABLE
            for m in message.mentions
        )
    )


def _rivals(stray: Mention, source: Mention, roles: list[str], message: Message) -> bool:
    """Whether a figure that was put nowhere could be the true value of the argument that `source` filled."""
    if stray.kind == "date":
        return _rival_days(stray, source, roles, message)
    unlabelled = not stray.role or (stray.role == "home" and "loan" not in roles)
    if not (unlabelled or stray.role == (source.role or roles[0] if roles else "")):
        return False
    if stray.mode in ("from", "asked", "up", "down", "part"):
        return False
    if (source.mode in ("final", "now", "became") and stray.mode != source.mode) or stray.mode == "now":
        return False
    if stray.kind == "money" and not source.value / _COMPARABLE <= stray.value <= source.value * _COMPARABLE:
        return False
    if unlabelled and source.role in roles and source.role:
        # A labelled figure yields to an unlabelled one only when the sentence turns between them.
        if stray.kind == "percent" or source.mode == "from":
            return stray.start > source.start
        # In 9억 대출 4억 the label between them may belong to either.
        shared = source.label_follows and stray.start - source.end <= _TURN_REACH
        turns = cue("turns").search(message.text, source.end, stray.end + _TURN_REACH)
        return _next_after(source, message) is stray and bool(shared or turns)
    return True


def _rival_days(stray: Mention, source: Mention, roles: list[str], message: Message) -> bool:
    if (stray.weak and not stray.roles) or len(stray.value) == len("YYYY"):
        return False
    today = message.today.isoformat()
    # A lease that is over has no deadline left, so a day still ahead is likelier the end.
    if "lease_end" in roles and source.value < today < stray.value:
        return True
    if stray.role == source.role:
        return "mortgage_date" not in roles or has("말소|갚", message.text)
    # Rights begin with the last step taken, so a later day with no label may be that step.
    if source.role in ("move_in", "resident_report") and not stray.role and stray.value > source.value:
        return _next_after(source, message) is stray and stray.value != today
    # A date with a verb of its own belongs to the story. One that is merely stated may be a correction.
    open_role = not stray.role or (stray.role == "contract_date" and stray.value > today)
    stated = cue("merely_stated").match(message.text, stray.end) or cue("hearsay").match(
        message.text, source.end
    )
    return open_role and stray.start > source.start and stray.value != today and bool(stated)


def _next_after(source: Mention, message: Message) -> Mention | None:
    return next((m for m in message.mentions if m.kind == source.kind and m.start > source.start), None)
