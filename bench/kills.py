"""`kill -9` at random points of a turn, an ingest and a sync. After each, everything must open and go on."""

import itertools
import multiprocessing
import random
import tempfile
import time
from collections import Counter
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from bench import SHARED
from core.settings import Settings
from graph import build_graph
from ingest import documents, laws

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


def work(settings: Settings, kind: str, tag: str, pipe: Connection) -> None:
    """Works until killed, and sends each turn's mark once it has been answered."""
    graph = build_graph(settings)
    pipe.send("ready")
    for number in itertools.count():
        if kind == "turn":
            graph.invoke({"question": f"{QUESTION} {tag}x{number}"}, _config(tag))
            pipe.send(f"{tag}x{number}")
        elif kind == "ingest":
            _write_files(settings.data_folder, f"{tag}x{number}")
            documents.ingest(settings, [settings.data_folder], "housing")
        else:
            laws.sync(settings, SHARED)


def _config(mark: str) -> dict[str, dict[str, str]]:
    """Ten workers in a row share a thread."""
    return {"configurable": {"user_id": "u", "thread_id": f"t{int(mark[1:].partition('x')[0]) // 10}"}}


def _verify_turns(settings: Settings, tag: str, acknowledged: list[str], *, everywhere: bool) -> None:
    graph = build_graph(settings)
    assert graph.checkpointer.conn.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert graph.invoke({"question": QUESTION}, _config(tag))["answer"]["status"] == "answered"
    for config, marks in itertools.groupby(acknowledged, _config):
        if everywhere or config == _config(tag):
            pairs = itertools.pairwise(graph.get_state(config).values["messages"])
            answered = {q.content.split()[-1] for q, a in pairs if a.type == "ai"}
            assert answered >= set(marks), "an acknowledged turn was lost"
    graph.storage.close()


def _verify_files(settings: Settings) -> None:
    assert laws.cite(settings, "주택임대차보호법", "제6조의3").text, "the statutes were lost"
    assert documents.search(settings, "보일러 점검", "housing", 3), "the documents were lost"
    _write_files(settings.data_folder, "마지막")
    assert not documents.ingest(settings, [settings.data_folder], "housing").failed
    assert len(documents.list_documents(settings, "housing")) == _FILES


def measure(settings: Settings, kinds: list[str]) -> tuple[Counter[str], int]:
    """The kills survived by kind, and the turns acknowledged. The home already holds the statutes."""
    rng, survived, acknowledged = random.Random(0), Counter[str](), list[str]()
    _write_files(settings.data_folder, "처음")
    documents.ingest(settings, [settings.data_folder], "housing")
    # Forked from a process that has done the imports, which would otherwise be most of the run.
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["graph", "ingest.documents", "ingest.laws"])
    for number, kind in enumerate(kinds):
        heard, said = processes.Pipe(duplex=False)
        worker = processes.Process(target=work, args=(settings, kind, f"k{number}", said), daemon=True)
        worker.start()
        said.close()
        assert heard.recv() == "ready"
        acknowledged += [heard.recv()] if kind == "turn" else []
        time.sleep(rng.uniform(0, _WINDOW_SECONDS[kind]))
        assert worker.is_alive(), "the worker failed by itself"
        worker.kill()
        worker.join()
        with heard, suppress(EOFError):
            while True:
                acknowledged.append(heard.recv())
        _verify_turns(settings, f"k{number}", acknowledged, everywhere=number == len(kinds) - 1)
        if kind != "turn":
            _verify_files(settings)
        survived[kind] += 1
    return survived, len(acknowledged)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(home=Path(folder, "home"), data_folder=Path(folder, "files"))
        laws.sync(settings, SHARED)
        survived, turns = measure(settings, [*["turn"] * 4, "ingest", *["turn"] * 4, "sync"] * 20)
    print(f"survived {survived.total()} kills {dict(survived)}; all {turns} acknowledged turns were kept")


if __name__ == "__main__":
    main()
