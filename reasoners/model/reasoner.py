"""Each step as a model call. Routing, reading and planning share one call."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from pydantic import BaseModel

from checks import meaning, repair
from core.evidence import Evidence, Json
from core.reasoning import Draft, Observation, Plan, Route, Status, ToolCall, Turn, Verdict
from core.settings import Settings
from prompts.loader import render_prompt
from reasoners.model import drafts, excerpts, offers, reading, schemas, transcript, wire
from reasoners.model.client import Client
from reasoners.model.failures import TooLongError
from tools import registry

T = TypeVar("T")
_ENDINGS: dict[str, tuple[type[BaseModel], Status]] = {
    "ask_user": (schemas.AskUser, "needs_info"),
    "cannot_answer": (schemas.CannotAnswer, "unverified"),
}
_OPEN = "open_tools"
_ROOMS = (1, 0.7, 0.4, 0.25, 0.1)
"""Shares of the usual evidence, history and tools, tried in turn."""
_ROUTING_CHARS, _ROUTING_EARLIER = 7900, 80


class ModelReasoner:
    def __init__(self, settings: Settings) -> None:
        self._client = Client(settings, settings.model)
        self._judge = Client(settings, settings.judge_model) if settings.judge_model else self._client
        self._prompt = partial(render_prompt, settings)

    def classify(self, turn: Turn) -> Route:
        """`turn` has the embedded reasoner's route, whose scores say which tools are relevant."""
        intents = ", ".join(intent.name for intent in turn.profile.intents) or "any few words"
        keeps_a_case = bool(turn.profile.memory_fields)
        schema = schemas.Reading if keeps_a_case else schemas.Classification
        # The model reads the message for itself, so it is shown the case as it stood before.
        unread, keys = transcript.before_reading(turn), reading.keys(turn) if keeps_a_case else ""

        def decide(room: float) -> schemas.Classification:
            system = self._prompt(
                "classify.md",
                scope=turn.profile.scope,
                intents=intents,
                reading=self._prompt("reading.md", keys=keys) if keeps_a_case else "",
                planning=self._planning(turn, room),
            )
            asked = transcript.conversation(unread, room, _ROUTING_EARLIER)
            size = len(system + wire.dumps(wire.response_format("json_schema", schema)))
            if size + sum(len(message.text) for message in asked) > _ROUTING_CHARS and room > _ROOMS[-2]:
                raise TooLongError
            return self._client.decide(schema, system, asked, turn.usage)

        said = _fitted(decide)
        kind = "tools" if turn.new_attachments else said.route
        if kind == "handoff" and not turn.profile.hands_over:
            kind = "decline"
        return Route(
            kind=kind,
            intent=said.intention[:80],
            follows=said.follows and bool(turn.history),
            reading=reading.read(turn, said.facts, said.home) if isinstance(said, schemas.Reading) else None,
            reply=drafts.read(turn, said.reply) if kind == "simple" else None,
            proposal=_plan(turn, said) if said.tool_plan else None,
            author="model",
        )

    def small_talk(self, turn: Turn, route: Route) -> Draft:
        assert route.reply is not None
        return route.reply

    def plan(self, turn: Turn, route: Route) -> Plan:
        def decide(room: float) -> schemas.Planning:
            system = f"{self._planning(turn, room)}\n\nReply with one JSON object."
            return self._client.decide(
                schemas.Planning, system, transcript.conversation(turn, room), turn.usage
            )

        plan = route.proposal or _plan(turn, _fitted(decide))
        return plan.model_copy(update={"tool_plan": [offers.filled(turn, call) for call in plan.tool_plan]})

    def compose(
        self, turn: Turn, plan: Plan, seen: Sequence[Observation], *, feedback: str | None, may_call: bool
    ) -> Draft | list[ToolCall]:
        system = SystemMessage(self._prompt("compose.md", voice=self._prompt(turn.profile.prompt)))
        named = [observation.call.tool for observation in seen]

        def write(room: float) -> AIMessage:
            # What a retry adds comes last, so that all before it is found in the provider's cache.
            asked = transcript.conversation(
                turn,
                room,
                refined_question=plan.refine_question if plan.refine_question != turn.question else None,
                tool_results=excerpts.results(turn.question, seen, room),
                rejected=drafts.rejection(turn.rejected, feedback),
            )
            return self._client.write([system, *asked], turn.usage, _offered(turn, named, room, may_call))

        reply = _fitted(write)
        if opened := [call["args"].get("names") for call in reply.tool_calls if call["name"] == _OPEN]:
            named += [str(name) for names in opened if isinstance(names, list) for name in names]
            reply = _fitted(write)
        for call in reply.tool_calls:
            if call["name"] in _ENDINGS:
                return drafts.read(turn, str(call["args"].get("text", "")), _ENDINGS[call["name"]][1])
        if reply.tool_calls:
            calls = (
                ToolCall(tool=call["name"], args=call["args"], by_model=True) for call in reply.tool_calls
            )
            return [offers.filled(turn, call) for call in calls]
        results = [observation.result for observation in seen]
        unresolved = any(r.missing for r in results) and not any(r.calculations or r.sql for r in results)
        return drafts.answer(turn, reply.text, "needs_info" if unresolved else "answered")

    def judge(self, turn: Turn, draft: Draft, evidence: Sequence[Evidence]) -> Verdict:
        system = self._prompt("judge.md", voice=self._prompt(turn.profile.prompt))

        def decide(room: float) -> schemas.Judgement:
            asked = transcript.conversation(
                turn,
                room,
                evidence=excerpts.for_draft(draft.text, evidence, room),
                draft=repair.numbered(draft.text),
                draft_status=draft.status,
                sums=draft.sums,
            )
            return self._judge.decide(schemas.Judgement, system, asked, turn.usage)

        said = _fitted(decide)
        return meaning.verdict(
            turn, draft, evidence, said.claims, Verdict(score=said.score, reason=said.reason)
        )

    def review(self, turn: Turn, text: str, findings: Sequence[str]) -> str:
        request = HumanMessage(transcript.as_data({"answer": text, "findings": list(findings)}))
        reply = self._client.write([SystemMessage(self._prompt("policy.md")), request], turn.usage)
        return text if reply.text.strip() == "OK" else drafts.read(turn, reply.text).text

    def _planning(self, turn: Turn, room: float) -> str:
        shown = offers.relevant(turn, room)
        lines = [offers.signature(tool) for tool in shown]
        if "apply_rule" in [tool.name for tool in shown]:
            lines.append(f"Topics for apply_rule: {wire.dumps(offers.rules(turn))}")
        if rest := offers.others(turn, shown):
            lines.append(
                f"Plan any of these without args, and it takes the case's facts or asks: {' '.join(rest)}"
            )
        return self._prompt("plan.md", tools="\n".join(lines))


def _offered(turn: Turn, named: Sequence[str], room: float, may_call: bool) -> list[Json]:
    """`named` are the tools that the model has called or asked for."""
    offered = [wire.function(name, shape.__doc__ or "", shape) for name, (shape, _) in _ENDINGS.items()]
    if not may_call:
        return offered
    shown = offers.relevant(turn, room)
    shown += registry.expand([name for name in offers.others(turn, shown) if name in named])
    offered += [wire.function(tool.name, tool.description, tool.args) for tool in shown]
    if rest := offers.others(turn, shown):
        offered.append(wire.function(_OPEN, f"Ask to be offered any of: {' '.join(rest)}", schemas.OpenTools))
    return offered


def _fitted(ask: Callable[[float], T]) -> T:
    """Ask again with less of the evidence and of the earlier turns, until the request fits the window."""
    for room in _ROOMS:
        with suppress(TooLongError):
            return ask(room)
    raise TooLongError


def _plan(turn: Turn, said: schemas.Planning) -> Plan:
    calls = [ToolCall(tool=call.tool, args=call.args, by_model=True) for call in said.tool_plan]
    return Plan(
        refine_question=said.refine_question or turn.question, intention=said.intention, tool_plan=calls
    )
