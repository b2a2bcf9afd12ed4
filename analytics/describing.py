"""A database in words, for a model that is to write SQL or a user who asks what there is."""

from collections.abc import Sequence

from analytics import facts, lexer
from analytics.display import literal
from analytics.registry import Database

MAX_TABLES = 25
_LISTED_VALUES = 40
_PART_CHARS = 7000


def overview(databases: Sequence[Database]) -> str:
    return "다음 데이터를 조회할 수 있습니다.\n\n" + "\n\n".join(
        f"**{literal(d.title)}** (`{d.name}`): {literal(d.catalogue.description)}\n\n{facts.offer(d)}"
        for d in databases
    )


def _relevant(database: Database, question: str, tables: Sequence[str]) -> list[str]:
    """The tables that the question names come first, then those that they join."""
    tokens = lexer.tokens(lexer.normalise(question[:400]), facts.lexicon(database, stored=False))
    named = [
        sense.table for token in tokens for sense in token.senses if sense.table and sense.kind != "hint"
    ]
    joined = [other for table in named for other in database.catalogue.paths(table)]
    return [table for table in dict.fromkeys([*named, *joined, *tables]) if table in tables][:MAX_TABLES]


def describe(database: Database, question: str, known: Sequence[Database]) -> list[str]:
    """In parts short enough for a model to be shown each whole."""
    from analytics import connection, drafting

    catalogue, schema = database.catalogue, drafting.read_schema(database)
    shown = _relevant(database, question, list(schema))
    views = {name: source.sql for name, source in catalogue.tables.items() if source.sql}
    lines = [
        f"database: {database.name} ({database.title}), dialect: {database.dialect}",
        f"row cap: {connection.ROW_CAP}",
        f"today: {database.settings.now().date()}; write dates as literals, never the database's own clock",
        catalogue.description,
        "\nTables:",
    ]
    for name, relation in schema.items():
        # A table beyond the limit keeps its column names, so that nothing is out of reach.
        columns = (
            f"{column} {kind}" if name in shown else column for column, kind in relation.columns.items()
        )
        links = "".join(f"; {', '.join(own)} -> {other}" for own, other, _ in relation.links)
        lines.append(
            f"- {name}({', '.join(columns)}){links}"
            if name in shown or len(schema) <= 4 * MAX_TABLES
            else f"- {name}"
        )
    lines += [
        f"\n`{name}` below is not a table. Begin with: WITH {name} AS ({sql})" for name, sql in views.items()
    ]
    covered = [name for name in catalogue.tables if name in shown or name in views]
    lines.append("\nDates and joins:")
    for name in covered:
        source = catalogue.tables[name]
        if source.date and len(covered) < MAX_TABLES and (span := facts.span(database, name)):
            lines.append(f"- {source.date_name}: {source.date}, {span[0]} to {span[1]}")
        lines += [f"- {name} JOIN {other} ON {on}" for other, on in source.joins.items()]
    lines.append("\nMeasures:")
    for measure in (m for m in catalogue.measures if m.table in covered):
        unit = f" [{measure.unit}]" if measure.unit else ""
        lines.append(
            f"- {' / '.join([measure.name, *measure.words[:3]])}{unit} = {measure.sql} FROM {measure.table}"
        )
    lines.append("\nDimensions, with stored value=Korean name:")
    for dimension in (d for d in catalogue.dimensions if d.table in covered):
        values = [f"{v}={names[0]}" if names else v for v, names in dimension.values.items()][:_LISTED_VALUES]
        lines.append(f"- {dimension.name} = {dimension.sql}" + (f": {', '.join(values)}" if values else ""))
    if others := [f"{d.name} ({d.title})" for d in known if d != database]:
        lines.append(f"\nOther databases: {', '.join(others)}")
    parts = [""]
    for line in lines:
        if len(parts[-1]) + len(line) > _PART_CHARS:
            parts.append("")
        parts[-1] += f"{line}\n"
    return parts
