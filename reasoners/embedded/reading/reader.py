"""Reads a message once: its facts, its questions and its moves."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise, permutations
from typing import Any

from core.case import UNKNOWN, Reading, Said
from core.reasoning import Turn
from core.wordlists import beside
from housing.case.facts import Declared, declared
from korean.polarity import polarity
from reasoners.embedded.reading import owning, statements
from reasoners.embedded.reading.features import Message
from reasoners.embedded.reading.statements import Labelled, Models

_FEW_WORDS = 3
_CONFIDENT, _CLEAR_LEAD, _ANY = 0.15, 0.45, 9
_ASKED_FOR, _WANTED = 1.3, 0.55
"""How much less evidence a value needs to be the fact just asked for, or one that the topic uses."""


def read(turn: Turn, message: Message, wanted: Collection[str] = ()) -> Reading:
    """`wanted` are the facts that the topic uses, once that is known."""
    models, needs = Models.shipped(), declared().get((turn.open and turn.open.needs) or "")
    reading = Reading(
        questions=[message.analysis.words(s) for s in message.analysis.sentences if polarity(s).asks]
    )
    if chosen := _chosen(turn, needs):
        return Reading(facts=[chosen], moves=["does_not_know" if chosen.value == UNKNOWN else "answers"])

    labelled = statements.label(message, models)
    _corrections(turn, message, labelled)
    if needs and not reading.questions:
        _prefer(
            labelled, {needs.key}, _ANY if is_fragment(message) and len(labelled) == 1 else _ASKED_FOR, wanted
        )
    _one_value_each(labelled)
    _latest_of_a_history(message, labelled)
    _rises_that_happened(turn, message, labelled, wanted)
    alone = is_fragment(message) and len(labelled) == 1 and turn.open is not None
    _prefer(labelled, wanted, _ASKED_FOR if alone else _WANTED, wanted)
    facts = [
        *statements.values(message, labelled, turn.case),
        *statements.flags(message, models, needs.key if needs else None),
    ]
    facts += (
        Said(key=key, value=0)
        for key, rule in beside(__file__)["zero"].items()
        if re.search(rule, message.text)
    )
    facts += _homes_in_parts(message, labelled)
    facts = [*owning.own(message, facts)]
    if needs and all(said.key != needs.key for said in facts) and (reply := _reply(message, needs)):
        facts.append(reply)
    reading.facts = [*_settled(facts)]
    if needs and (own := next((said for said in reading.facts if said.key == needs.key), None)):
        reading.moves.append("does_not_know" if own.value == UNKNOWN else "answers")
    if any(said.mode in ("denied", "corrected") for said in reading.facts):
        reading.moves.append("corrects")
    return reading


def is_fragment(message: Message) -> bool:
    """It has little besides its values."""
    return sum(token.tag in ("NNG", "NNP", "VV", "VA") for token in message.tokens) <= _FEW_WORDS


def _chosen(turn: Turn, needs: Declared | None) -> Said | None:
    """A choice of the last answer, whose message is a value's own label."""
    offered = [choice["message"] for past in turn.history[-1:] for choice in past.answer.get("choices", [])]
    facts = [needs] if needs else []
    facts += declared().values() if turn.question in offered else []
    for fact in facts:
        for value, label in fact.choices.items():
            if label == turn.question:
                return Said(key=fact.key, value=value, words=label)
    return None


def _reply(message: Message, needs: Declared) -> Said | None:
    rules, text = beside(__file__), message.text
    value: Any = None
    if re.match(rules["does_not_know"], text) and not message.mentions:
        value = UNKNOWN
    elif {"yes", "no"} <= needs.choices.keys() and len(message.analysis.clauses) <= 2:
        value = next((name for name in ("no", "yes") if re.match(rules[name], text)), None)
    elif re.match(rules["none"], text) and needs.key == "mortgage_date":
        return Said(key="has_mortgage", value="no", words=text)
    elif re.match(rules["none"], text) and needs.kind in ("money", "count"):
        value = 0
    elif needs.kind == "months" and (years := re.match(rules["years"], text)):
        value = int(years[1]) * 12
    elif is_fragment(message):
        named = [
            name
            for name, label in needs.choices.items()
            if any(w in text for w in re.split("[· ]", label) if len(w) > 1)
        ]
        value = named[0] if len(named) == 1 else None
    return None if value is None else Said(key=needs.key, value=value, words=text)


def _corrections(turn: Turn, message: Message, labelled: list[Labelled]) -> None:
    """In 2억 아니고 3억 the fact is whichever one was 2억."""
    for first, second in pairwise(labelled):
        if statements.corrects(message, first.mention, second.mention):
            words = message.text[first.mention.start : first.mention.end]
            held = [
                key
                for key, value in turn.case.items()
                if key in declared() and declared()[key].takes(first.mention)
                if declared()[key].value_of(first.mention, words, turn.today) == value
            ]
            if held and not set(held) & set(first.keys):
                first.keys = second.keys = held[:1]


def _one_value_each(labelled: list[Labelled]) -> None:
    """Of two values read as one fact, the much weaker takes its next best reading."""
    for strong, weak in permutations(labelled, 2):
        alike = all((strong.manner[name] > 0) == (weak.manner[name] > 0) for name in strong.manner)
        shared = [
            key for key in weak.keys if key in strong.keys and not (declared()[key].adds or key == "areas")
        ]
        guessed = weak.mention.kind == "number" and max(weak.scores.values()) < 0 < max(
            strong.scores.values()
        )
        if shared and alike and guessed and strong.mention.kind == "money" and weak.mention.value < 1:
            weak.keys = []  # A bare fraction is no rival to an amount with its unit.
        elif shared and alike and max(strong.scores.values()) - max(weak.scores.values()) > _CLEAR_LEAD:
            others = {name: score for name, score in weak.scores.items() if shared[0] not in name.split(",")}
            weak.keys = [key for key in max(others, key=others.__getitem__).split(",") if key in declared()]


def _latest_of_a_history(message: Message, labelled: list[Labelled]) -> None:
    """Amounts listed by past year are one term of a lease over time, and the latest holds."""
    dated = [
        (day.mention.value.year, one)
        for day, one in pairwise(labelled)
        if day.mention.kind == "date" and one.mention.kind == "money"
        if day.mention.value.year and day.mention.value.year < message.today.year
        if one.mention.start - day.mention.end <= len("에는 ")
    ]
    for (before, old), (after, new) in pairwise(dated):
        unnamed = max(new.scores.values()) < _CONFIDENT
        if before < after and unnamed and old.keys in (["deposit"], ["monthly_rent"]):
            old.keys, new.keys = [], old.keys
            old.scores = {statements.NO_FACT: 1}


def _rises_that_happened(
    turn: Turn, message: Message, labelled: list[Labelled], wanted: Collection[str]
) -> None:
    """For a topic that knows nothing of rises, one that has happened moves the amount itself."""
    for base, rise in (("deposit", "deposit_rise"), ("monthly_rent", "rent_rise")):
        if base not in wanted or base not in turn.case or {rise, f"new_{base}"} & set(wanted):
            continue
        for one in labelled:
            after = [token.form for token in message.tokens if token.start >= one.mention.end]
            if one.keys == [rise] and after[:2] == ["오르", "었"]:
                one.keys = [base]


def _homes_in_parts(message: Message, labelled: list[Labelled]) -> list[Said]:
    """Homes counted owner by owner or town by town may or may not add up, so the total is asked for."""
    parts = [
        one
        for one in labelled
        if max(one.scores, key=one.scores.__getitem__) == "homes_owned" and one.manner["denied"] <= 0
        if re.match(beside(__file__)["homes_held"], message.text[one.mention.end - 1 :])
    ]
    total = sum(int(one.mention.value) for one in parts)
    return [Said(key="homes_owned", value=total, sure=False)] if len(parts) > 1 else []


def _prefer(labelled: list[Labelled], keys: Collection[str], margin: float, settled: Collection[str]) -> None:
    """Give a fact that nothing fills to the value that comes nearest to being it."""
    options = [
        (max(one.scores.values()) - one.scores[key], place, key)
        for place, one in enumerate(labelled)
        for key in keys
        if margin >= _ANY or not one.keys or max(one.scores.values()) < _CONFIDENT
        if key in one.scores and not set(one.keys) & set(settled if margin < _ANY else ())
    ]
    moved: set[int] = set()
    for gap, place, key in sorted(options):
        if gap <= margin and place not in moved and all(key not in one.keys for one in labelled):
            labelled[place].keys = [key]
            moved.add(place)


def _settled(facts: list[Said]) -> Iterator[Said]:
    """One value a fact and home. Of rival values none is trusted, since asking beats guessing."""
    groups: dict[tuple[str, object, bool], list[Said]] = {}
    for said in facts:
        if said.mode == "denied":
            yield said
        else:
            groups.setdefault((said.key, said.home, said.mode == "supposed"), []).append(said)
    corrected = {said.key for said in facts if said.mode == "denied"}
    for (key, *_), group in groups.items():
        fact, last = declared()[key], group[-1]
        if key in corrected and last.mode == "stated":
            yield last.model_copy(update={"mode": "corrected"})
        elif len({said.value for said in group}) == 1:
            yield last
        elif fact.adds:
            yield last.model_copy(update={"value": sum(said.value for said in group)})
        elif fact.kind == "date" and (fact.earliest or _one_day(group)):
            yield min(group, key=lambda said: (not fact.earliest and -len(said.value), said.value))
        elif fact.kind == "place":
            yield from group if key == "areas" else [max(group, key=lambda said: len(said.value))]
        else:
            yield last.model_copy(update={"sure": False})


def _one_day(group: list[Said]) -> bool:
    """내년 3월 and 3월 31일 are one date, told twice."""
    fullest = max((said.value for said in group), key=len)
    return all(fullest.startswith(said.value) for said in group)
