"""Plays recorded first drafts through the graph, and counts those of which any sentence is refused.

A line of FILE has `question`, `tool_plan` and `draft`, and may have `history`, `route`, `profile` and `file`.
The judge finds no fault, so the count is code's alone. With --folder or --forward, as in `bench.relay`, a
model judges.
"""

import argparse
import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from langchain_core.messages import AIMessage, HumanMessage

from bench.relay import add_options, attached, backend_of, counter_of, prepared, rows_of
from bench.relay_server import Backend, Call, Relay
from checks import policy
from core.evidence import Json
from core.reasoning import PASS_SCORE
from core.settings import Settings
from core.state import evidence_of
from graph import build_graph
from reasoners.model import wire
from tests.scripted import PASS, completion, step_of


def _script(row: Json, judge: Callable[[str, Json], tuple[int, Json]] | None) -> Backend:
    route = row.get("route") or "tools"
    routing = {
        "follows": bool(row.get("history")),
        "tool_plan": row.get("tool_plan") or [],
        "reply": row["draft"],
    }
    routing |= route if isinstance(route, dict) else {"route": route}
    replies = {"classify": routing, "plan": routing, "compose": row["draft"], "judge": PASS}

    def reply(_: int, path: str, body: Json) -> tuple[int, Json]:
        if judge and step_of(body) == "judge":
            return judge(path, body)
        return 200, {**completion(replies.get(step_of(body), "OK")), "usage": None}

    return reply


def _earlier(settings: Settings, config: Json, past: str | list | Json) -> None:
    """An earlier turn is played without a model. If its answer was recorded, that is put in."""
    if isinstance(past, dict):
        question = past.get("question") or past["say"]
        text = next((past[key] for key in ("answer", "text", "draft") if past.get(key)), None)
    else:
        question, text = (past, None) if isinstance(past, str) else past
    graph = build_graph(settings)
    asked, answered = graph.invoke({"question": question}, config)["messages"][-2:]
    if text and isinstance(asked, HumanMessage):
        recorded = AIMessage(text, id=answered.id, response_metadata=answered.response_metadata)
        graph.append(config, {"messages": [recorded]})
    graph.storage.close()


def faults_of(
    settings: Settings,
    row: Json,
    judge: Callable[[str, Json], tuple[int, Json]] | None = None,
    count: Callable[[str], int] = wire.tokens,
) -> tuple[list[str], list[Call]]:
    """Why the first draft was refused, and the calls made until then."""
    user = os.urandom(8).hex()
    config = {
        "configurable": {"user_id": user, "thread_id": user, "profile": row.get("profile", "counsellor")}
    }
    for past in row.get("history") or []:
        _earlier(settings, config, past)
    relay = Relay(_script(row, judge), count)
    graph = build_graph(settings.model_copy(update={"openai_base_url": relay.url("draft")}))
    try:
        given = {"question": row["question"], "attachments": attached(graph, user, row.get("file"))}
        graph.invoke(given, config, interrupt_after=["judge"], interrupt_before=["policy_check"])
        state = graph.get_state(config).values
    finally:
        relay.close()
        graph.storage.close()
    draft, verdict = state["draft"], state["verdict"]
    if draft is None or draft.author != "model":
        return ["The draft was not used."], relay.calls
    if verdict and verdict.score < PASS_SCORE:
        return [f"{fault.detail} | {fault.sentence}" for fault in verdict.faults] or [
            verdict.reason
        ], relay.calls
    return [finding.label for finding in policy.inspect(draft, evidence_of(state))], relay.calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    rows, backend, count = rows_of(options.file), backend_of(options), counter_of(options)

    def play(number: int) -> tuple[list[str], list[Call]]:
        judge = backend and (lambda path, body: backend(number + 1, path, body))
        return faults_of(settings, rows[number], judge, count)

    with prepared(options.home) as plain, ThreadPoolExecutor(options.jobs if backend else 1) as pool:
        settings = plain.model_copy(update={"model": options.model, "model_timeout": options.wait + 5})
        played = list(pool.map(play, range(len(rows))))
    refused = sum(bool(faults) for faults, _ in played)
    if options.json:
        print(json.dumps({"rows": len(rows), "refused": refused}))
        return
    for row, (faults, calls) in zip(rows, played, strict=True):
        sizes = ", ".join(f"{call.step} {call.input_tokens:,}" for call in calls)
        print(
            f"{row.get('id', '')} {'refused' if faults else 'passed'} ({sizes} tokens)", *faults, sep="\n    "
        )
    print(f"Refused {refused} of {len(rows)}")
    if whole := [calls for _, calls in played if any(call.step == "judge" for call in calls)]:
        mean = sum(call.input_tokens for calls in whole for call in calls) / len(whole)
        longest = max(call.chars for _, calls in played for call in calls if call.step == "classify")
        print(f"Mean input tokens of a judged turn: {mean:,.0f}. Longest routing: {longest:,} characters")


if __name__ == "__main__":
    main()
