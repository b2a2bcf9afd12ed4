"""Speed, memory and growth under the embedded reasoner, with every statute loaded."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bench import SHARED

CLI = [sys.executable, "-m", "jipsabu"]
QUESTION = "전세 계약 갱신은 언제까지 요구해야 하나요?"


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def command(*arguments: str) -> float:
    return seconds(lambda: subprocess.run(arguments, check=True, capture_output=True))


def beginner_questions() -> list[str]:
    lines = (SHARED / "questions" / "beginner.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line)["question"] for line in lines]


def cold_start() -> None:
    command(*CLI, "ask", QUESTION)
    runs = [
        (
            command(sys.executable, "-c", "import langgraph.graph"),
            command(*CLI, "ask", QUESTION),
            command(*CLI, "-h"),
        )
        for _ in range(7)
    ]
    floor, ask, helped = map(statistics.median, zip(*runs, strict=True))
    print(f"cold ask {ask:.2f} s = {ask / floor:.2f}x importing langgraph.graph, {floor:.2f} s (target 3x)")
    print(f"--help {helped:.2f} s")


def warm_and_growth(home: Path) -> None:
    from jipsabu import build_graph

    graph, questions = build_graph(), beginner_questions()

    def turn(question: str, thread: str | None) -> float:
        return seconds(lambda: graph.invoke({"question": question}, {"configurable": {"thread_id": thread}}))

    def stored() -> int:
        return sum(file.stat().st_size for file in home.glob("jipsabu.sqlite*"))

    turn(QUESTION, None)
    times = sorted(turn(question, None) * 1000 for question in questions)
    print(f"warm turn: median {statistics.median(times):.0f} ms (target 50), slowest {times[-1]:.0f} ms")

    graph.storage.scrub()
    before = stored()
    for number in range(194):
        turn(questions[number % len(questions)], "long")
    for number in range(4):
        turn(questions[number], "short")
    # Turns 195-205 and 5-15 alternate and ask the same, so that both meet the same machine load.
    pairs = [(turn(question, "short"), turn(question, "long")) for question in questions[:11]]
    early, late = map(statistics.median, zip(*pairs, strict=True))
    print(f"turn 200 {late * 1000:.0f} ms = {late / early:.2f}x turn 10, {early * 1000:.0f} ms (target 1.5x)")
    kept = build_graph().get_state({"configurable": {"thread_id": "long"}}).values["messages"]
    print(
        f"220 turns on disk: {(stored() - before) / 1e6:.1f} MB with the log (target 20); "
        f"{len(kept)} of 410 messages read back"
    )
    print(f"resident {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB (target 600)")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(JIPSABU_HOME=home, JIPSABU_DATA_FOLDER=f"{home}/none", JIPSABU_TODAY="2026-12-25")
        os.environ.update(OPENAI_API_KEY="", OPENAI_BASE_URL="", JIPSABU_DATABASE_URL="")
        print(f"laws sync {command(*CLI, 'laws', 'sync', '--from', str(SHARED)):.1f} s (target 60)")
        cold_start()
        warm_and_growth(Path(home))


if __name__ == "__main__":
    main()
