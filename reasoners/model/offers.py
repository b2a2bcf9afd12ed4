"""Which tools a model is shown in full: the searches, and those that the embedded router finds relevant."""

from collections import Counter
from collections.abc import Iterable, Iterator

from core.evidence import Json
from core.reasoning import ToolCall, Turn
from housing import calculators, verdicts
from reasoners.embedded.routing import topics
from reasoners.model import wire
from tools import registry
from tools.base import Tool

_SEARCHES = ("search_korean_law", "search_vector_store")
_ALWAYS = (*_SEARCHES, "describe_database", "query_database")
_OF_SKILL = {
    "letters": ("draft_letter",),
    "house_check": ("check_house",),
    "attachments": ("search_attachments",),
    "prices": ("get_prices",),
    "news": ("get_news",),
}
_TELLING = 0.25
_LONGEST = 600
"""Beyond this many characters, a signature gives its fields without their descriptions."""
_LIKELY, _MOST, _FEW = 0.01, 4, 4
"""A topic's least share of the scores; how many tools its like may add; a profile that is shown whole."""


def relevant(turn: Turn, room: float = 1) -> list[Tool]:
    """The general tools first and always in one order, so that the start of a request stays the same."""
    offered = registry.names(turn.profile.tools)
    if len(offered) <= _FEW:
        return registry.expand(offered)
    found = [name for topic in _likely(turn) for name in _tools_of(topic)] + _by_facts(turn)
    for_files = ["check_house", "search_attachments"] if turn.attachments else []
    found = [*for_files, *found] if turn.new_attachments else [*found, *for_files]
    wanted = [name for name in dict.fromkeys(found) if name in offered][: round(_MOST * room)]
    return registry.expand([*(name for name in _ALWAYS if name in offered), *wanted])


def others(turn: Turn, shown: Iterable[Tool]) -> list[str]:
    known = {tool.name for tool in shown}
    return [name for name in registry.names(turn.profile.tools) if name not in known]


def rules(turn: Turn) -> Json:
    """The likely guides that have a verdict in code, by the id that `apply_rule` takes."""
    if "apply_rule" not in turn.profile.tools:
        return {}
    guides = [guide for topic in _likely(turn) for guide in topics.guides_of(topic)]
    return {guide: topics.title(turn, guide) for guide in guides[:_MOST] if verdicts.for_guide(guide)}


def signature(tool: Tool) -> str:
    """One line that a plan can be written from, at half the length of a JSON schema."""
    schema = wire.compact(tool.args.model_json_schema())
    fields, defined = schema.get("properties", {}), schema.get("$defs", {})
    if tool.name in _SEARCHES:
        fields = {name: fields[name] for name in schema["required"]}
    listed = _fields(fields, defined)
    if len(listed) > _LONGEST:
        listed = _fields({name: _bare(field) for name, field in fields.items()}, {})
    return f"- {tool.name}({listed}): {tool.description}"


def filled(turn: Turn, call: ToolCall) -> ToolCall:
    """A calculator that was planned by its name alone takes the facts of the case."""
    name = call.tool.removeprefix("calc_")
    if call.args or name == call.tool or name not in calculators.names():
        return call
    return call.model_copy(update={"args": calculators.arguments(name, turn.case)})


def _likely(turn: Turn) -> list[str]:
    route = turn.route
    found = [asked.topic for asked in route.asked] if route else []
    found += [topic for topic, share in route.scores.items() if share >= _LIKELY] if route else []
    return [topic for topic in dict.fromkeys(found) if topic]


def _by_facts(turn: Turn) -> list[str]:
    """A long message asks more than its first topic. These calculators can use the most of what it says."""
    said = {fact.key for fact in turn.route.reading.facts} if turn.route and turn.route.reading else set()
    anchored = [
        name for name in calculators.names() if said & set(calculators.topic(name).get("anchors", ()))
    ]
    # Nearly every calculator takes a deposit, so a fact counts by how few take it.
    takers = Counter(key for name in calculators.names() for key in calculators.uses(name))
    fits = {name: sum(1 / takers[key] for key in said & calculators.uses(name)) for name in anchored}
    return [
        f"calc_{name}" for name in sorted(fits, key=lambda name: -fits[name])[:2] if fits[name] >= _TELLING
    ]


def _tools_of(topic: str) -> Iterator[str]:
    if name := topics.calculator_for(topic):
        yield f"calc_{name}"
    yield from _OF_SKILL.get(topics.skill_of(topic), ())
    if verdicts.for_guide(topic):
        yield "apply_rule"


def _bare(field: Json) -> Json:
    return {key: item for key, item in field.items() if key in ("type", "enum")}


def _fields(fields: Json, defined: Json) -> str:
    return "; ".join(
        f"{name}:{_type(field, defined)}" + (f" {field['description']}" if "description" in field else "")
        for name, field in fields.items()
    )


def _type(field: Json, defined: Json) -> str:
    field = defined.get(field.get("$ref", "").rpartition("/")[2], field)
    if "enum" in field:
        return "|".join(map(str, field["enum"]))
    if "properties" in field:
        return f"{{{_fields(field['properties'], defined)}}}"
    if "items" in field:
        return f"[{_type(field['items'], defined)}]"
    kind = field.get("type", "any")
    return {"integer": "int", "boolean": "bool", "string": "str", "number": "num"}.get(kind, kind)
