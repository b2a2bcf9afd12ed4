"""The pieces of SQL that code writes, for SQLite and PostgreSQL."""

import re
from collections.abc import Iterable, Mapping
from textwrap import indent

from analytics.catalogue import Catalogue

_MONTH = "CAST(strftime('%m', {0}) AS INTEGER)"
# Each grain as (SQLite, PostgreSQL). The text sorts in time order.
_GRAINS = {
    "year": ("strftime('%Y', {0})", "to_char({0}, 'YYYY')"),
    "half": (
        f"strftime('%Y', {{0}}) || '-H' || (({_MONTH} + 5) / 6)",
        "to_char({0}, 'YYYY') || '-H' || ((CAST(to_char({0}, 'Q') AS integer) + 1) / 2)",
    ),
    "quarter": (f"strftime('%Y', {{0}}) || '-Q' || (({_MONTH} + 2) / 3)", "to_char({0}, 'YYYY-\"Q\"Q')"),
    "month": ("strftime('%Y-%m', {0})", "to_char({0}, 'YYYY-MM')"),
    "week": ("date({0}, '-6 days', 'weekday 1')", "to_char(date_trunc('week', {0}), 'YYYY-MM-DD')"),
    "day": ("date({0})", "to_char({0}, 'YYYY-MM-DD')"),
    "half_of_year": (f"({_MONTH} + 5) / 6", "(CAST(to_char({0}, 'Q') AS integer) + 1) / 2"),
    "quarter_of_year": (f"({_MONTH} + 2) / 3", "CAST(to_char({0}, 'Q') AS integer)"),
    "month_of_year": (_MONTH, "CAST(to_char({0}, 'MM') AS integer)"),
    "weekday": ("(CAST(strftime('%w', {0}) AS INTEGER) + 6) % 7 + 1", "CAST(to_char({0}, 'ID') AS integer)"),
    "hour": ("CAST(strftime('%H', {0}) AS INTEGER)", "CAST(to_char({0}, 'HH24') AS integer)"),
}


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: str | float | None) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return "NULL" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def table_name(catalogue: Catalogue, name: str) -> str:
    """A name that the catalogue's own SQL leaves unquoted stays so: PostgreSQL folds its case."""
    own = [e.sql for e in catalogue.dimensions if e.table == name]
    own += [on for source in catalogue.tables.values() for on in source.joins.values()]
    bare = re.fullmatch(r"\w+", name) and any(re.search(rf"(?<![\w\"]){name}\.", sql) for sql in own)
    return name if bare else quote(name)


def from_clause(catalogue: Catalogue, table: str, needed: Iterable[str]) -> str:
    """Left joins, so that a row without a match still counts."""
    paths = catalogue.paths(table)
    joins = dict(step for name in needed for step in paths[name])
    lines = [f"FROM {table_name(catalogue, table)}"]
    return "\n".join(lines + [f"LEFT JOIN {table_name(catalogue, t)} ON {on}" for t, on in joins.items()])


def with_clause(catalogue: Catalogue, tables: Iterable[str], steps: Mapping[str, str]) -> str:
    named = {table_name(catalogue, t): sql for t in tables if (sql := catalogue.tables[t].sql)}
    parts = [f"{name} AS (\n{indent(sql.strip(), '  ')}\n)" for name, sql in {**named, **steps}.items()]
    return f"WITH {', '.join(parts)}\n" if parts else ""


def bucket(grain: str, date: str, dialect: str) -> str:
    return _GRAINS[grain][dialect != "sqlite"].format(date)


def later(date: str, months: int, days: int, dialect: str) -> str:
    """`date` moved on by whole months or by days."""
    if dialect != "sqlite":
        return f"({date} + INTERVAL '{months} months {days} days')"
    return (
        f"date({date}, 'start of month', '+{months} months')" if months else f"date({date}, '+{days} days')"
    )


def rounded(sql: str, places: int, dialect: str) -> str:
    return f"ROUND({sql}, {places})" if dialect == "sqlite" else f"ROUND(CAST({sql} AS numeric), {places})"
