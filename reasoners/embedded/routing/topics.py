"""What the router knows of each topic: its skill, its title, its home and the facts that it uses."""

import re
from functools import cache

from core.case import Home
from core.reasoning import Turn
from core.wordlists import beside
from housing import calculators, verdicts
from ingest.guides.library import load
from reasoners.embedded.reading.features import Message
from reasoners.embedded.routing.scoring import Router
from tools import registry

CALCULATOR = "calculator."
_EVERYONES = ("talk", "none")


def skill_of(topic: str) -> str:
    name = (
        topic.partition(".")[0]
        if "." in topic
        else topic
        if topic in beside(__file__)["skills"]
        else "counsel"
    )
    return str(beside(__file__)["served_by"].get(name, name))


def offered(turn: Turn) -> set[str]:
    """The topics that the profile's skills, tools and collections select."""
    skills, tools = {*turn.profile.skills, *_EVERYONES}, registry.names(turn.profile.tools)
    found = {
        topic
        for topic in Router.shipped().topics.labels.tolist()
        if "." in topic and (skill_of(topic) in skills or topic.startswith(_EVERYONES))
        if not topic.startswith(CALCULATOR) or f"calc_{topic.removeprefix(CALCULATOR)}" in tools
    }
    shelf = load(turn.settings).guides.values() if "counsel" in skills else ()
    return found | {guide.id for guide in shelf if guide.collection in turn.profile.collections}


@cache
def calculator_for(topic: str) -> str | None:
    """The calculator that answers a topic in figures."""
    if topic.startswith(CALCULATOR):
        return topic.removeprefix(CALCULATOR)
    return next(
        (name for name in calculators.names() if topic in calculators.topic(name).get("guides", ())), None
    )


def guides_of(topic: str) -> list[str]:
    name = topic.removeprefix(CALCULATOR)
    return list(calculators.topic(name).get("guides", ())) if name != topic else [topic]


def are_akin(topic: str, other: str) -> bool:
    return topic == other or (calculator_for(topic) or topic) == calculator_for(other)


def title(turn: Turn, topic: str) -> str | None:
    """The words of the choice that leads to it."""
    shelf = load(turn.settings).guides
    guide = next((shelf[name] for name in guides_of(topic) if name in shelf), None)
    return guide.title if guide else beside(__file__)["titles"].get(topic)


def says(message: Message, kind: str) -> bool:
    return any(token.form in beside(__file__)["words"][kind] for token in message.tokens)


def asks_to_write(message: Message) -> bool:
    return says(message, "writing") and bool(re.search(beside(__file__)["write_it"], message.text[-40:]))


def asks_to_erase(message: Message) -> bool:
    return bool(re.search(beside(__file__)["erase_mine"], message.text))


def from_the_case(turn: Turn) -> str | None:
    signs = beside(__file__)["troubles"]
    return next((topic for key, value, topic in signs if turn.case.get(key) == value), None)


def stand_in(topic: str) -> str | None:
    """The guide that explains a paper which cannot be drafted."""
    found: str | None = beside(__file__)["stand_ins"].get(topic)
    return found


def home_of(topic: str) -> Home | None:
    if rule := verdicts.for_guide(topic):
        return rule.home
    name = calculator_for(topic)
    found: Home | None = (
        calculators.topic(name).get("home") if name else beside(__file__)["homes"].get(skill_of(topic))
    )
    return found


def uses(turn: Turn, topic: str) -> set[str]:
    found = set(beside(__file__)["uses"].get(skill_of(topic), ()))
    if turn.open and turn.open.topic == topic:
        found |= set(turn.open.args.get("read", ()))
    return found | calculators.uses(name) if (name := calculator_for(topic)) else found
