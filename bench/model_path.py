"""A simulation: the model path against a loopback server with a stated delay per call and per token.

All three flows use the same client, real tools and draft, and pay for what they send as well as for what they
get. It says nothing of answer quality.
"""

import json
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from langchain.agents import create_agent
from langchain_core.messages import ToolMessage
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from bench.relay import prepared
from bench.relay_server import request_text
from checks import repair
from core.reasoning import Turn
from core.settings import Settings
from graph import build_graph
from ingest import guides
from ingest.guides.guide import POINTS
from prompts.loader import render_prompt
from reasoners.model import wire
from tests.scripted import PASS, ScriptedModel, calls, completion, routed
from tools import registry

SECONDS_PER_CALL, SECONDS_PER_TOKEN_IN, SECONDS_PER_TOKEN_OUT = 0.4, 0.0001, 0.012
QUESTION = "전세 계약 갱신은 언제까지 요구해야 하나요?"
CALLS = (
    ("search_korean_law", {"query": "계약갱신요구권 행사 기간"}),
    ("search_vector_store", {"query": "전세 계약 갱신 요구"}),
    ("get_current_datetime", {}),
)
PLAN = routed(*CALLS, refine_question="주택 임차인은 계약 갱신을 언제까지 요구해야 하나요?")


@dataclass
class Run:
    calls: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    seconds: float = 0


class Simulation:
    def __init__(self, settings: Settings, pace: float) -> None:
        self.server, self.pace, self.run = ScriptedModel(), pace, Run()
        self.graph = build_graph(settings.model_copy(update={"openai_base_url": self.server.url}))
        self.turn: Turn = self.graph.turn()
        self.chat = ChatOpenAI(model="simulated", base_url=self.server.url, api_key=SecretStr("none"))
        guide = guides.get(self.graph.settings, "renewal-request-right")
        assert guide is not None
        self.draft = guide.text.partition(f"## {POINTS}")[0].strip()
        self.voice = render_prompt(self.graph.settings, self.turn.profile.prompt)
        self.tools = registry.expand(self.turn.profile.tools)
        # The judge quotes the evidence for each sentence that is not advice.
        stated = enumerate(repair.statements(self.draft), 1)
        claims = [
            {"n": n, "quote": one.text[2:32], "finding": "supported", "problem": ""}
            for n, one in stated
            if not one.text.endswith("세요.")
        ]
        self.verdict = {"claims": claims, **PASS}

    def queue(self, step: str, *replies: object) -> None:
        self.server.on(step, *map(self._slow, replies))

    def _slow(self, reply: object) -> Callable[[dict[str, Any]], object]:
        message = completion(reply)["choices"][0]["message"]
        written = message["content"] or json.dumps(list(reply.calls), ensure_ascii=False)
        tokens = wire.tokens(written)

        def respond(body: dict[str, Any]) -> object:
            read = wire.tokens(request_text(body))
            self.run.calls += 1
            self.run.tokens_in += read
            self.run.tokens_out += tokens
            seconds = SECONDS_PER_CALL + SECONDS_PER_TOKEN_IN * read + SECONDS_PER_TOKEN_OUT * tokens
            time.sleep(seconds * self.pace)
            return reply

        return respond

    def timed(self, flow: Callable[[], object]) -> Run:
        self.run, start = Run(), time.perf_counter()
        flow()
        self.run.seconds = time.perf_counter() - start
        return self.run

    def jipsabu(self) -> None:
        self.queue("classify", PLAN)
        self.queue("compose", self.draft)
        self.queue("judge", self.verdict)
        answer = self.graph.invoke({"question": QUESTION})["answer"]
        assert (answer["status"], answer["reasoner"]) == ("answered", "model"), answer["steps"]

    def greeting(self) -> None:
        self.queue("classify", {"route": "simple", "reply": "안녕하세요. 무엇을 도와드릴까요?"})
        self.graph.invoke({"question": "안녕하세요"})

    def serial(self) -> None:
        """Up to the answer. Its memory call comes later, and is left out of every figure in its favour."""
        plan = {key: value for key, value in PLAN.items() if key not in ("route", "follows")}
        rounds = [calls(call) for call in CALLS]
        replies = [
            {"need_tools": True},
            plan,
            *rounds,
            self.draft,
            {**PASS, "answer": self.draft},
            self.draft,
        ]
        self.queue("compose", *replies)
        messages: list[Any] = [("system", self.voice), ("user", QUESTION)]
        offered = [wire.function(tool.name, tool.description, tool.args) for tool in self.tools]
        for place in range(len(replies)):
            # It is offered the tools while it plans, calls them and drafts.
            reply = self.chat.invoke(
                messages, **({"tools": offered} if 1 <= place <= len(rounds) + 2 else {})
            )
            messages.append(reply)
            for call in reply.tool_calls:
                messages.append(ToolMessage(self._use(call["name"], call["args"]), tool_call_id=call["id"]))

    def stock_agent(self) -> None:
        self.queue("compose", calls(*CALLS), self.draft)
        tools = [
            StructuredTool.from_function(
                lambda _name=tool.name, **args: self._use(_name, args),
                name=tool.name,
                description=tool.description,
                args_schema=tool.args,
            )
            for tool in self.tools
        ]
        create_agent(self.chat, tools, system_prompt=self.voice).invoke({"messages": [("user", QUESTION)]})

    def _use(self, name: str, args: dict[str, Any]) -> str:
        result = registry.invoke(registry.expand([name])[0], args, self.turn)
        return "\n\n".join(f"{item.title}\n{item.text}" for item in result.evidence)


def measure(*, pace: float = 1, repeats: int = 3) -> dict[str, Run]:
    with prepared(None) as settings:
        simulation = Simulation(settings, 0)
        flows = {
            "jipsabu": simulation.jipsabu,
            "serial baseline": simulation.serial,
            "create_agent, no checks": simulation.stock_agent,
            "jipsabu, greeting": simulation.greeting,
        }
        for flow in flows.values():
            flow()  # Warms imports and indexes.
        simulation.pace = pace
        runs = {name: [simulation.timed(flow) for _ in range(repeats)] for name, flow in flows.items()}
        simulation.server.close()
    return {name: replace(r[0], seconds=statistics.median(x.seconds for x in r)) for name, r in runs.items()}


def main() -> None:
    print(
        f"Simulation: {SECONDS_PER_CALL} s a call, {SECONDS_PER_TOKEN_IN} s a token in "
        f"and {SECONDS_PER_TOKEN_OUT} s a token out"
    )
    runs = measure()
    base = runs["serial baseline"]
    for name, run in runs.items():
        print(
            f"{name:<26}{run.calls} calls {run.seconds:6.2f} s ({run.seconds / base.seconds:.2f}x)"
            f"{run.tokens_in:7,} tokens in{run.tokens_out:6,} out"
        )


if __name__ == "__main__":
    main()
