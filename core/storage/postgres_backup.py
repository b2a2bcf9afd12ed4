"""Copies the per-user tables out of Postgres and into it, with no program but the driver."""

from zipfile import ZipFile

from psycopg import sql

from core.errors import InputError
from core.storage.postgres import TABLES, open_postgres
from core.storage.postgres_connection import connect, explained

_CHUNK_BYTES = 2**20
Columns = dict[str, list[str]]


def dump(url: str, archive: ZipFile) -> Columns:
    """All tables as of one moment. Returns their columns, which a later release may add to."""
    open_postgres(url)[0].pool.close()
    columns: Columns = {}
    with explained(), connect(url) as connection, connection.transaction(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        for table in TABLES:
            cursor.execute(sql.SQL("SELECT * FROM {} LIMIT 0").format(sql.Identifier(table)))
            columns[table] = [column.name for column in cursor.description or ()]
            with (
                cursor.copy(_copy(table, columns[table], "TO STDOUT")) as rows,
                archive.open(f"postgres/{table}", "w", force_zip64=True) as file,
            ):
                for data in rows:
                    file.write(data)
    return columns


def load(url: str, archive: ZipFile, columns: Columns) -> None:
    """All or nothing."""
    open_postgres(url)[0].pool.close()
    with explained(), connect(url) as connection, connection.transaction(), connection.cursor() as cursor:
        cursor.execute("DELETE FROM store WHERE prefix = 'probe'")
        for table in TABLES:
            if cursor.execute(sql.SQL("SELECT 1 FROM {} LIMIT 1").format(sql.Identifier(table))).fetchone():
                raise InputError(
                    "JIPSABU_DATABASE_URL에 이미 데이터가 있습니다. 빈 데이터베이스를 지정해 주세요."
                )
            with (
                cursor.copy(_copy(table, columns[table], "FROM STDIN")) as rows,
                archive.open(f"postgres/{table}") as file,
            ):
                while data := file.read(_CHUNK_BYTES):
                    rows.write(data)


def _copy(table: str, columns: list[str], direction: str) -> sql.Composed:
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    return sql.SQL("COPY {} ({}) {}").format(sql.Identifier(table), names, sql.SQL(direction))
