"""Decides whether a turn asks for a calculation, which one, and with what arguments."""

from dataclasses import dataclass, replace

from core.evidence import Json
from core.reasoning import Turn
from korean.places import find_regions
from reasoners.embedded.reading import arguments, doubts, quantities, replies
from reasoners.embedded.reading.message import SET_ASIDE, Message
from reasoners.embedded.reading.vocabulary import cue, has, pattern, words
from tools import registry

_TERSE = 12
_LAST_WORDS = 16
_CLOSING_WORDS = 24
_LONGEST_REPLY = 60
_LONGEST_STORY = 1500
_AND = r"[가-힣]{0,2}?_(?:랑|하고|[와과,+]|및)"


@dataclass(frozen=True)
class Request:
    topic: str
    args: Json
    follows: bool = False
    unclear: bool = False
    """The message changes something, and it is not plain what."""
    doubt: str | None = None
    """An argument that could be read in two ways, to be asked about before anything is computed."""
    remembered: str | None = None
    """A region taken from long-term memory, which the answer must own up to."""


def understand(turn: Turn) -> list[Request]:
    """Usually one request or none; two when two are asked for together (복비랑 취득세)."""
    question = turn.question[-_LONGEST_STORY:]
    asked = _asked(turn, question)
    waiting = str((turn.pending or {}).get("tool", "")).removeprefix("calc_")
    if turn.pending and waiting in words("topics") and _fields(turn, waiting):
        same = [request for request in asked if request.topic == waiting]
        if (same or not asked or _only_answers(turn, question)) and (
            request := _continued(turn, waiting, question, same)
        ):
            return [request]
    elif not asked and turn.history:
        return _with_last_question(turn, question)
    return asked


def _fields(turn: Turn, topic: str) -> list[str]:
    tool = registry.find(f"calc_{topic}", turn.profile.tools)
    return list(tool.args.model_fields) if tool else []


def _asked(turn: Turn, question: str) -> list[Request]:
    text, topics = quantities.normalise(question), words("topics")
    # Most questions hold no figure at all, and reading them closely would only slow a cold start.
    has_facts = bool(turn.case or cue("any_figure").search(text))
    named = {
        name: min(reversed(found), key=lambda word: _distance_to_question(topic, text, word.end()))
        for name, topic in topics.items()
        if (found := list(pattern(topic["words"]).finditer(text))) and not _belongs_elsewhere(topic, text)
        if has_facts or has(topic.get("bare"), text)
    }
    message = Message(question, turn.today) if named else None
    fitting = {name: request for name in named if message and (request := _request(turn, name, message))}
    if message and {"rent_cap", "conversion"} <= fitting.keys():
        converts = {"new_deposit", "converted_deposit", "new_monthly_rent"} & fitting[
            "conversion"
        ].args.keys()
        if message.flag("with_increase") or not (converts or has("전환|돌[리려]|바[꾸꿔]", text)):
            del fitting["conversion"]
    distance = {name: _distance_to_question(topics[name], text, named[name].end()) for name in fitting}
    close = [name for name in fitting if distance[name] <= max(_CLOSING_WORDS, min(distance.values()))]
    beaten = {loser for name in close for loser in topics[name].get("beats", ())}
    order = sorted(fitting.keys() - beaten, key=lambda name: (distance[name], -named[name].end(), name))
    if {"rent_cap", "renewal"} <= set(order):
        wants_sum = has("얼마|최대|상한|한도", text)
        return [fitting["renewal"], fitting["rent_cap"]] if wants_sum else [fitting["renewal"]]
    together = [name for name in order[1:2] if pattern(_AND).match(text, named[name].end())]
    return [fitting[name] for name in (*together, *order[:1])]


def _belongs_elsewhere(topic: Json, text: str) -> bool:
    return has(topic.get("unless"), text) or has(topic.get("unless_last"), text[-_CLOSING_WORDS:])


def _distance_to_question(topic: Json, text: str, end: int) -> int:
    """A story names many subjects. The one that is asked about stands just before the question word."""
    asked = pattern(topic["asks"]).search(text, end)
    return (asked.start() if asked else len(text) + _LAST_WORDS) - end


def _request(turn: Turn, name: str, message: Message) -> Request | None:
    topic, fields = words("topics")[name], _fields(turn, name)
    if not fields:
        return None
    said = arguments.read(name, message, fields, {})
    proposal = {
        "new_deposit",
        "new_monthly_rent",
        "asked_pct",
        "converted_deposit",
        "conversion_pct",
    } & said.keys()
    asks = has(topic["asks"], message.text)
    if not (asks or _trails_off(topic, message) or (proposal and has(topic.get("checks"), message.text))):
        return None
    kept = _from_case(turn.case, name, fields, said)
    if kept:
        said = arguments.read(name, message, fields, kept)
    args = kept | said
    # 갱신 alone is too common a word to start a sum with amounts from an earlier turn.
    own_only = name == "rent_cap" and not has(topic["with_case"], message.text)
    anchored = any((said if own_only else args).get(field) for field in topic["anchors"])
    # Rival values leave the argument empty, and the calculator then asks which is meant.
    readings = filter(None, (arguments.reading_of(name, field) for field in topic["anchors"]))
    rivalled = asks and any(len(message.all(kind, *roles)) > 1 for kind, roles in readings)
    if name == "renewal" and asks:
        rivalled = any(mention.kind == "date" and not mention.weak for mention in message.mentions)
    if not anchored and not rivalled and not has(topic.get("bare"), message.text):
        return None
    request = Request(name, args, follows=bool(kept), doubt=doubts.doubtful(name, message, args))
    if name == "loan_limit" and not {"region", "zone"} & args.keys():
        areas = {
            p.region.label for fact in turn.memory if fact.field == "areas" for p in find_regions(fact.value)
        }
        if len(areas) == 1:
            return replace(request, args=args | {"region": min(areas)}, remembered=min(areas))
    return request


def _trails_off(topic: Json, message: Message) -> bool:
    """`1000/50 복비` and `…이면 취득세는?` ask for the figure without a question word."""
    source = topic.get("figure", topic["words"])
    if has(f"(?:{source})(?:_본세|_금액)?[은는]요?_\\?", message.text):
        return True
    if cue("another_question").search(message.text):
        return False
    subject = pattern(source)
    if subject.search(message.text[:_TERSE]) and not has(r"\?|[나까가]요|[는은인]지", message.text):
        return True
    return bool(subject.search(message.text if message.wordiness <= _TERSE else message.text[-_LAST_WORDS:]))


def _from_case(case: Json, name: str, fields: list[str], said: Json) -> Json:
    from housing.calculators.fields import case_keys

    renting = (
        said.get("deal") not in (None, "sale")
        or "deposit" in said
        or (said.get("deal") is None and "deposit" in case)
    )
    purchase = name in ("acquisition_tax", "loan_limit", "loan_payment") or (
        name == "brokerage" and not renting
    )
    keys = case_keys(purchase=purchase)
    kept = {field: case[key] for field, key in keys.items() if field in fields and key in case}
    # Another amount means another home, and what is known of the first says nothing about it.
    if any(
        field in said and key in case and said[field] != case[key]
        for field, key in keys.items()
        if field in ("deposit", "price", "official_price")
    ):
        kept = {
            field: value for field, value in kept.items() if field in ("annual_income", "cash", "first_home")
        }
    if name == "brokerage" and not purchase:
        kept.pop("price", None)
    if name != "rent_cap":
        kept = {field: value for field, value in kept.items() if not field.startswith("new_")}
    for field in said:
        for rival in words("replies")["replaces"].get(field, ()):
            kept.pop(rival, None)
    return kept


def _only_answers(turn: Turn, question: str) -> bool:
    """A reply to our question may name another calculator's subject in passing."""
    return bool(turn.pending and turn.pending.get("needs")) and not has(
        r"\?|얼마|언제|몇|며칠|계산", question
    )


def _continued(turn: Turn, name: str, question: str, same: list[Request]) -> Request | None:
    assert turn.pending is not None
    topic, known, needs = words("topics")[name], turn.pending.get("args", {}), turn.pending.get("needs")
    message, fields = Message(question, turn.today), _fields(turn, name)
    goes_on = cue("goes_on").search(message.text)
    if same:
        if not (needs or goes_on) and topic["main"] in arguments.read(name, message, fields, {}):
            return None
    elif (
        message.wordiness > _LONGEST_REPLY
        or _belongs_elsewhere(topic, message.affirmed)
        or (
            cue("another_question").search(message.text)
            and not (goes_on and message.mentions and has("얼마|언제", message.text))
        )
    ):
        return None
    values = [
        m
        for m in message.mentions
        if m.mode not in SET_ASIDE and not (m.kind == "date" and m.weak and not m.roles)
        if m.kind != "count" or (goes_on and not same)
    ]
    had_quantity = bool(values)
    args = replies.amend(name, message, fields, known, needs)
    if args == known:
        brief = had_quantity and (message.wordiness <= _TERSE or bool(goes_on))
        brief = (
            brief or has(topic.get("restates"), message.text) or bool(cue("asks_again").search(message.text))
        )
        if not (same or brief or (needs and cue("does_not_know").search(message.text))):
            return None
        # Repeating the old result after a figure that was not understood would pass for the new one.
        return Request(
            name,
            args,
            follows=True,
            unclear=not needs and any(m.role != "other" and m.value not in known.values() for m in values),
        )
    if not (same or needs or had_quantity or goes_on) and message.wordiness > 2 * _TERSE:
        return None
    doubt = doubts.doubtful(name, message, args) or doubts.implausible_change(name, known, args, message)
    return Request(name, args, follows=True, doubt=doubt)


def _with_last_question(turn: Turn, question: str) -> list[Request]:
    """A general question was answered from the guides, and now come the person's own figures."""
    if (
        len(question) > _LONGEST_REPLY
        or not cue("any_figure").search(question)
        or cue("another_question").search(question)
    ):
        return []
    last = turn.history[-1].question[-_LONGEST_STORY:]
    alone = _asked(turn, last)
    found = _asked(turn, f"{last}. {question}")
    if not found and question.rstrip().endswith(("면?", "면요?")):
        found = _asked(turn, f"{last}. {question} 언제 얼마")  # "What if I give notice today?"
    return [replace(request, follows=True) for request in found if request not in alone]
