"""What the composer needs to know of a database's contents, remembered while it is unchanged."""

import time
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from analytics import dialects, samples
from analytics.lexer import Lexicon
from analytics.registry import Database
from core.errors import JipsabuError

MAX_STORED_VALUES = 5000
_SERVER_SECONDS = 60


def _edition(database: Database, *, data: bool) -> tuple[float, ...]:
    """Changes when the catalogue or the data may have."""
    paths = [database.catalogue_path]
    if data:
        samples.refresh(database)
        if database.dialect != "sqlite":
            return *_edition(database, data=False), time.time() // _SERVER_SECONDS
        paths += [Path(database.location), Path(f"{database.location}-wal")]
    return tuple(path.stat().st_mtime_ns for path in paths if path.exists())


def _select(database: Database, table: str, selected: str, cap: int) -> list[list[object]]:
    from analytics import connection

    catalogue = database.catalogue
    select = f"SELECT {selected} {dialects.from_clause(catalogue, table, [])}"
    found = connection.run(database, dialects.with_clause(catalogue, [table], {}) + select, cap)
    return [] if found.truncated else found.rows


def lexicon(database: Database, *, stored: bool) -> Lexicon:
    """The catalogue's words, and if `stored` the dimensions' values in the data too."""
    return _lexicon(database, stored, _edition(database, data=stored))


@lru_cache(maxsize=32)
def _lexicon(database: Database, stored: bool, _edition: object) -> Lexicon:
    values = {}
    for dimension in database.catalogue.dimensions if stored else ():
        try:
            rows = (
                []
                if dimension.numeric
                else _select(database, dimension.table, f"DISTINCT {dimension.sql}", MAX_STORED_VALUES)
            )
        except JipsabuError:
            break  # The word stays unknown and is asked about; the query itself reports an outage.
        values[dimension.name] = [row[0] for row in rows if isinstance(row[0], str)]
    return Lexicon(database.name, database.catalogue, values)


def span(database: Database, table: str) -> tuple[datetime, datetime] | None:
    """The first and last date in a table."""
    return _span(database, table, _edition(database, data=True))


@lru_cache(maxsize=64)
def _span(database: Database, table: str, _edition: object) -> tuple[datetime, datetime] | None:
    if not (date := database.catalogue.tables[table].date):
        return None
    try:
        first, last = (
            datetime.fromisoformat(str(v)[:19])
            for v in _select(database, table, f"MIN({date}), MAX({date})", 1)[0]
        )
    except ValueError:
        return None
    return first, last


def offer(database: Database) -> str:
    """What a user can ask this database for, as Markdown."""
    from analytics.display import literal

    def listed(names: list[str]) -> str:
        names = list(dict.fromkeys(names))
        return ", ".join(map(literal, names[:12])) + (" 등" if len(names) > 12 else "")

    catalogue = database.catalogue
    dated = ["기간"] if any(source.date for source in catalogue.tables.values()) else []
    return (
        f"- 볼 수 있는 값: {listed([m.name for m in catalogue.measures])}\n"
        f"- 나누거나 거를 기준: {listed(dated + [d.name for d in catalogue.dimensions]) or '없음'}"
    )
