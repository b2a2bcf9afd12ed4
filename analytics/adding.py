"""Registers a database, a table file or rows held in memory."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from analytics import catalogue, connection, drafting, registry
from analytics.catalogue import Catalogue
from analytics.dialects import from_clause, quote, with_clause
from analytics.registry import Database
from analytics.sheets import tables as sheet_tables
from analytics.sheets.tables import Sheet
from core.errors import InputError, JipsabuError, StorageError
from core.privacy import column_mask, mask
from core.settings import Settings


def add(settings: Settings, name: str, source: str, tell: Callable[[str], object] = str) -> Database:
    """Register a SQLite file, a PostgreSQL URL, a CSV or an XLSX. A name in use is replaced.

    `tell` hears what was skipped or converted in a table file.
    """
    name = registry.check_name(name)
    registry.find(settings, name)  # Refuses a record of a newer format before anything is written.
    if source == "sample" and name in registry.SAMPLES:
        for suffix in ("json", "toml"):
            registry.path_of(settings, name, suffix).unlink(missing_ok=True)
        return registry.get(settings, name)
    if "://" in source:
        url = connection.parse_url(source)
        if url.get_backend_name() in ("postgresql", "postgres"):
            return _register(Database(settings, name, "postgresql", source))
        if url.get_backend_name() != "sqlite":
            raise InputError("읽기 전용 연결을 보장할 수 있는 SQLite와 PostgreSQL 주소만 등록할 수 있습니다.")
        source = url.database or ""
    path = Path(source).expanduser().absolute()
    try:
        with path.open("rb") as file:
            is_sqlite = file.read(16) == b"SQLite format 3\0"
    except OSError as error:
        # What is no file may be a mistyped URL or a connection string, with its password.
        shown = "지정한" if set(source) & set("@=") else path.name
        raise InputError(f"{shown} 파일을 열 수 없습니다({error.strerror}). 경로를 확인해 주세요.") from None
    if is_sqlite:
        return _register(Database(settings, name, "sqlite", str(path.resolve())))
    sheets = sheet_tables.read(path)
    sheets = {name: sheets.popitem()[1]} if len(sheets) == 1 else sheets
    units = {(table, column): unit for table, sheet in sheets.items() for column, unit in sheet.units.items()}
    database = _register(_store(settings, name, sheets), units=units)
    for table, sheet in sheets.items():
        tell(f"{table}: {len(sheet.rows):,}행, {len(sheet.columns)}열을 읽었습니다.")
        for note in sheet.notes:
            tell(f"- {mask(note)}")
    return database


def add_rows(
    settings: Settings,
    name: str,
    table: str,
    columns: Sequence[str],
    rows: Sequence[Sequence[Any]],
    *,
    described: Catalogue | None = None,
    sample: bool = False,
) -> Database:
    """Make `rows` (numbers, text, ISO dates) the one table of the database `name`."""
    stored = _store(settings, registry.check_name(name), {table: Sheet(list(columns), rows)})
    return _register(replace(stored, sample=sample), described)


def _column_type(values: Sequence[Any]) -> str:
    kinds = {type(value) for value in values if value is not None}
    return "TEXT" if not kinds or kinds - {int, float, bool} else "REAL" if float in kinds else "INTEGER"


def _without_identifiers(sheet: Sheet) -> list[list[Any]]:
    """A column of identifiers is numbered, so that counting and grouping by it still come out right."""
    labels = [column_mask(name) for name in sheet.columns]
    numbers: dict[tuple[str, str], int] = {}

    def masked(label: str | None, value: Any) -> Any:
        digits = label and "".join(filter(str.isdigit, str(value).removesuffix(".0")))
        if label and digits and len(digits) >= 6:
            return f"{label} #{numbers.setdefault((label, digits), len(numbers) + 1)}"
        return mask(value) if isinstance(value, str) else value

    return [[masked(label, value) for label, value in zip(labels, row, strict=True)] for row in sheet.rows]


def _store(settings: Settings, name: str, sheets: Mapping[str, Sheet]) -> Database:
    path = registry.path_of(settings, name, "tables.sqlite")
    try:
        with registry.writing(settings, path) as scratch, closing(sqlite3.connect(scratch)) as db, db:
            for table, sheet in sheets.items():
                columns, rows = sheet.columns, _without_identifiers(sheet)
                typed = (
                    f"{quote(c)} {_column_type([row[i] for row in rows])}" for i, c in enumerate(columns)
                )
                db.execute(f"CREATE TABLE {quote(table)} ({', '.join(typed)})")
                db.executemany(
                    f"INSERT INTO {quote(table)} VALUES ({', '.join('?' * len(columns))})",
                    rows,
                )
    except sqlite3.Error as error:
        raise StorageError(f"표를 저장할 수 없습니다({error}). 표 이름과 빈 공간을 확인해 주세요.") from error
    return Database(settings, name, "sqlite", str(path))


def misfit(database: Database, described: Catalogue) -> str | None:
    """Why the catalogue's SQL does not run in this database, if it does not."""
    for table, source in described.tables.items():
        measures = [m.sql for m in described.measures if m.table == table]
        plain = [d.sql for d in described.dimensions if d.table == table] + [source.date or "1"]
        selected = ", ".join([*measures, *(f"COUNT({sql})" for sql in plain)])
        tables = [table, *source.joins]
        sql = f"SELECT {selected} {from_clause(described, table, tables)} WHERE 1 = 0"
        try:
            connection.run(database, with_clause(described, tables, {}) + sql)
        except InputError as error:
            return f"{table}: {error}"
    return None


def _fits(database: Database, path: Path) -> bool:
    try:
        return path.exists() and misfit(database, catalogue.load(path)) is None
    except JipsabuError:
        return False


def _register(
    database: Database, described: Catalogue | None = None, units: drafting.Units | None = None
) -> Database:
    """Keep an edited catalogue that still fits; else take a shipped one that fits, else draft one."""
    settings, name = database.settings, database.name
    own, drafted = (registry.path_of(settings, name, suffix) for suffix in ("toml", "toml.draft"))
    edited = own.exists() and (not drafted.exists() or drafted.read_bytes() != own.read_bytes())
    tables = drafting.read_schema(database)
    if not tables:
        raise InputError(
            "이 데이터베이스에는 읽을 수 있는 테이블이 없습니다. 파일이나 계정의 권한을 확인해 주세요."
        )
    if not (edited and _fits(database, own)):
        shipped = (registry.SHIPPED / f"{sample}.toml" for sample in registry.SAMPLES)
        if described is None and (known := next((p for p in shipped if _fits(database, p)), None)):
            text = known.read_text("utf-8")
        else:
            text = catalogue.dumps(described or drafting.draft(database, tables, units or {}))
        if edited:
            own.replace(registry.path_of(settings, name, "toml.bak"))
        for suffix in ("toml", "toml.draft"):
            registry.write(settings, name, suffix, text)
    registry.save(database)
    return database


def editable_catalogue(database: Database) -> Path:
    """The user's own copy, made now if a sample still uses the shipped one."""
    if database.catalogue_path.parent == registry.SHIPPED:
        text = database.catalogue_path.read_text("utf-8")
        for suffix in ("toml.draft", "toml"):
            registry.write(database.settings, database.name, suffix, text)
    return database.catalogue_path
