"""`jipsabu db`: the databases that the analyst can query."""

import json

import click


@click.group()
def command() -> None:
    """Register databases and table files for the analyst."""


@command.command()
@click.argument("name")
@click.argument("source", metavar="FILE-or-URL")
def add(name: str, source: str) -> None:
    """Register a SQLite file, a PostgreSQL URL, a CSV or an XLSX as NAME, replacing any of that name.

    The source `sample` brings back the sample of that name.
    """
    from analytics import adding, connection, facts
    from core.settings import Settings

    database = adding.add(Settings.load(), name, source, click.echo)
    click.echo(f"등록했습니다: {database.name} ({connection.shown(database)})\n{facts.offer(database)}")
    click.echo(f"카탈로그: {adding.editable_catalogue(database)}")


@command.command(name="list")
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def list_databases(as_json: bool) -> None:
    """List the databases. A URL's password is never shown."""
    from analytics import connection, registry, samples
    from core.settings import Settings

    found = registry.databases(Settings.load())
    for database in found:
        samples.refresh(database)
    listed = [
        {
            "name": d.name,
            "title": d.title,
            "dialect": d.dialect,
            "location": connection.shown(d),
            "sample": d.sample,
        }
        for d in found
    ]
    lines = [f"{d['name']}\t{d['title']}\t{d['location']}" for d in listed]
    click.echo(
        json.dumps(listed, ensure_ascii=False) if as_json else "\n".join(lines) or "데이터베이스가 없습니다."
    )


@command.command()
@click.argument("name")
def catalogue(name: str) -> None:
    """Print the path of NAME's editable catalogue, and check that its SQL runs."""
    from analytics import adding, registry
    from core.errors import SetupError
    from core.settings import Settings

    database = registry.get(Settings.load(), name)
    click.echo(adding.editable_catalogue(database))
    if problem := adding.misfit(database, database.catalogue):
        raise SetupError(f"The catalogue does not fit the database. {problem}")


@command.command()
@click.argument("name")
def remove(name: str) -> None:
    """Forget NAME and its catalogue. Your own file or server is left as it is."""
    from analytics import registry
    from core.settings import Settings

    registry.remove(Settings.load(), name)
    click.echo(f"등록을 지웠습니다: {name}")
