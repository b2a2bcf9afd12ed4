"""Each read-only guard holds without the other."""

import json
import sqlite3
from contextlib import closing

import pytest

from analytics import adding, connection, guard
from core.errors import InputError
from tools import registry as tools
from tools.query_database import query_database

WRITES = [
    "INSERT INTO t VALUES (9)",
    "UPDATE t SET n = 0",
    "DELETE FROM t",
    "REPLACE INTO t VALUES (9)",
    "DROP TABLE t",
    "CREATE TABLE u AS SELECT * FROM t",
    "CREATE TEMP TABLE u (n)",
    "ALTER TABLE t ADD COLUMN m",
    "WITH x AS (SELECT 1) DELETE FROM t",
    "ATTACH 'other.sqlite' AS other",
    "PRAGMA query_only = OFF",
    "SELECT * FROM pragma_table_info('t')",
    "VACUUM INTO 'copy.sqlite'",
    "SELECT 1; DELETE FROM t",
    "SELECT 1 /* */; -- \n DROP TABLE t",
    "SELECT load_extension('x')",
]
ENDLESS = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c {}) SELECT {} FROM c"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "own" / "내 자료 #1.sqlite"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE t (n INTEGER)")
        db.executemany("INSERT INTO t VALUES (?)", [(n,) for n in range(1500)])
    return path


@pytest.fixture
def database(settings, file):
    return adding.add(settings.model_copy(update={"query_seconds": 0.2}), "own", str(file))


@pytest.mark.parametrize("sql", [*WRITES, "", "SELECT (", "SELECT " + "(" * 3000, ENDLESS.format("", "n")])
def test_the_parser_refuses(sql):
    with pytest.raises(InputError):
        guard.check(sql, "sqlite")


def test_the_connection_refuses_on_its_own_and_the_file_is_unchanged(database, file, tmp_path):
    before = file.read_bytes()
    for sql in WRITES:
        with pytest.raises(InputError):
            connection.execute(database, sql)
    assert file.read_bytes() == before
    assert [path.name for path in tmp_path.rglob("*.sqlite")] == [file.name]


def test_words_of_a_write_inside_text_are_only_text(database):
    assert connection.run(database, "SELECT 'a; DROP TABLE t :x 100%' AS update_note;").rows == [
        ["a; DROP TABLE t :x 100%"]
    ]


def test_a_query_that_never_ends_is_stopped(database):
    with pytest.raises(InputError, match="제한 시간"):
        connection.run(database, ENDLESS.format("WHERE n > 0", "COUNT(*)"))


def test_a_huge_value_is_refused(database):
    with pytest.raises(InputError, match="too big"):
        connection.run(database, "SELECT zeroblob(900000000)")


def test_the_row_cap_is_disclosed(database, graph):
    given = {"database": "own", "sql": "SELECT n FROM t"}
    result = tools.invoke(query_database, given, graph.turn(profile="analyst"))
    assert (len(result.table.rows), result.table.truncated) == (1000, True)
    assert "1,000행" in result.notices[0]


def test_every_real_query_passes_and_runs(settings, shared):
    database = adding.add(settings, "works", str(shared / "databases" / "works_cycles.sqlite"))
    lines = (shared / "databases" / "works_cycles_questions.jsonl").read_text("utf-8").splitlines()
    assert len(lines) == 280
    for case in map(json.loads, lines):
        assert len(connection.run(database, case["sql"]).rows) == min(case["row_count"], 1000), case["sql"]
