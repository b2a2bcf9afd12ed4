"""The second read-only guard: connections that cannot write, with a time limit and a row cap."""

import math
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from analytics import guard, samples
from analytics.registry import Database
from core.errors import InputError, ServiceError, SetupError
from core.evidence import Table
from core.privacy import column_mask, mask

ROW_CAP = 1000
MAX_CELL_CHARS = 2000
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)


def parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    # An unescaped @ leaves the end of the password in the host, which errors would show.
    if url is None or "@" in f"{url.host}{url.database}":
        raise InputError(
            "데이터베이스 주소를 읽을 수 없습니다. postgresql://사용자:암호@호스트/이름 꼴로 적고, "
            "암호의 @는 %40으로 바꿔 주세요."
        )
    return url


def shown(database: Database) -> str:
    """Its location without a password."""
    if database.dialect == "sqlite":
        return database.location
    return parse_url(database.location).set(query={}).render_as_string(hide_password=True)


def _open_sqlite(path: Path) -> sqlite3.Connection:
    raw = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)
    raw.text_factory = lambda data: data.decode(errors="replace")
    raw.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 1_000_000)
    raw.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    raw.execute("PRAGMA query_only = ON")
    return raw


@lru_cache(maxsize=32)
def _engine(dialect: str, location: str) -> Engine:
    if dialect == "sqlite":
        return create_engine("sqlite://", creator=lambda: _open_sqlite(Path(location)), poolclass=NullPool)
    url = parse_url(location).set(drivername="postgresql+psycopg")
    try:
        return create_engine(url, poolclass=NullPool, connect_args={"connect_timeout": 5})
    except ImportError:
        raise SetupError("PostgreSQL needs its driver: pip install '.[postgres]'") from None


def _cause(error: DBAPIError, database: Database) -> str:
    text = " ".join(str(error.orig).split())
    if database.dialect != "sqlite":
        url = parse_url(database.location)
        for secret in filter(None, (url.password, *url.normalized_query.get("password", ()))):
            text = text.replace(secret, "***")
    return text[:400]


@contextmanager
def connect(database: Database) -> Iterator[Connection]:
    """A connection whose transaction is read-only and is never committed."""
    samples.refresh(database)
    try:
        connection = _engine(database.dialect, database.location).connect()
    except DBAPIError as error:
        raise ServiceError(
            f"'{database.name}' 데이터베이스에 연결할 수 없습니다({_cause(error, database)}). "
            "위치와 계정을 확인한 뒤 `jipsabu db add`로 다시 등록해 주세요."
        ) from None
    with connection:
        try:
            if database.dialect == "postgresql":
                connection.exec_driver_sql("SET TRANSACTION READ ONLY")
                connection.exec_driver_sql("SET LOCAL standard_conforming_strings = on")
                connection.exec_driver_sql(
                    f"SET LOCAL statement_timeout = {math.ceil(database.seconds * 1000)}"
                )
            yield connection
        except DBAPIError as error:
            if str(error.orig) == "interrupted" or getattr(error.orig, "sqlstate", "") == "57014":
                raise InputError(
                    f"제한 시간 {database.seconds:g}초를 넘겨 조회를 멈췄습니다. 조건을 좁혀 주세요."
                ) from None
            raise InputError(f"SQL 실행 오류: {_cause(error, database)}") from None


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        value = int(value) if value.is_finite() and value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, bytes | memoryview):
        return f"(이진 데이터 {len(value):,}바이트)"
    if isinstance(value, date):
        return value.isoformat(" ", "seconds") if isinstance(value, datetime) else value.isoformat()
    text = str(value)
    return mask(text if len(text) <= MAX_CELL_CHARS else text[:MAX_CELL_CHARS] + "…")


def _hidden(value: Any, label: str | None, named: str | None) -> Any:
    """`label` is for a column of identifiers, and `named` for any column of a query that reads one."""
    if not (label or named):
        return value
    digits = re.sub(r"\.0$|[- ]", "", str(value))
    if not digits.isdecimal():
        return value
    if label and len(digits) >= 6:
        return label
    return named if named and len(digits) >= 10 and not digits.endswith("000") else value


def execute(database: Database, sql: str, cap: int = ROW_CAP) -> Table:
    """Run `sql` under the connection's guard alone. SQL from outside goes through `run`."""
    with connect(database) as connection:
        raw = connection.connection.driver_connection
        if isinstance(raw, sqlite3.Connection):
            deadline = time.monotonic() + database.seconds
            raw.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            raw.set_authorizer(
                lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY
            )
        # On PostgreSQL a streamed result is a cursor, which takes one query and nothing else.
        options = {"stream_results": True, "no_parameters": True}
        with connection.exec_driver_sql(sql, execution_options=options) as result:
            columns, rows = list(result.keys()), result.fetchmany(cap + 1)
    labels = [column_mask(name) for name in columns]
    named = next(filter(None, map(column_mask, re.findall(r"\w+", sql))), None)
    shown_rows = [
        [_hidden(_plain(value), label, named) for value, label in zip(row, labels, strict=True)]
        for row in rows[:cap]
    ]
    return Table(columns=columns, rows=shown_rows, truncated=len(rows) > cap)


def run(database: Database, sql: str, cap: int = ROW_CAP) -> Table:
    """Run one query, exactly as written, under both guards."""
    guard.check(sql, database.dialect)
    return execute(database, sql, cap)
