"""Reads a message as the next word on a calculation: a missing fact, a correction or a what-if."""

import math
import re
from collections.abc import Collection
from decimal import Decimal

from core.evidence import Json
from korean.money import EOK, MAN
from korean.places import find_region
from reasoners.embedded.reading import arguments, household
from reasoners.embedded.reading.dates import Written
from reasoners.embedded.reading.mention import Mention
from reasoners.embedded.reading.message import Message
from reasoners.embedded.reading.terms import HIGHEST_UNLABELLED_RENT
from reasoners.embedded.reading.vocabulary import cue, has, words

_DAYS = ("lease_end", "move_in", "resident_report", "mortgage_date", "notice_date")
_FARTHEST = 4
"""An amount with no label corrects a known one only within this factor of it."""
_BRIEF = 16
"""Up to this many syllables, a quantity with no label is taken to be about the calculation."""


def amend(topic: str, message: Message, fields: Collection[str], known: Json, needs: str | None) -> Json:
    """The arguments after this message."""
    placed: Json = {}
    wrong = [mention for mention in message.mentions if mention.mode == "wrong"]
    if needs or message.wordiness <= _BRIEF or cue("goes_on").search(message.text):
        for mention in list(message.mentions):
            _reread_time(mention, message, needs, known)
            _reread_bare(mention, message, needs, known, wrong)
            free = [field for field in fields if field not in placed]
            if not needs and (changed := _changed(topic, mention, message, free, known)):
                placed |= changed
                message.mentions.remove(mention)
                continue
            field = _place(topic, mention, free, known, None if placed.get(needs or "") else needs, wrong)
            if field is not None and (value := _value(message, mention, field, known | placed)) is not None:
                placed[field] = value
                message.mentions.remove(mention)
    said = arguments.read(topic, message, fields, known | placed) | placed
    # We asked for the count with the new home in it, so a bare 3채 is not three homes and one more.
    if needs and (
        needs not in said or (needs == "homes_after" and not has("있|보유|지금|기존", message.text))
    ):
        said |= _short_answer(message, needs, known)
    if "dependants" in known and "dependants" not in said and (count := household.people(message.text)):
        said["dependants"] = count
    if "region" in said and "region" in known:
        said["region"] = _narrowed(known["region"], message.text) or said["region"]

    amended = dict(known)
    for field in said:
        for rival in words("replies")["replaces"].get(field, ()):
            amended.pop(rival, None)
    amended |= said
    if said.get("deal") and said["deal"] != known.get("deal"):
        _change_deal(amended, said)
    return amended


def reading(topic: str, field: str) -> tuple[str, list[str]]:
    """The kind of quantity that fills an argument, and the roles that it may have."""
    if spec := words("replies")["reads"].get(field):
        kind, *roles = spec.split()
        return kind, roles
    return arguments.reading_of(topic, field) or ("", [])


def _reread_time(mention: Mention, message: Message, needs: str | None, known: Json) -> None:
    """What is being talked about decides whether 25년 is a year or a period, and 5.22 a day or a rate."""
    written = message.text[mention.start : mention.end]
    years = re.fullmatch(r"(\d\d)\s*년", written)
    if needs and needs.endswith("months"):
        if years and mention.kind == "date" and not cue("since").match(message.text, mention.end):
            mention.kind, mention.value, mention.roles = "months", int(years[1]) * 12, []
        return
    days = [field for field in known if field in _DAYS]
    if not (needs in _DAYS or (days and not known.keys() & {"deposit", "price"})):
        return
    if mention.kind in ("percent", "money") and (day := re.fullmatch(r"(\d\d?)\.(\d\d?)", written)):
        message.reread_as_date(mention, Written(None, int(day[1]), int(day[2])))
    elif mention.kind == "months" and years and years[1][0] in "12" and len(days) == 1:
        message.reread_as_date(mention, Written(2000 + int(years[1])))


def _reread_bare(
    mention: Mention, message: Message, needs: str | None, known: Json, wrong: list[Mention]
) -> None:
    """A bare 4.2 is a rate when a rate was asked for, and a bare 30 a number of years."""
    if mention.kind != "money" or not mention.weak or mention.roles:
        return
    number = Decimal(message.text[mention.start : mention.end].replace(",", ""))
    rates = [value for field, value in known.items() if field.endswith("_pct")]
    if number <= 20 and (
        needs == "rate_pct" or (rates and needs is None and (number % 1 or wrong or number < 10))
    ):
        mention.kind, mention.value = "percent", number
    elif needs and needs.endswith("months") and number <= 50:
        mention.kind, mention.value = "months", int(number * 12)


def _changed(topic: str, mention: Mention, message: Message, fields: Collection[str], known: Json) -> Json:
    """`5천 더 빌리면?` and `0.5%p 내리면?` move a known value. A lease's changes are read with its terms."""
    another = mention.role == "senior" and cue("one_more").search(message.text)
    if topic in ("rent_cap", "conversion") or not (another or mention.mode in ("up", "down", "part")):
        return {}
    fitting = [
        field
        for field in fields
        for kind, roles in [reading(topic, field)]
        if field in known and kind == mention.kind and not field.startswith("asked_")
        if not mention.role or mention.role in roles
    ]
    if len(fitting) != 1:
        return {}
    sign = 1 if another or mention.mode == "up" else -1
    value = Decimal(str(known[fitting[0]])) + sign * mention.value
    return {fitting[0]: float(value) if mention.kind == "percent" else int(value)} if value >= 0 else {}


def _place(
    topic: str,
    mention: Mention,
    fields: Collection[str],
    known: Json,
    needs: str | None,
    wrong: list[Mention],
) -> str | None:
    """The argument that a quantity answers or replaces, where its own words leave that open."""
    open_role = mention.role in ("", "home")
    if mention.mode in ("wrong", "aside", "up", "down", "part", "from") or (
        mention.mode in ("to", "asked") and not open_role
    ):
        return None
    candidates = [
        field
        for field in fields
        for kind, roles in [reading(topic, field)]
        if kind == mention.kind and (open_role or mention.role in roles)
    ]
    if mention.mode == "now":
        candidates = [field for field in candidates if not field.startswith(("new_", "asked_", "converted_"))]
    denied = {item.value for item in wrong if item.kind == mention.kind}
    if corrected := [field for field in candidates if field in known and _same(known[field], denied)]:
        return corrected[0]
    if len(mention.roles) > 1:
        return None
    rent_sized = mention.kind == "money" and mention.value < HIGHEST_UNLABELLED_RENT
    if (
        needs == "deposit"
        and open_role
        and rent_sized
        and "monthly_rent" in candidates
        and "monthly_rent" not in known
    ):
        return "monthly_rent"
    for field in (needs, *words("replies")["instead"].get(needs, ())):
        if field in candidates:
            return field
    given = [field for field in candidates if field in known]
    if mention.mode in ("to", "asked"):
        given = [field for field in given if field.startswith(("new_", "asked_"))] or (
            [] if mention.mode == "asked" else given
        )
    if mention.kind == "date":
        return (
            given[0]
            if len(given) == 1 and not (mention.weak and open_role and len(mention.value or "") > 4)
            else None
        )
    if len(given) > 1:
        given.sort(key=lambda field: abs(math.log((float(mention.value) or 1) / (known[field] or 1))))
    # 50 after a deposit of 2억 is something else, not a new deposit.
    if (
        given
        and open_role
        and mention.kind == "money"
        and not 1 / _FARTHEST <= mention.value / (known[given[0]] or 1) <= _FARTHEST
    ):
        return None
    return given[0] if given else None


def _same(value: object, denied: set[object]) -> bool:
    # A denied date may have been given the wrong year, so dates are matched by month and day.
    return any(
        value == item or (isinstance(item, str) and len(item) > 5 and str(value)[5:] == item[5:])
        for item in denied
    )


def _value(message: Message, mention: Mention, field: str, known: Json) -> object:
    if mention.kind == "date":
        if field in known and (not mention.weak or message.written[mention].year):
            return message.complete(mention, known[field], "corrected")
        earlier = (
            known.get("move_in")
            if field in ("resident_report", "fixed_date")
            else known.get("resident_report")
        )
        return message.complete(mention, earlier if field != "mortgage_date" else None, field)
    if (
        mention.kind == "money"
        and mention.weak
        and mention.value < 30 * MAN
        and field in ("price", "official_price", "principal")
    ):
        return mention.value // MAN * EOK
    return float(mention.value) if isinstance(mention.value, Decimal) else mention.value


def _short_answer(message: Message, needs: str, known: Json) -> Json:
    if needs == "region" and "region" in known and (region := _narrowed(known["region"], message.text)):
        return {"region": region}
    if needs in ("dependants", "homes_after") and (count := household.bare_count(message.text)) is not None:
        return {needs: count}
    if needs == "married" and cue("yes").search(message.text):
        return {"married": True}
    if cue("nothing").search(message.text) and message.wordiness <= _BRIEF:
        return dict(words("replies")["nothing"].get(needs, {}))
    return {}


def _narrowed(region: str, text: str) -> str | None:
    """`서구요` after 인천, or `호평동` after 남양주."""
    found = find_region(f"{region} {re.sub(r'^(아+|네|음) ', '', text)}")
    return found.label if found and found.label != region and found.within(region) else None


def _change_deal(args: Json, said: Json) -> None:
    """`전세 말고 매매예요` keeps the amount and changes what it is."""
    sale = args["deal"] == "sale"
    wanted, other = ("price", "deposit") if sale else ("deposit", "price")
    amount = args.pop(other, None)
    if amount and wanted not in said and args["deal"] != "monthly":
        args[wanted] = amount
    if args["deal"] != "monthly":
        args.pop("monthly_rent", None)
