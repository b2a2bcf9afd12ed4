"""Reads the law store: one SQLite file that a sync replaces whole and nothing else writes.

It keeps every version that it was given, so the text in force is chosen on the day of the question.
"""

import logging
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from core.errors import StorageError
from core.evidence import Json
from core.settings import Settings
from ingest.laws import manifest
from ingest.laws.names import squash
from ingest.laws.texts import Article, Ruling

log = logging.getLogger("jipsabu.laws")
FORMAT = 1
SCHEMA = f"""
PRAGMA user_version = {FORMAT};
CREATE TABLE versions (key, effective, name, promulgated, serial, PRIMARY KEY (key, effective));
CREATE TABLE articles (key, effective, label, title, text, chapter, url, PRIMARY KEY (key, effective, label));
CREATE TABLE rulings (kind, number PRIMARY KEY, body, decided, title, question, holding, refs, url);
CREATE TABLE numbers (alias PRIMARY KEY, number);
CREATE TABLE derived (name PRIMARY KEY, value);
"""


def path(settings: Settings) -> Path:
    return settings.home / "laws" / "laws.sqlite"


def connect(file: Path) -> sqlite3.Connection:
    """Read-only. Raises StorageError for a newer format and sqlite3.DatabaseError for a damaged file."""
    connection = sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)
    try:
        if connection.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise StorageError(
                f"{file}은 더 새로운 버전의 집사부가 만든 파일입니다. 집사부를 업그레이드해 주세요."
            )
    except (StorageError, sqlite3.DatabaseError):
        connection.close()
        raise
    return connection


def select(settings: Settings, sql: str, *values: object) -> list[Any]:
    """No rows when the store is absent or damaged; the manifest then stands in, as before a sync."""
    file = path(settings)
    try:
        stat = file.stat()
    except OSError:
        return []
    # A turn makes about eighty look-ups, mostly the same. The indexes in `derived` are too large to keep.
    fetch = _rows if "derived" in sql else _recent_rows
    try:
        return list(fetch(file, (stat.st_ino, stat.st_mtime_ns, stat.st_size), sql, values))
    except sqlite3.DatabaseError as error:
        log.warning("law_store_damaged", extra={"cause": str(error)})
        return []


def _rows(file: Path, _edition: tuple[int, int, int], sql: str, values: tuple[object, ...]) -> list[Any]:
    with closing(connect(file)) as connection:
        return connection.execute(sql, values).fetchall()


_recent_rows = lru_cache(maxsize=1024)(_rows)


def in_force(effective_dates: Iterable[str], day: date) -> str:
    """The latest date up to `day`; failing that, the nearest one after it."""
    dates = sorted(effective_dates)
    return max((effective for effective in dates if effective <= day.isoformat()), default=dates[0])


def version(settings: Settings, law: str, day: date) -> tuple[str, str] | None:
    """The stored name of a law, and the effective date of the version to cite on `day`."""
    stored = dict(select(settings, "SELECT effective, name FROM versions WHERE key = ?", squash(law)))
    if not stored:
        return None
    effective = in_force(stored, day)
    return stored[effective], effective


def articles(settings: Settings, law: str, effective: str, label: str | None = None) -> list[Article]:
    """One article of a version, or all in order."""
    sql = "SELECT label, title, text, chapter, url FROM articles WHERE key = ? AND effective = ?"
    values = (squash(law), effective, label) if label else (squash(law), effective)
    rows = select(settings, sql + (" AND label = ?" if label else " ORDER BY rowid"), *values)
    return [Article(*row) for row in rows]


def ruling(settings: Settings, number: str) -> Ruling | None:
    sql = "SELECT rulings.* FROM rulings JOIN numbers USING (number) WHERE alias = ?"
    return next((Ruling(*row) for row in select(settings, sql, number)), None)


def derived(settings: Settings, name: str) -> Any:
    return next((row[0] for row in select(settings, "SELECT value FROM derived WHERE name = ?", name)), None)


def is_synced(settings: Settings) -> bool:
    """Whether any statute's text is at hand."""
    return bool(select(settings, "SELECT 1 FROM versions LIMIT 1"))


def status(settings: Settings) -> Json:
    """Counts of what is stored, the listed laws that are absent or were not found, and future texts."""
    today = settings.now().date()
    dates: dict[str, list[str]] = {}
    for name, effective in select(settings, "SELECT name, effective FROM versions ORDER BY name"):
        dates.setdefault(name, []).append(effective)
    current = {name: in_force(versions, today) for name, versions in dates.items()}
    sizes = select(settings, "SELECT key, effective, count(*) FROM articles GROUP BY 1, 2")
    wanted = {(squash(name), effective) for name, effective in current.items()}
    rulings = dict(select(settings, "SELECT kind, count(*) FROM rulings GROUP BY 1"))
    synced_at = derived(settings, "synced_at")
    held, unfound = {key for key, _ in wanted}, str(derived(settings, "unfound") or "").splitlines()
    return {
        "missing": [
            name for name in manifest.laws() if held and (squash(name) not in held or name in unfound)
        ],
        "synced": bool(current),
        "damaged": path(settings).is_file() and synced_at is None,
        "synced_at": synced_at,
        "laws": len(current),
        "articles": sum(count for key, effective, count in sizes if (key, effective) in wanted),
        "cases": rulings.get("case", 0),
        "interpretations": rulings.get("interpretation", 0),
        "future": {name: effective for name, effective in current.items() if effective > today.isoformat()},
    }
