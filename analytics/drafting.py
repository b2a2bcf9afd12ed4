"""Reads a database's schema and drafts a catalogue from it."""

import re
import warnings
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import inspect
from sqlalchemy.exc import SAWarning

from analytics import connection, office_words
from analytics.catalogue import Catalogue, Dimension, Measure, Precision, Source
from analytics.dialects import quote
from analytics.registry import Database
from core.errors import InputError
from core.wordlists import beside

SAMPLED_ROWS, LISTED_VALUES = 2000, 40
Units = Mapping[tuple[str, str], str]
"""By table and column, where a file gave them."""


@dataclass(frozen=True)
class Relation:
    columns: dict[str, str]
    """Name -> type."""
    key: list[str]
    links: list[tuple[list[str], str, list[str]]]
    """Foreign keys: own columns, the other table, its columns."""


def read_schema(database: Database) -> dict[str, Relation]:
    with connection.connect(database) as link, warnings.catch_warnings():
        warnings.simplefilter("ignore", SAWarning)
        schema = inspect(link)
        return {
            name: Relation(
                {column["name"]: str(column["type"]) for column in schema.get_columns(name)},
                schema.get_pk_constraint(name)["constrained_columns"],
                [
                    (k["constrained_columns"], k["referred_table"], k["referred_columns"])
                    for k in schema.get_foreign_keys(name)
                    if not k["referred_schema"]
                ],
            )
            for name in schema.get_table_names() + schema.get_view_names()
        }


def _parts(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\(.*?\)", "", name))
    return re.findall(r"[^\W_]+", spaced.lower())


def _is(kind: str, name: str) -> bool:
    return bool(re.search(beside(__file__)["columns"][kind], " ".join(_parts(name))))


def _words(name: str) -> list[str]:
    """The name as people would type it, and in Korean where each of its parts is known."""
    parts = [part for part in _parts(name) if part not in ("dim", "fact", "tb", "tbl", "english")]
    korean = beside(__file__)["korean"]
    options = [korean.get(p) or korean.get(p[:-1]) or korean.get(p[:-3] + "y") for p in parts]
    words = [" ".join(parts)]
    if options and all(options):
        words += [" ".join([*(o[0] for o in options[:-1]), last]) for last in options[-1]]
    words += [short for word in words if len(short := re.sub(r" ?(명|이름| name)$", "", word)) > 1]
    words += [end for end in beside(__file__)["endings"] if words[0].endswith(end)][:1]
    return [word for word in dict.fromkeys(words) if word and word != name.lower()]


def _dated(name: str, kind: str, sql: str, values: list[Any], dialect: str) -> tuple[str, Precision] | None:
    def all_are(pattern: str) -> bool:
        return bool(values) and all(re.fullmatch(pattern, str(value)) for value in values)

    def cast(text: str) -> str:
        return text if dialect == "sqlite" else f"CAST({text} AS timestamp)"

    if all_are(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d.*)?"):
        timed = any(str(value)[11:16] not in ("", "00:00") for value in values)
        return sql if re.match("DATE|TIMESTAMP", kind) else cast(sql), "hour" if timed else "day"
    if all_are(r"\d{4}-\d\d"):
        return cast(f"({sql} || '-01')"), "month"
    if _is("year", name) and all_are(r"(19|20)\d\d"):
        return cast(f"({sql} || '-01-01')"), "year"
    return None


def _measure(table: str, name: str, sql: str, given: str) -> Measure:
    unit = re.search(r"[(\[](?:단위 ?:? ?)?(.{1,4})[)\]]$", name)
    additive = _is("additive", name) and not _is("level", name) and given != "%"
    return Measure(
        name=name.removesuffix(unit[0]).strip() or name if unit else name,
        table=table,
        sql=f"{'SUM' if additive else 'AVG'}({sql})",
        column=sql,
        words=[name, *_words(name)] if unit else _words(name),
        unit=given or (unit[1] if unit else ""),
        additive=additive,
    )


def _joins(table: str, relation: Relation, tables: dict[str, Relation]) -> dict[str, str]:
    """Two keys to one table are left out: nothing says which of them a question means."""
    times = Counter(other for _, other, _ in relation.links)
    return {
        other: " AND ".join(
            f"{quote(other)}.{quote(theirs)} = {quote(table)}.{quote(ours)}"
            for ours, theirs in zip(own, referred, strict=True)
        )
        for own, other, referred in relation.links
        if other in tables and other != table and times[other] == 1 and len(own) == len(referred)
    }


def draft(database: Database, tables: dict[str, Relation], units: Units) -> Catalogue:
    """Guess each column's part from its name and its first rows."""
    samples = {}
    for table in tables:
        try:
            samples[table] = connection.execute(database, f"SELECT * FROM {quote(table)}", SAMPLED_ROWS)
        except InputError:
            continue  # A table that this account may not read.
    tables = {table: tables[table] for table in samples}
    times = Counter(column for relation in tables.values() for column in relation.columns)
    sources, measures, dimensions = {}, [], []
    for table, relation in tables.items():
        words = _words(table)
        counted = [f"{word} {end}" for word in [table, *words] for end in ("수", "개수")]
        measures.append(
            Measure(
                name="건수", table=table, sql="COUNT(*)", words=counted,
                hints=beside(__file__)["count_hints"], unit="건", additive=True, default=True,
            )
        )  # fmt: skip
        linked = {column for own, other, _ in relation.links if other in tables for column in own}
        dates = []
        for i, (name, kind) in enumerate(relation.columns.items()):
            sql = f"{quote(table)}.{quote(name)}"
            values = [row[i] for row in samples[table].rows if row[i] is not None]
            distinct = sorted(set(values), key=str)
            numeric = bool(values) and all(type(value) in (int, float) for value in values)
            if dated := _dated(name, kind, sql, values, database.dialect):
                dates.append((_is("housekeeping", name), dated[1] in ("year", "month"), i, name, *dated))
                continue
            surrogate = numeric and name in relation.key and len(relation.columns) > 2
            if name in linked or surrogate or _is("private", name) or re.match("BLOB|BYTEA|JSON|ARRAY", kind):
                continue
            if numeric and name not in relation.key and not _is("code", name):
                measures.append(_measure(table, name, sql, units.get((table, name), "")))
                if (
                    measures[-1].unit
                    or len(distinct) > LISTED_VALUES
                    or any(isinstance(value, float) for value in distinct)
                ):
                    continue
            entity = _parts(name) in (["name"], ["이름"], ["title"])
            listed = not numeric and len(distinct) <= LISTED_VALUES
            dimensions.append(
                Dimension(
                    name=f"{table} {name}" if times[name] > 1 else name,
                    table=table,
                    sql=sql,
                    words=[name] * (times[name] > 1) + _words(name) + ([table, *words] if entity else []),
                    values={v: [] for v in distinct if isinstance(v, str) and len(v) <= 40} if listed else {},
                    entity=entity,
                    numeric=numeric,
                )
            )
        rows = [dict(zip(relation.columns, row, strict=True)) for row in samples[table].rows]
        own = [dimension for dimension in dimensions if dimension.table == table]
        dimensions[len(dimensions) - len(own) :] = own = office_words.for_dimensions(own, rows)
        figures = [measure for measure in measures if measure.table == table]
        measures[-len(figures) :] = office_words.for_measures(figures, own, rows)
        more, events = office_words.for_table([date[3] for date in sorted(dates)], rows)
        when = dict(zip(("date_name", "date", "precision"), min(dates)[3:], strict=True)) if dates else {}
        sources[table] = Source.model_validate(
            {"words": [*words, *more], "events": events, "joins": _joins(table, relation, tables), **when}
        )
    return Catalogue(
        title=database.name,
        description=f"테이블: {', '.join(tables)}"[:300],
        tables=sources,
        measures=measures,
        dimensions=dimensions,
    )
