"""Which of the case's facts a message names, to recall them or to erase them."""

import re

from core.case import Home, Reading, Said
from core.reasoning import Turn
from core.wordlists import beside
from housing.case.facts import of_slot
from housing.case.merging import current
from reasoners.embedded.reading.features import Message


def erased(turn: Turn, message: Message, reading: Reading) -> Reading:
    """The facts that a request to forget names, by their label or their value."""
    places = [mention.value for mention in message.mentions if mention.kind == "place"]
    facts = []
    for slot, kept in current(turn.kept).items():
        fact = of_slot(slot)
        if fact is None:
            continue
        home: Home = "next" if slot.startswith("next.") else "now"
        if named := [place for place in places if place in str(kept.value)]:
            facts += [
                Said(key=fact.key, value=p if fact.key == "areas" else None, mode="denied", home=home)
                for p in named
            ]
        elif names(message.text, fact.key, fact.label) and not places:
            facts.append(Said(key=fact.key, value=None, mode="denied", home=home))
    return reading.model_copy(update={"facts": facts, "moves": ["erases"]})


def names(text: str, key: str, label: str) -> bool:
    return label.replace(" ", "") in text.replace(" ", "") or bool(
        re.search(beside(__file__)["names"].get(key, "$^"), text)
    )
