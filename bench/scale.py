"""Do a turn, the inbox and erasure cost the same at 100,000 users as at 1,000?

Both sizes are open side by side and are measured in alternation, so that a busy machine slows both alike.
The crowd is copies of one real user's rows: a conversation, a ticket and their records.
"""

import sqlite3
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median

import psycopg
from pydantic import SecretStr

from bench import servers
from core import records
from core.settings import Settings
from core.storage import postgres, sqlite
from graph import build_graph, desk, erasure
from graph.guarded import GuardedGraph

SIZES, ROUNDS = (1_000, 100_000), 21
_USER, _THREAD = "seed-user", "seed-thread"
_PERSON = "상담원 연결해 주세요"


def _ask(graph: GuardedGraph, user: str, thread: str, question: str = "확정일자는 어디서 받나요?") -> None:
    graph.invoke({"question": question}, {"configurable": {"user_id": user, "thread_id": thread}})


def _copies(table: str, columns: list[str], count: int, ticket: str, on_postgres: bool) -> str:
    """An INSERT of each of a table's rows once for each number, with the number in every id."""
    space = records.user_space(_USER)[1]

    def renamed(column: str) -> str:
        if column not in ("thread_id", "prefix", "key") and (table, column) != ("store", "value"):
            return f'"{column}"'
        text = f'CAST("{column}" AS TEXT)'
        for name in (_USER, _THREAD, space, ticket):
            text = f"replace({text}, '{name}', n || '{name}')"
        return f"CAST({text} AS {'jsonb' if on_postgres else 'BLOB'})" if column == "value" else text

    numbers = (
        f"WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count - 1})"
    )
    return f"{numbers} INSERT INTO {table} SELECT {', '.join(map(renamed, columns))} FROM numbers, {table}"


def _crowded(settings: Settings, users: int) -> GuardedGraph:
    graph = build_graph(settings)
    _ask(graph, _USER, _THREAD, _PERSON)
    url, ticket = settings.database_url, desk.inbox(graph)[0].id
    connection = (
        psycopg.connect(url.get_secret_value()) if url else sqlite3.connect(settings.home / sqlite.FILE_NAME)
    )
    with closing(connection):
        for table in postgres.TABLES if url else ("checkpoints", "messages", "store"):
            columns = [
                column[0] for column in connection.execute(f"SELECT * FROM {table} LIMIT 0").description
            ]
            connection.execute(_copies(table, columns, users, ticket, bool(url)))
            connection.commit()
        if url:  # As autovacuum would have by now.
            connection.execute("ANALYZE")
            connection.commit()
        assert (
            connection.execute("SELECT count(*) FROM store WHERE prefix = 'tickets'").fetchone()[0] == users
        )
    graph.storage.scrub()
    return graph


def _actions(graph: GuardedGraph, user: str) -> Iterator[tuple[str, Callable[[], object]]]:
    for thread in ("a", "b"):
        _ask(graph, user, f"{user}-{thread}", _PERSON)
    yield "a turn", partial(_ask, graph, user, f"{user}-c")
    yield "the inbox", partial(desk.inbox, graph)
    yield "deleting a conversation", partial(erasure.delete_thread, graph, user, f"{user}-a")
    yield "forgetting a user", partial(erasure.forget_user, graph, user)


def _compare(backend: str, graphs: list[GuardedGraph]) -> None:
    taken = defaultdict(list)
    for number in range(ROUNDS):
        for size, graph in enumerate(graphs):
            for name, action in _actions(graph, f"u{number}"):
                wall, cpu = time.perf_counter(), time.process_time()
                action()
                taken[name, "elapsed", size].append(time.perf_counter() - wall)
                taken[name, "CPU", size].append(time.process_time() - cpu)
    for name, clock in dict.fromkeys(key[:2] for key in taken):
        few, many = (median(taken[name, clock, size]) * 1000 for size in range(2))
        print(f"{backend}, {name}, {clock}: {few:.1f}, then {many:.1f} ms ({many / few:.2f}x)", flush=True)


def _under_a_reader(graph: GuardedGraph) -> float:
    """Other users' longest turn, in seconds, while a reader holds the file and someone is forgotten."""
    _ask(graph, "leaving", "leaving")
    waits = []
    with closing(sqlite3.connect(graph.settings.home / sqlite.FILE_NAME)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT 1 FROM store LIMIT 1").fetchone()
        (forgetting := threading.Thread(target=erasure.forget_user, args=(graph, "leaving"))).start()
        until = time.monotonic() + 5
        while (start := time.monotonic()) < until or forgetting.is_alive():
            _ask(graph, "staying", f"staying-{len(waits)}", "안녕하세요")
            waits.append(time.monotonic() - start)
    return max(waits)


def main() -> None:
    print(f"Median of {ROUNDS} at {SIZES[0]:,} users, then at {SIZES[1]:,}. CPU is the client's.")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        graphs = [_crowded(Settings(home=folder / str(size)), size) for size in SIZES]
        _compare("SQLite", graphs)
        print(f"Longest turn during an erasure under a reader: {_under_a_reader(graphs[1]):.2f} s")
    if not (programs := servers.postgres_programs()):
        raise SystemExit("Postgres was not measured: its initdb is not installed.")
    with servers.postgres(programs) as server, ExitStack() as stack:
        home, graphs = Path(stack.enter_context(tempfile.TemporaryDirectory())), []
        for size in SIZES:
            with psycopg.connect(server.url(), autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE of_{size}")
            graphs.append(
                _crowded(Settings(home=home, database_url=SecretStr(server.url(f"of_{size}"))), size)
            )
            stack.callback(graphs[-1].storage.close)
        _compare("Postgres", graphs)


if __name__ == "__main__":
    main()
