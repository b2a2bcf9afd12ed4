"""A real, throw-away PostgreSQL server."""

import json
import logging

import pytest
from click.testing import CliRunner
from sqlalchemy import make_url

from analytics import adding, connection, guard
from core.errors import InputError
from jipsabu.cli import cli
from tests.analytics.conftest import talk
from tools import registry as tools
from tools.describe_database import describe_database

ORDERS = [
    ("2025-12-30 09:00", "마포", 40),
    ("2026-01-05 10:00", "마포", 100.5),
    ("2026-02-01 23:30", "강서", 30),
    ("2026-12-24 08:00", "마포", 7),
]
WRITES = [
    'DELETE FROM "Orders"',
    'WITH gone AS (DELETE FROM "Orders" RETURNING *) SELECT * FROM gone',
    'SELECT * INTO copy FROM "Orders"',
    'SELECT * FROM "Orders" FOR UPDATE',
    "SELECT nextval('counter')",
    'SELECT 1; COMMIT; DELETE FROM "Orders"',
]


@pytest.fixture
def database(settings, postgres_url):
    import psycopg

    with psycopg.connect(postgres_url) as db:
        db.execute('CREATE TABLE "Orders" (ordered_at timestamp, "Branch" text, fee numeric(9, 2))')
        db.execute("CREATE SEQUENCE counter")
        db.cursor().executemany('INSERT INTO "Orders" VALUES (%s, %s, %s)', ORDERS)
    return adding.add(settings, "shop", postgres_url)


def test_it_answers_as_sqlite_does(database, settings, graph):
    rows = [(f"{moment}:00", *rest) for moment, *rest in ORDERS]
    adding.add_rows(settings, "twin", "Orders", ["ordered_at", "Branch", "fee"], rows)
    assert talk(graph, "shop 올해 지점별 수수료")["table"]["rows"] == [["마포", 107.5], ["강서", 30]]
    for question in (
        "분기별 지점별 수수료 피벗",
        "반기별 수수료 비중",
        "올해 월별 수수료 전월 대비",
        "작년과 올해 월별 건수",
        "주별 누적 수수료",
        "요일별 시간대별 평균 수수료",
        "연도별 수수료 1위 지점",
        "마포 내역",
    ):
        ours, twin = (talk(graph, f"{name} {question}") for name in ("shop", "twin"))
        assert ours["table"] and ours["table"] == twin["table"], question


def test_each_guard_holds_alone(database):
    for sql in WRITES:
        with pytest.raises(InputError):
            guard.check(sql, "postgresql")
        with pytest.raises(InputError):
            connection.execute(database, sql)
    for sql in ("SELECT pg_sleep(1)", "SELECT set_config('statement_timeout', '0', true)"):
        with pytest.raises(InputError, match="함수"):
            connection.run(database, sql)
    assert connection.run(database, """SELECT COUNT(*) FROM "Orders" WHERE "Branch" LIKE '%'""").rows == [[4]]


def test_the_time_limit_and_row_cap(database, settings, postgres_url):
    hurried = adding.add(settings.model_copy(update={"query_seconds": 0.5}), "shop", postgres_url)
    with pytest.raises(InputError, match="제한 시간"):
        connection.run(
            hurried, "SELECT COUNT(*) FROM generate_series(1, 99999) a, generate_series(1, 99999) b"
        )
    assert connection.run(database, "SELECT generate_series(1, 5000)").truncated


def test_the_password_is_never_shown(database, settings, graph, postgres_url, caplog):
    caplog.set_level(logging.DEBUG)
    url = make_url(postgres_url)
    absent = url.set(database="absent").render_as_string(hide_password=False)
    described = tools.invoke(describe_database, {"database": "shop"}, graph.turn(profile="analyst"))
    shown = [
        *(CliRunner().invoke(cli, ["db", *given]).output for given in (["list"], ["add", "x", absent])),
        described.model_dump_json(),
        json.dumps(talk(graph, "지점별 수수료")),
        repr(database),
        caplog.text,
    ]
    assert "***" in shown[0] and "연결할 수 없습니다" in shown[1] and "postgresql" in shown[2]
    assert not [text for text in shown if url.password in text]
    assert (settings.home / "databases" / "shop.json").stat().st_mode & 0o077 == 0
