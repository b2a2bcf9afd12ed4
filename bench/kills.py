"""`kill -9` at random points of a turn, an ingest and a sync. After each, everything must open and go on."""

import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from bench import SHARED
from core.settings import Settings
from graph import build_graph
from ingest import documents, laws

CONFIG = {"configurable": {"user_id": "u", "thread_id": "t"}}
QUESTION = "확정일자는 어디서 받나요?"
_FILES = 40
# How long after its start a worker may be killed: about one round of its work, or several.
_WINDOW_SECONDS = {"turn": 1.0, "ingest": 1.5, "sync": 5.0}


def _write_files(folder: Path, edition: str) -> None:
    folder.mkdir(exist_ok=True)
    for number in range(_FILES):
        (folder / f"{number}.txt").write_text(
            f"문서 {number}의 {edition} 판입니다. 보일러 점검 안내. " * 60, "utf-8"
        )


def work(kind: str, tag: str) -> None:
    """Works until killed, and prints each turn once it has been answered."""
    graph = build_graph()
    settings = graph.settings
    print("ready", flush=True)
    for number in itertools.count():
        if kind == "turn":
            graph.invoke({"question": f"{QUESTION} {tag}x{number}"}, CONFIG)
            print(f"{tag}x{number}", flush=True)
        elif kind == "ingest":
            _write_files(settings.data_folder, f"{tag}x{number}")
            documents.ingest(settings, [settings.data_folder], "housing")
        else:
            laws.sync(settings, SHARED)


def _verify(settings: Settings, acknowledged: list[str]) -> None:
    graph = build_graph(settings)
    assert graph.checkpointer.conn.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    state = graph.invoke({"question": QUESTION}, CONFIG)
    assert state["answer"]["status"] == "answered"
    answered = {q.content.split()[-1] for q, a in itertools.pairwise(state["messages"]) if a.type == "ai"}
    assert answered >= set(acknowledged), "an acknowledged turn was lost"
    assert laws.cite(settings, "주택임대차보호법", "제6조의3").text, "the statutes were lost"
    assert documents.search(settings, "보일러 점검", "housing", 3), "the documents were lost"
    _write_files(settings.data_folder, "마지막")
    assert not documents.ingest(settings, [settings.data_folder], "housing").failed
    assert len(documents.list_documents(settings, "housing")) == _FILES
    graph.storage.close()


def measure(settings: Settings, kinds: list[str]) -> tuple[Counter[str], int]:
    """The kills survived by kind, and the turns acknowledged. The home already holds the statutes."""
    rng, survived, acknowledged = random.Random(0), Counter[str](), list[str]()
    _write_files(settings.data_folder, "처음")
    documents.ingest(settings, [settings.data_folder], "housing")
    environment = {
        **os.environ,
        "JIPSABU_HOME": str(settings.home),
        "JIPSABU_DATA_FOLDER": str(settings.data_folder),
    }
    for number, kind in enumerate(kinds):
        arguments = [sys.executable, "-m", "bench.kills", kind, f"k{number}"]
        with subprocess.Popen(
            arguments, stdout=subprocess.PIPE, text=True, env=environment, cwd=Path(__file__).parents[1]
        ) as worker:
            assert worker.stdout.readline() == "ready\n"
            acknowledged += [worker.stdout.readline().strip()] if kind == "turn" else []
            time.sleep(rng.uniform(0, _WINDOW_SECONDS[kind]))
            assert worker.poll() is None, "the worker failed by itself"
            worker.kill()
            acknowledged += worker.stdout.read().split()
        _verify(settings, acknowledged)
        survived[kind] += 1
    return survived, len(acknowledged)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(home=Path(folder, "home"), data_folder=Path(folder, "files"))
        laws.sync(settings, SHARED)
        kinds = list(itertools.islice(itertools.cycle(("turn", "ingest", "turn", "sync")), 50))
        survived, turns = measure(settings, kinds)
    print(
        f"survived {survived.total()} of 50 kills {dict(survived)}; all {turns} acknowledged turns were kept"
    )


if __name__ == "__main__":
    work(*sys.argv[1:]) if len(sys.argv) > 1 else main()
