"""A simulation: the model path against a loopback server with a stated delay per call and per output token.

All three flows use the same client, real tools and draft. It says nothing of answer quality.
"""

import json
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from core.reasoning import Turn
from core.settings import Settings
from graph import build_graph
from ingest import guides
from tests.scripted import PASS, ScriptedModel, calls, completion, routed
from tools import registry

SECONDS_PER_CALL, SECONDS_PER_TOKEN, BYTES_PER_TOKEN = 0.4, 0.012, 4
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
    tokens: int = 0
    seconds: float = 0


class Simulation:
    def __init__(self, home: Path, pace: float) -> None:
        self.server, self.pace, self.run = ScriptedModel(), pace, Run()
        self.graph = build_graph(
            Settings(home=home, data_folder=home / "none", openai_base_url=self.server.url)
        )
        self.turn: Turn = self.graph.turn()
        self.chat = ChatOpenAI(model="simulated", base_url=self.server.url, api_key=SecretStr("none"))
        guide = guides.get(self.graph.settings, "renewal-request-right")
        assert guide is not None
        self.draft = guide.text

    def queue(self, step: str, *replies: object) -> None:
        self.server.on(step, *map(self._slow, replies))

    def _slow(self, reply: object) -> Callable[[object], object]:
        message = completion(reply)["choices"][0]["message"]
        written = message["content"] or json.dumps(list(reply.calls), ensure_ascii=False)
        tokens = -(-len(written.encode()) // BYTES_PER_TOKEN)

        def respond(_: object) -> object:
            self.run.calls += 1
            self.run.tokens += tokens
            time.sleep((SECONDS_PER_CALL + SECONDS_PER_TOKEN * tokens) * self.pace)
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
        self.queue("judge", PASS)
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
        for _ in replies:
            for call in self.chat.invoke(QUESTION).tool_calls:
                self._use(call["name"], call["args"])

    def stock_agent(self) -> None:
        self.queue("compose", calls(*CALLS), self.draft)
        tools = [
            StructuredTool.from_function(
                lambda _name=tool.name, **args: self._use(_name, args),
                name=tool.name,
                description=tool.description,
                args_schema=tool.args,
            )
            for tool in registry.expand(name for name, _ in CALLS)
        ]
        create_agent(self.chat, tools).invoke({"messages": [("user", QUESTION)]})

    def _use(self, name: str, args: dict[str, Any]) -> str:
        return registry.invoke(registry.expand([name])[0], args, self.turn).model_dump_json()


def measure(*, pace: float = 1, repeats: int = 3) -> dict[str, Run]:
    with tempfile.TemporaryDirectory() as home:
        simulation = Simulation(Path(home), 0)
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
    return {
        name: Run(r[0].calls, r[0].tokens, statistics.median(x.seconds for x in r))
        for name, r in runs.items()
    }


def main() -> None:
    print(
        f"Simulation: {SECONDS_PER_CALL} s a call, {SECONDS_PER_TOKEN} s a token of {BYTES_PER_TOKEN} bytes"
    )
    runs = measure()
    base = runs["serial baseline"]
    for name, run in runs.items():
        print(
            f"{name:<26}{run.calls} calls {run.seconds:6.2f} s ({run.seconds / base.seconds:.2f}x)"
            f"{run.tokens:6} output tokens ({run.tokens / base.tokens:.2f}x)"
        )
    print("Targets: at most 4 calls, 0.45x the time and 0.45x the tokens; one call for a greeting")


if __name__ == "__main__":
    main()
