"""`jipsabu migrate`: copy the SQLite data to Postgres."""

import click


@click.command()
def command() -> None:
    """Copy sessions, memory and tickets from SQLite to Postgres.

    The source is in JIPSABU_HOME and is left whole; the target is JIPSABU_DATABASE_URL. Stop the servers
    that still use SQLite first. It is safe to run again.
    """
    from core.errors import SetupError
    from core.settings import Settings
    from core.storage import require_postgres

    settings = Settings.load()
    if not settings.database_url:
        raise SetupError("Set JIPSABU_DATABASE_URL to the Postgres database that is to receive the data.")
    require_postgres()
    from core.storage.moving import move

    for name, counts in move(settings, settings.database_url.get_secret_value()).items():
        click.echo(
            f"{name}: {counts['copied']:,} copied, {counts['unchanged']:,} copied earlier, "
            f"{counts['conflict']:,} left because Postgres has another version"
        )
    click.echo(f"The SQLite file in {settings.home} is unchanged. Delete it once you no longer need it.")
