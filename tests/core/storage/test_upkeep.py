"""Erasure, retention, the inbox's order and backups, on SQLite and on Postgres."""

import sqlite3
import threading
import zipfile
from contextlib import closing
from datetime import date

import psycopg
import pytest
from click.testing import CliRunner
from langgraph.store.memory import InMemoryStore

from core import attachments, records, sessions, tickets
from core.errors import InputError
from core.storage.backup import back_up, restore
from core.storage.sqlite import FILE_NAME
from graph import desk, erasure
from graph.retention import purge
from housing.files.attach import attach
from ingest import documents
from jipsabu import build_graph
from jipsabu.cli import cli
from tests.conftest import asker
from tests.services.stand_in import configured

PERSON = "상담원 연결해 주세요"


@pytest.fixture(params=["sqlite", "postgres"])
def backend(request, settings):
    on_postgres = request.param == "postgres"
    return configured(settings, database_url=request.getfixturevalue("postgres_url") if on_postgres else None)


@pytest.fixture
def opened(backend):
    graphs = []

    def open_graph(**changes):
        graphs.append(build_graph(configured(backend, **changes)))
        return graphs[-1]

    yield open_graph
    for graph in graphs:
        graph.storage.close()


def on_disk(settings):
    return b"".join(path.read_bytes() for path in settings.home.glob(f"{FILE_NAME}*"))


def case_of(graph, user):
    return records.read(graph.store, records.user_space(user, "any_new_kind"), "deposit")


def test_under_a_reader_forgetting_says_so_and_the_bytes_go_afterwards(graph, ask, settings):
    ask("안녕하세요 보라고양이", user_id="u")
    with closing(sqlite3.connect(settings.home / FILE_NAME)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM store").fetchone()
        printed = CliRunner().invoke(cli, ["memory", "forget", "--user", "u"]).output
        assert "아직 남아" in printed and "모두" not in printed
        assert ask("안녕하세요", user_id="other")["status"] == "answered"
        assert "보라고양이".encode() in on_disk(settings)
    graph.storage.catch_up()
    assert "보라고양이".encode() not in on_disk(settings)
    assert erasure.forget_user(graph, "other") and not list(settings.home.glob("locks/*"))


def test_the_answer_is_stored_once(graph, settings):
    config = {"configurable": {"thread_id": "t"}}
    answer = graph.invoke({"question": "확정일자는 어디서 받나요?"}, config)["answer"]
    [(checkpoint,)] = graph.checkpointer.conn.execute("SELECT checkpoint FROM checkpoints")
    stored = graph.checkpointer.serde.loads_typed(("msgpack", checkpoint))["channel_values"]["answer"]
    assert set(stored["last_message_with"]) <= {"steps"}
    assert build_graph(settings).get_state(config).values["answer"] == answer


def test_the_inbox_is_paged_in_order_in_any_store(opened):
    for store in (opened().store, InMemoryStore()):
        for n in range(9):
            at = f"2026-12-0{n + 1}T09:00:00+09:00"
            about = {
                "profile": "support",
                "reason": "requested",
                "intent": "기타",
                "summary": "",
                "transcript": [],
            }
            tickets.save(
                store,
                tickets.Ticket(
                    id=f"n{n}",
                    user_id=f"u{n % 2}",
                    thread_id=f"t{n}",
                    urgency=n % 3,
                    opened=at,
                    updated=at,
                    status="open" if n < 6 else "closed",
                    **about,
                ),
            )
        pages = [tickets.listed(store, False, 4, offset) for offset in (0, 4)]
        assert [[one.id for one in page] for page in pages] == [["n2", "n5", "n1", "n4"], ["n0", "n3"]]
        tickets.erase(store, "u1")
        assert [one.id for one in tickets.listed(store, True, 9, 0)] == ["n8", "n6"]


def test_a_purge_takes_what_is_old_and_leaves_what_is_in_use(opened):
    # The store dates its rows by the real clock, so the days are far from it.
    early, late = opened(today=date(2090, 1, 1)), opened(today=date(2090, 3, 1), retention_days=30)
    for user in ("away", "back", "helped"):
        asker(early)(PERSON, user_id=user, thread_id=f"{user}-old")
        attach(early.settings, early.store, user, "메모.txt", "옛 파일입니다".encode())
        records.write(early.store, records.user_space(user, "any_new_kind"), "deposit", {"won": 1})
    asker(late)("안녕하세요", user_id="back", thread_id="back-new")
    desk.reply(late, desk.open_ticket(late, "helped", "helped-old").id, "늦어서 죄송합니다.")

    assert not purge(early).total()
    assert purge(late) == {"conversations": 2, "files": 3, "records": 1}
    assert not late.store.search(records.user_space("away")) and not attachments.list_all(late.store, "back")
    assert late.checkpointer.get_tuple({"configurable": {"thread_id": "away-old"}}) is None
    assert [one.id for one in sessions.list_all(late.store, "back")] == ["back-new"] and case_of(late, "back")
    assert [one.user_id for one in desk.inbox(late)] == ["helped"]


def test_a_purge_drops_the_messages_of_a_thread_that_another_server_deleted(settings, postgres_url):
    graph = build_graph(configured(settings, database_url=postgres_url))
    for thread in ("gone", "kept"):
        asker(graph)("안녕하세요", thread_id=thread)
    with closing(graph.storage), psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("DELETE FROM checkpoints WHERE thread_id = 'gone'")
        purge(graph)
        for table in ("jipsabu_messages", "jipsabu_heads"):
            assert connection.execute(f"SELECT DISTINCT thread_id FROM {table}").fetchall() == [("kept",)]


def test_a_backup_taken_during_turns_restores_everything(opened, backend, tmp_path, request):
    graph, file, stop = opened(), tmp_path / "backup.zip", threading.Event()
    asker(graph)(PERSON, user_id="u", thread_id="t")
    records.write(graph.store, records.user_space("u", "any_new_kind"), "deposit", {"won": 1})
    (tmp_path / "규약.txt").write_text("반려동물은 두 마리까지 기를 수 있습니다.", "utf-8")
    documents.ingest(backend, [tmp_path / "규약.txt"], "housing")

    def talk():
        while not stop.is_set():
            asker(graph)("안녕하세요", user_id="busy", thread_id="b")

    (talker := threading.Thread(target=talk)).start()
    try:
        back_up(backend, file)
    finally:
        stop.set()
        talker.join()
    with pytest.raises(InputError, match="이미 데이터"):
        restore(backend, file)

    new = {"home": tmp_path / "new"}
    if backend.database_url:
        with pytest.raises(InputError, match="DATABASE_URL에 이미"):
            restore(configured(backend, **new), file)
        server = request.getfixturevalue("postgres_server")
        with psycopg.connect(server.url(), autocommit=True) as connection:
            connection.execute("CREATE DATABASE restored")
        new["database_url"] = server.url("restored")
    restore(configured(backend, **new), file)
    copy = opened(**new)
    assert desk.inbox(copy) == desk.inbox(graph) and case_of(copy, "u") == {"won": 1}
    assert desk.reply(copy, desk.inbox(copy)[0].id, "담당자입니다.").transcript[0].text == PERSON
    assert asker(copy)("안녕하세요", user_id="busy", thread_id="b")["status"] == "answered"
    assert "두 마리" in documents.search(copy.settings, "반려동물", "housing", 1)[0].text


def test_what_is_no_backup_is_refused_and_leaves_nothing(settings, tmp_path):
    (tmp_path / "text.zip").write_text("no archive")
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("home/x", "x")
    for name, said in (("text.zip", "손상"), ("other.zip", "손상"), ("absent.zip", "경로")):
        result = CliRunner().invoke(cli, ["restore", str(tmp_path / name)])
        assert result.exit_code == 1 and said in result.output
    assert not list(settings.home.rglob("*"))
