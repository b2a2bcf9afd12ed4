import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.errors import StorageError
from core.storage.sqlite import FILE_NAME
from jipsabu import build_graph

CONFIG = {"configurable": {"user_id": "u", "thread_id": "t"}}
OTHER_PROCESS = f"""
from jipsabu import build_graph
graph = build_graph()
print("ready", flush=True)
for n in range(15):
    graph.invoke({{"question": "안녕하세요" + "?" * n}}, {CONFIG!r})
"""


def test_two_processes_and_several_threads_lose_no_message(graph):
    with subprocess.Popen(
        [sys.executable, "-X", "utf8", "-c", OTHER_PROCESS], stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda n: graph.invoke({"question": "고마워요" + "!" * n}, CONFIG), range(15)))
    assert other.returncode == 0
    messages = graph.get_state(CONFIG).values["messages"]
    assert [message.type for message in messages] == ["human", "ai"] * 30
    assert len({message.content for message in messages[::2]}) == 30


def test_history_grows_linearly_and_old_checkpoints_stay_readable(graph, settings):
    sizes = []
    for _ in range(3):
        for _ in range(15):
            graph.invoke({"question": "안녕하세요"}, CONFIG)
        graph.storage.scrub()
        sizes.append((settings.home / FILE_NAME).stat().st_size)
    assert sizes[2] - sizes[1] <= 1.3 * (sizes[1] - sizes[0])
    history = build_graph(settings).get_state_history(CONFIG)
    assert [len(snapshot.values["messages"]) for snapshot in history] == list(range(90, 0, -2))


def test_a_database_from_a_newer_version_is_refused_untouched(settings):
    build_graph(settings).storage.close()
    path = settings.home / FILE_NAME
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    before = path.read_bytes()
    with pytest.raises(StorageError, match="업그레이드"):
        build_graph(settings)
    assert path.read_bytes() == before


def test_a_damaged_database_is_explained(settings):
    (settings.folder() / FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.raises(StorageError, match="손상"):
        build_graph(settings)


def test_a_full_disk_is_explained_and_the_thread_goes_on(graph):
    graph.invoke({"question": "안녕하세요"}, CONFIG)
    connections = (graph.checkpointer.conn, graph.store.conn)
    for connection in connections:
        connection.execute("PRAGMA max_page_count = 1")  # SQLite then reports SQLITE_FULL on growth.
    with pytest.raises(StorageError, match="가득"):
        graph.invoke({"question": "긴 질문입니다. " * 800}, CONFIG)
    for connection in connections:
        connection.execute("PRAGMA max_page_count = 1000000")
    messages = graph.invoke({"question": "고마워요"}, CONFIG)["messages"]
    assert [message.content for message in messages[::2]] == ["안녕하세요", "고마워요"]
