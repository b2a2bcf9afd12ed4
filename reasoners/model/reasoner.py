"""Each step as a model call. Routing and planning share one call."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from pydantic import BaseModel

from checks import meaning, repair
from core.evidence import Evidence
from core.reasoning import Draft, Observation, Plan, Route, Status, ToolCall, Turn, Verdict
from core.settings import Settings
from prompts.loader import render_prompt
from reasoners.model import drafts, excerpts, schemas, transcript, wire
from reasoners.model.client import Client
from reasoners.model.failures import TooLongError
from tools import registry

T = TypeVar("T")
_ENDINGS: dict[str, tuple[type[BaseModel], Status]] = {
    "ask_user": (schemas.AskUser, "needs_info"),
    "cannot_answer": (schemas.CannotAnswer, "unverified"),
}
_ROOMS = (1, 0.5, 0.25, 0.1)
_FACT_CHARS = 80


class ModelReasoner:
    def __init__(self, settings: Settings) -> None:
        self._client = Client(settings, settings.model)
        self._judge = Client(settings, settings.judge_model) if settings.judge_model else self._client
        self._prompt = partial(render_prompt, settings)

    def classify(self, turn: Turn) -> Route:
        intents = ", ".join(intent.name for intent in turn.profile.intents) or "any"
        system = self._prompt(
            "classify.md", scope=turn.profile.scope, intents=intents, planning=self._planning(turn)
        )
        said = self._client.decide(schemas.Classification, system, transcript.conversation(turn), turn.usage)
        kind = "tools" if turn.new_attachments else said.route
        if kind == "handoff" and not turn.profile.hands_over:
            kind = "decline"
        return Route(
            kind=kind,
            intent=said.intention[:80],
            follows=said.follows and bool(turn.history),
            reply=drafts.read(turn, said.reply) if kind == "simple" else None,
            proposal=_plan(turn, said) if said.tool_plan else None,
            author="model",
        )

    def small_talk(self, turn: Turn, route: Route) -> Draft:
        assert route.reply is not None
        return route.reply

    def plan(self, turn: Turn, route: Route) -> Plan:
        if route.proposal:
            return route.proposal
        said = self._client.decide(
            schemas.Planning, self._planning(turn), transcript.conversation(turn), turn.usage
        )
        return _plan(turn, said)

    def compose(
        self, turn: Turn, plan: Plan, seen: Sequence[Observation], *, feedback: str | None, may_call: bool
    ) -> Draft | list[ToolCall]:
        system = SystemMessage(self._prompt("compose.md", voice=self._prompt(turn.profile.prompt)))
        tools = [wire.function(name, shape.__doc__ or "", shape) for name, (shape, _) in _ENDINGS.items()]
        if may_call:
            tools += [
                wire.function(t.name, t.description, t.args) for t in registry.expand(turn.profile.tools)
            ]

        def write(room: float) -> AIMessage:
            # What a retry adds comes last, so that all before it is found in the provider's cache.
            asked = transcript.conversation(
                turn,
                room,
                refined_question=plan.refine_question if plan.refine_question != turn.question else None,
                tool_results=excerpts.results(turn.question, seen, room),
                rejected=drafts.rejection(turn.rejected, feedback),
            )
            return self._client.write([system, *asked], turn.usage, tools)

        reply = _fitted(write)
        for call in reply.tool_calls:
            if call["name"] in _ENDINGS:
                return drafts.read(turn, str(call["args"].get("text", "")), _ENDINGS[call["name"]][1])
        if reply.tool_calls:
            return [
                ToolCall(tool=call["name"], args=call["args"], by_model=True) for call in reply.tool_calls
            ]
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

    def _planning(self, turn: Turn) -> str:
        offered = (
            wire.function(t.name, t.description, t.args)["function"]
            for t in registry.expand(turn.profile.tools)
        )
        return self._prompt("plan.md", tools="\n".join(map(wire.dumps, offered)))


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
