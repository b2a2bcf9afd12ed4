"""Each step as a model call. Routing and planning share one call."""

import re
from collections.abc import Sequence
from functools import partial

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel

from checks.figures import find_figures, supports
from core.errors import ModelError
from core.evidence import Evidence, Json
from core.reasoning import Draft, Fact, Observation, Plan, Route, Status, ToolCall, Turn, Verdict
from core.settings import Settings
from prompts.loader import render_prompt
from reasoners.embedded import facts
from reasoners.model import schemas, transcript
from reasoners.model.client import UNUSABLE, Client, UnsupportedError, compact, dumps
from tools import registry

_ENDINGS: dict[str, tuple[type[BaseModel], Status]] = {
    "ask_user": (schemas.AskUser, "needs_info"),
    "cannot_answer": (schemas.CannotAnswer, "unverified"),
}
# Code writes the source list, so the model's own is dropped.
_OWN_SOURCES = re.compile(r"(?ms)^(?:#+ *|\*\*|\[)출처.*?(?=^#|\Z)")
_FENCED = re.compile(r"(?s)\A\s*```(?:markdown|md)?\n(.*)\n```\s*\Z")
_MIN_HANGUL_SHARE = 0.2
_FACT_CHARS = 80


class ModelReasoner:
    def __init__(self, settings: Settings) -> None:
        self._client = Client(settings, settings.model)
        self._judge = Client(settings, settings.judge_model) if settings.judge_model else self._client
        self._prompt = partial(render_prompt, settings)
        self._takes_tools = True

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
            reply=_draft(said.reply) if kind == "simple" else None,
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
        reply = self._write(turn, plan, seen, feedback, may_call)
        for call in reply.tool_calls:
            if call["name"] in _ENDINGS:
                return _draft(str(call["args"].get("text", "")), _ENDINGS[call["name"]][1])
        if reply.tool_calls:
            return [
                ToolCall(tool=call["name"], args=call["args"], by_model=True) for call in reply.tool_calls
            ]
        results = [observation.result for observation in seen]
        unresolved = any(r.missing for r in results) and not any(r.calculations or r.sql for r in results)
        return _draft(reply.text, "needs_info" if unresolved else "answered")

    def judge(self, turn: Turn, draft: Draft, evidence: Sequence[Evidence]) -> Verdict:
        system = self._prompt("judge.md", voice=self._prompt(turn.profile.prompt))
        shown = [transcript.shown(item) for item in evidence]
        messages = transcript.conversation(turn, draft=draft.text, draft_status=draft.status, evidence=shown)
        said = self._judge.decide(schemas.Judgement, system, messages, turn.usage)
        return Verdict(score=said.score, reason=said.reason)

    def review(self, turn: Turn, text: str, findings: Sequence[str]) -> str:
        request = HumanMessage(transcript.as_data({"answer": text, "findings": list(findings)}))
        reply = self._client.write([SystemMessage(self._prompt("policy.md")), request], turn.usage)
        return text if reply.text.strip() == "OK" else _draft(reply.text).text

    def extract_facts(self, turn: Turn) -> list[Fact]:
        if not facts.may_hold_facts(turn.question):
            return []
        fields = ", ".join(turn.profile.memory_fields)
        system = self._prompt("memory.md", fields=fields, keys=", ".join(facts.known_keys()))
        request = {"message": turn.question, "known": {fact.key: fact.value for fact in turn.memory}}
        said = self._client.decide(
            schemas.Remembering, system, [HumanMessage(transcript.as_data(request))], turn.usage
        )
        return [
            Fact(
                key=fact.key,
                field=fact.key.partition(".")[0],
                label=facts.label_of(fact.key),
                value=fact.value,
            )
            for fact in said.facts
            if _was_said(fact, turn.question)
        ]

    def _planning(self, turn: Turn) -> str:
        offered = (
            _function(t.name, t.description, t.args)["function"] for t in registry.expand(turn.profile.tools)
        )
        return self._prompt("plan.md", tools="\n".join(map(dumps, offered)))

    def _write(
        self, turn: Turn, plan: Plan, seen: Sequence[Observation], feedback: str | None, may_call: bool
    ) -> AIMessage:
        system = SystemMessage(self._prompt("compose.md", voice=self._prompt(turn.profile.prompt)))
        asked = partial(
            transcript.conversation, turn, refined_question=plan.refine_question, rejected_because=feedback
        )
        if self._takes_tools:
            tools = [_function(name, shape.__doc__ or "", shape) for name, (shape, _) in _ENDINGS.items()]
            if may_call:
                tools += [
                    _function(t.name, t.description, t.args) for t in registry.expand(turn.profile.tools)
                ]
            messages: list[BaseMessage] = [system, *asked(), *transcript.tool_messages(seen)]
            try:
                return self._client.write(messages, turn.usage, tools)
            except UnsupportedError:
                pass  # Perhaps it has no tool calls; the plain form below tells.
        reply = self._client.write([system, *asked(tool_results=transcript.plain_results(seen))], turn.usage)
        self._takes_tools = False
        return reply


def _function(name: str, description: str, args: type[BaseModel]) -> Json:
    parameters = {
        key: value for key, value in compact(args.model_json_schema()).items() if key != "description"
    }
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }


def _plan(turn: Turn, said: schemas.Planning) -> Plan:
    calls = [ToolCall(tool=call.tool, args=call.args, by_model=True) for call in said.tool_plan]
    return Plan(
        refine_question=said.refine_question or turn.question, intention=said.intention, tool_plan=calls
    )


def _draft(text: str, status: Status = "answered") -> Draft:
    text = _OWN_SOURCES.sub("", _FENCED.sub(r"\1", text)).strip()
    letters = re.findall(r"[^\W\d]", text)
    if not letters or sum("가" <= letter <= "힣" for letter in letters) < _MIN_HANGUL_SHARE * len(letters):
        raise ModelError(UNUSABLE)
    return Draft(text=text, status=status, author="model")


def _was_said(fact: schemas.SaidFact, message: str) -> bool:
    """The quote must be the user's words, and the value may hold no figure that the quote lacks."""
    quote = "".join(fact.quote.split())
    if not quote or quote not in "".join(message.split()) or len(fact.value) > _FACT_CHARS:
        return False
    given = find_figures(fact.quote, bare=True)
    grounded = all(any(supports(said, figure) for said in given) for figure in find_figures(fact.value))
    return grounded and bool(re.fullmatch(r"[a-z_]{1,30}(?:\.[a-z_]{1,30})?", fact.key))
