import asyncio
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
from click.testing import CliRunner
from pydantic import SecretStr

from bench.servers import free_port
from core import records, sessions
from core.errors import AccessDeniedError, JipsabuError, StorageError
from core.storage import open_locks, postgres, sqlite
from core.storage.locks import held
from graph import desk, erasure
from housing.case import memory
from jipsabu import build_graph
from jipsabu.cli import cli
from tests.conftest import asker

TABLES = ("checkpoints", "checkpoint_blobs", "checkpoint_writes", "store")


def on(settings, url):
    return settings.model_copy(update={"database_url": SecretStr(url)})


@pytest.fixture
def instance(settings, postgres_url):
    """Makes graphs that share nothing but the database."""
    with ExitStack() as stack:

        def make():
            built = build_graph(on(settings, postgres_url))
            stack.callback(built.storage.close)
            return built

        yield make


@pytest.fixture
def sql(postgres_url):
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        yield connection.execute


def config(thread, user="u"):
    return {"configurable": {"thread_id": thread, "user_id": user}}


def said(graph, thread, user="u"):
    return [message.text for message in graph.get_state(config(thread, user)).values.get("messages", [])]


def dump(sql):
    """Every row as bytes, with the blobs as they are."""
    rows = [row for table in TABLES for row in sql(f"SELECT * FROM {table}")]
    return b"".join(cell if isinstance(cell, bytes) else str(cell).encode() for row in rows for cell in row)


def test_instances_that_start_together_share_threads_memory_and_tickets(instance, settings):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: instance(), range(2))
    first.invoke({"question": "마포구에 전세 구하고 있고 예산은 2억이에요"}, config("t"))
    asyncio.run(second.ainvoke({"question": "상담원 연결해 주세요"}, config("t")))
    assert any("마포" in fact.value for fact in memory.recall(second.store, "u"))
    [ticket] = desk.inbox(first)
    desk.reply(first, ticket.id, "담당자입니다.")
    assert len(said(second, "t")) == 5 and said(second, "t")[-1] == "담당자입니다."
    with pytest.raises(AccessDeniedError):
        second.invoke({"question": "안녕하세요"}, config("t", "other"))
    assert not (settings.home / sqlite.FILE_NAME).exists()


def test_identifiers_are_masked_and_a_forgotten_user_leaves_no_row(instance, sql):
    graph = instance()
    graph.invoke({"question": "안녕하세요"}, config("t"))
    graph.update_state(
        config("t"), {"messages": [("user", "marker 900101-1234567")]}, as_node="memory_update"
    )
    graph.store.put(records.user_space("u", "notes"), "k", {"text": "900101-1234567 \0"})
    assert b"marker" in dump(sql) and b"1234567" not in dump(sql)
    erasure.forget_user(graph, "u")
    assert dump(sql) == b""


def test_storage_grows_linearly_and_keeps_the_whole_conversation(instance, sql):
    graph, sizes = instance(), []
    for _ in range(2):
        for _ in range(6):
            graph.invoke({"question": "안녕하세요"}, config("t"))
        sizes.append(len(dump(sql)))
    assert sizes[1] < 2 * sizes[0] and len(said(graph, "t")) == 24


def test_fifty_users_on_two_instances_lose_nothing_and_use_few_connections(instance, sql):
    graphs = [instance(), instance()]
    turns = [(f"u{n}", graphs[n % 2]) for n in range(50)] + [(f"u{n}", graphs[1 - n % 2]) for n in range(5)]
    turns.sort(key=lambda turn: turn[0])
    with ThreadPoolExecutor(len(turns)) as pool:
        list(pool.map(lambda t: t[1].invoke({"question": "안녕하세요"}, config(t[0], t[0])), turns))
    assert [len(said(graphs[0], f"u{n}", f"u{n}")) for n in range(50)] == [4] * 5 + [2] * 45
    query = "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()"
    assert sql(query).fetchone()[0] <= 2 * (postgres.POOL_SIZE + 1)


def test_a_lock_excludes_its_own_process_and_others_and_dies_with_its_connection(settings, postgres_url):
    mine, theirs = (open_locks(on(settings, postgres_url)) for _ in range(2))
    release = mine.attempt("t")
    assert release and mine.attempt("t") is None and theirs.attempt("t") is None
    release()
    assert theirs.attempt("t") and mine.attempt("t") is None
    theirs.close()
    with held(mine, "t"):
        assert theirs.attempt("t") is None


def test_a_conversation_goes_on_after_the_server_drops_every_connection(instance, sql):
    graph = instance()
    graph.invoke({"question": "안녕하세요"}, config("t"))
    sql(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
        "WHERE datname = current_database() AND pid != pg_backend_pid()"
    )
    graph.invoke({"question": "고맙습니다"}, config("t"))
    assert len(said(graph, "t")) == 4


def test_a_newer_database_is_refused_untouched(instance, sql):
    sql("CREATE TABLE jipsabu_format (version integer); INSERT INTO jipsabu_format VALUES (99)")
    with pytest.raises(StorageError, match="업그레이드"):
        instance()
    assert sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall() == [
        ("jipsabu_format",)
    ]


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("postgresql://postgres:hunter2@127.0.0.1:{port}/postgres", "비밀번호"),
        ("postgresql+psycopg://postgres:{password}@127.0.0.1:{port}/absent", "createdb"),
        ("postgresql://postgres:hunter2@127.0.0.1:{closed}/postgres", "연결하지 못했습니다"),
        ("postgresql://postgres:hunter2%zz@127.0.0.1:{port}/postgres", "percent-encoded"),
        ("mysql://root:hunter2@127.0.0.1:{port}/db", "postgresql://"),
    ],
)
def test_a_bad_address_is_explained_without_its_password(settings, postgres_server, caplog, url, words):
    url = url.format(port=postgres_server.port, password=postgres_server.password, closed=free_port())
    with pytest.raises(JipsabuError, match=words) as raised:
        build_graph(on(settings, url))
    shown = "".join(traceback.format_exception(raised.value)) + caplog.text
    assert "hunter2" not in shown and postgres_server.password not in shown


def test_migration_can_be_repeated_and_leaves_the_source_whole(graph, instance, postgres_url):
    def migrate():
        done = CliRunner().invoke(cli, ["migrate"], env={"JIPSABU_DATABASE_URL": postgres_url})
        assert done.exit_code == 0, done.output
        return done.output

    old = asker(graph)
    old("마포구에 전세 구하고 있고 예산은 2억이에요", user_id="u", thread_id="t")
    old("상담원 연결해 주세요", user_id="u", thread_id="help")
    old("안녕하세요", user_id="gone", thread_id="g")
    source = list(graph.storage.checkpointer.conn.iterdump())
    assert "conversations: 3 copied" in migrate()
    assert list(graph.storage.checkpointer.conn.iterdump()) == source

    new = instance()
    assert said(new, "t") == said(graph, "t") and desk.inbox(new) == desk.inbox(graph)
    assert memory.recall(new.store, "u") == memory.recall(graph.store, "u") != []
    asker(new)("고맙습니다", user_id="u", thread_id="t")
    erasure.forget_user(new, "gone")
    asker(new)("안녕하세요", user_id="other", thread_id="same")
    old("안녕하세요", user_id="u", thread_id="same")
    old("아직인가요?", user_id="u", thread_id="help")

    assert "conversations: 1 copied, 2 copied earlier, 1 left" in migrate()
    assert len(said(new, "t")) == 4 and said(new, "help") == said(graph, "help")
    assert said(new, "g", "gone") == [] and sessions.list_all(new.store, "gone") == []
    assert {session.id for session in sessions.list_all(new.store, "u")} == {"t", "help"}
