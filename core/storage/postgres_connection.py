"""Connects to Postgres, and explains its errors. libpq's messages can quote the password: none is shown."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row

from core.errors import SetupError, StorageError
from core.records import FORMAT

Connection = psycopg.Connection[DictRow]
log = logging.getLogger("jipsabu.storage")
# The pool logs libpq's message for each failed attempt.
logging.getLogger("psycopg.pool").setLevel(logging.ERROR)

WAIT_SECONDS = 10
_CAUSES = {
    "password|authentication|role .* does not exist|pg_hba": (
        "로그인이 거부되었습니다. 사용자 이름과 비밀번호를 확인해 주세요."
    ),
    "database .* does not exist": "그 이름의 데이터베이스가 없습니다. 먼저 만들어 주세요(createdb).",
    "permission denied|read-only": "쓰기 권한이 없습니다. 테이블을 만들고 쓸 수 있는 계정인지 확인해 주세요.",
    "too many|connection slots": "연결 수가 한도에 이르렀습니다. 서버의 max_connections를 늘려 주세요.",
    "no space left": "서버의 디스크가 가득 찼습니다. 공간을 확보해 주세요.",
}
_UNREACHABLE = "서버에 연결하지 못했습니다. 주소가 맞는지, 서버가 켜져 있는지 확인해 주세요."
_EXPECTED = (
    psycopg.OperationalError,
    psycopg.errors.InsufficientPrivilege,
    psycopg.errors.ReadOnlySqlTransaction,
)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except _EXPECTED as error:
        cause = next(
            (said for sign, said in _CAUSES.items() if re.search(sign, str(error), re.I)), _UNREACHABLE
        )
        log.warning("storage_failed", extra={"cause": type(error).__name__, "sqlstate": error.sqlstate})
        raise StorageError(f"저장소(JIPSABU_DATABASE_URL) 오류: {cause}") from None


def options(url: str) -> dict[str, Any]:
    """What LangGraph's classes need of a connection. A SQLAlchemy driver name in the URL is ignored."""
    try:
        if not re.match(r"postgres(ql)?(\+\w+)?://", url.strip()):
            raise psycopg.ProgrammingError
        given = conninfo_to_dict(re.sub(r"^(\w+)\+\w+", r"\1", url.strip()))
        if "@" in str(given.get("host")) or not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
            raise psycopg.ProgrammingError
    except (psycopg.ProgrammingError, UnicodeError):
        raise SetupError(
            "Write JIPSABU_DATABASE_URL as postgresql://user:password@host:5432/database, "
            "with @, /, % and # in the password percent-encoded."
        ) from None
    defaults = {"connect_timeout": WAIT_SECONDS, "tcp_user_timeout": 30_000, "application_name": "jipsabu"}
    return {**defaults, **given, "autocommit": True, "row_factory": dict_row}


def connect(url: str) -> Connection:
    """Refuses a database of a newer format before anything is written to it."""
    connection: Connection = psycopg.connect(**options(url))
    try:
        found = connection.execute("SELECT max(version) AS version FROM jipsabu_format").fetchall()[0][
            "version"
        ]
    except psycopg.errors.UndefinedTable:
        found = None
    if found and found > FORMAT:
        connection.close()
        raise StorageError(
            f"JIPSABU_DATABASE_URL의 데이터베이스는 더 새로운 버전의 집사부가 만들었습니다(형식 {found}, "
            f"이 버전은 {FORMAT}). 데이터는 건드리지 않았습니다. 집사부를 업그레이드해 주세요."
        )
    return connection
