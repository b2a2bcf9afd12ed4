"""Tells a lease's present terms from those that are proposed."""

from dataclasses import replace

from core.evidence import Json
from reasoners.embedded.reading.mention import Mention
from reasoners.embedded.reading.message import Message
from reasoners.embedded.reading.vocabulary import cue

HIGHEST_UNLABELLED_RENT = 3_000_000


def lease_terms(message: Message, args: Json, known: Json, *, falling: bool = False) -> None:
    """The deposit and rent now, and as proposed. `falling`: of two deposits, the larger is today's."""
    loose = message.all("money", "", "home")
    rents = [m for m in loose if m.value < HIGHEST_UNLABELLED_RENT]
    deposits = [m for m in loose if m not in rents]
    rents += [
        m
        for m in message.mentions
        if m.kind == "money"
        and m.weak
        and not m.roles
        and m.mode in ("up", "to", "now", "from")
        and m not in loose
    ]
    if known.get("deposit") == 0 or any(m.value == 0 for m in message.all("money", "deposit")):
        rents += [m for m in message.mentions if m.kind == "money" and not (m.roles or m.mode or m in loose)]
    rents_named = bool(message.all("money", "rent"))
    for role, field, unlabelled in (("deposit", "deposit", deposits), ("rent", "monthly_rent", rents)):
        found = message.all("money", role)
        if role == "deposit":
            found = _without_unclear_part(message, found)
        stated = any(m.mode in ("", "now", "from", "final") for m in found)
        if role == "deposit" and rents_named:
            unlabelled = [m for m in unlabelled if m.mode]
        found += [
            m
            for m in unlabelled
            if m.mode not in ("", "became", "final")
            or not stated
            or (m.mode == "became" and m.start > found[0].start)
        ]
        now, proposed = _now_and_proposed(
            found, falling=falling and role == "deposit", again=bool(message.flag("again"))
        )
        base = known.get(field) if now is None else now
        for change in (m for m in found if m.mode in ("up", "part") and proposed is None):
            if falling and role == "deposit" and change.mode == "part":
                args["converted_deposit"] = change.value
            elif base is not None:
                proposed = max(0, base + (change.value if change.mode == "up" else -change.value))
        if not falling and now and proposed and proposed < now and role == "deposit" and not rents_named:
            proposed = None  # Nobody asks whether a lower deposit breaks the cap: it is an earlier one.
        args[field], args[f"new_{field}"] = now, proposed


def _without_unclear_part(message: Message, found: list[Mention]) -> list[Mention]:
    """`1억4천을 보증금 2천 월세로` names the deposit that stays. With neither 을 nor 중, it is unclear."""
    if len(found) == 1 and found[0].mode == "to" and cue("whole_jeonse").search(_marked(message, found[0])):
        return [replace(found[0], mode="")]
    if len(found) == 2 and not found[1].mode and message.text[found[0].end :].lstrip().startswith("중"):
        found[1].mode = "part"  # 3억 중 1억을
    if len(found) != 2 or found[1].mode != "part":
        return found
    whole, part = found
    between = message.text[whole.end : part.start]
    if not cue("unmarked_part").search(f"{between}#{message.text[part.end :]}") or "중" in between:
        return found
    return [whole, replace(part, mode="to")] if between.startswith(("을", "를")) else [whole]


def _marked(message: Message, mention: Mention) -> str:
    return f"{message.text[: mention.start]}#{message.text[mention.end :]}"


def _now_and_proposed(found: list[Mention], *, falling: bool, again: bool) -> tuple[int | None, int | None]:
    def values(*modes: str) -> list[int]:
        return list(dict.fromkeys(m.value for m in found if m.mode in modes))

    now, plain, proposed = values("now", "from"), values("", "final"), values("to", "asked")
    if became := values("became"):
        # 60에서 70으로 올려 줬어요 asks about that rise, unless another one is coming.
        now, plain, proposed = (became[-1:], [], proposed) if again or not now else (now, [], became)
    if not now and len(plain) == 2 and not proposed:
        plain.sort(reverse=falling)
        now, plain = plain[:1], plain[1:]
    if now:
        proposed = proposed or [value for value in plain if value not in now]
    now = now or plain
    return (now[0] if len(now) == 1 else None), (proposed[-1] if proposed else None)
