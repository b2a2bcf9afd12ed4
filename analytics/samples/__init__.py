"""The three sample databases, generated on first use."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from analytics import registry
from analytics.samples import logs, sales


def _stamp(path: Path) -> int | None:
    """The hour that the file runs up to; None if it is absent or damaged."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            registry.refuse_newer(path, db.execute("PRAGMA application_id").fetchone()[0])
            db.execute("SELECT COUNT(*) FROM sqlite_master")
            return int(db.execute("PRAGMA user_version").fetchone()[0])
    except sqlite3.Error:
        return None


def refresh(database: registry.Database) -> None:
    """Bring a generated sample up to this hour, or through a pinned day. Past days never change."""
    if not database.generated:
        return
    settings, path = database.settings, Path(database.location)
    now = settings.now()
    until = datetime(now.year, now.month, now.day, 23 if settings.today else now.hour)
    stamp = 1 if database.name == "sales" else until.toordinal() * 24 + until.hour
    if _stamp(path) == stamp:
        return
    schema = (registry.SHIPPED / f"{database.name}.sql").read_text("utf-8")
    with registry.writing(settings, path) as scratch, closing(sqlite3.connect(scratch)) as db, db:
        db.executescript(
            f"PRAGMA journal_mode = OFF; PRAGMA application_id = {registry.VERSION};"
            f"PRAGMA user_version = {stamp}; BEGIN; {schema}"
        )
        if database.name == "sales":
            sales.fill(db)
        else:
            (logs.fill_interfaces if database.name == "interface_log" else logs.fill_servers)(db, until)
