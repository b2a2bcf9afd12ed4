"""The keyword indexes over articles and rulings. They live in the store, so they always match its texts."""

import io
import json
import sqlite3
from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from core.evidence import Json
from core.settings import Settings
from ingest.keywords import KeywordIndex, tokens
from ingest.laws import manifest, store
from ingest.laws.citations import find_citations
from ingest.laws.texts import Article, Ruling

_TITLE_WEIGHT = 3
_INDEXED_CHARS = 6000


@dataclass(frozen=True)
class Searchable:
    index: KeywordIndex
    rows: list[Any]
    """For articles `[law, label]`; for rulings `[number, the articles that it applies]`."""


def _bag(title: str, text: str) -> Counter[str]:
    return Counter(tokens(title) * _TITLE_WEIGHT + tokens(text[:_INDEXED_CHARS]))


def _saved(name: str, rows: list[Any], bags: list[Counter[str]]) -> Json:
    buffer = io.BytesIO()
    KeywordIndex.build(bags).save(buffer)
    return {f"{name}_index": buffer.getvalue(), f"{name}_rows": json.dumps(rows, ensure_ascii=False)}


def index_articles(connection: sqlite3.Connection, today: date) -> Json:
    """Indexes the text in force, and the articles that a later version will add."""
    dates: dict[str, list[str]] = {}
    for key, effective in connection.execute("SELECT key, effective FROM versions"):
        dates.setdefault(key, []).append(effective)
    bags: dict[tuple[str, str], Counter[str]] = {}
    for key, versions in dates.items():
        for name, *fields in connection.execute(
            "SELECT name, label, title, text, chapter FROM articles JOIN versions USING (key, effective) "
            "WHERE key = ? AND effective >= ? ORDER BY effective, articles.rowid",
            (key, store.in_force(versions, today)),
        ):
            article = Article(*fields)
            if not article.repealed and (name, article.label) not in bags:
                bags[name, article.label] = _bag(article.title, f"{name} {article.chapter} {article.text}")
    return _saved("articles", list(bags), list(bags.values()))


def index_rulings(connection: sqlite3.Connection) -> Json:
    rulings = [Ruling(*row) for row in connection.execute("SELECT * FROM rulings ORDER BY number")]
    rows = [
        [r.number, list(dict.fromkeys((c.law, c.article) for c in find_citations(r.references) if c.law))]
        for r in rulings
    ]
    return _saved("rulings", rows, [_bag("", f"{r.title} {r.question} {r.holding}") for r in rulings])


def load(settings: Settings, name: str) -> Searchable | None:
    """The index of `articles` or `rulings`; None when there is none or it is damaged."""
    try:
        stat = store.path(settings).stat()
    except OSError:
        return None
    return _load(settings.home, name, (stat.st_ino, stat.st_mtime_ns, stat.st_size))


@lru_cache(maxsize=4)
def _load(home: Path, name: str, _stamp: tuple[int, ...]) -> Searchable | None:
    sql = "SELECT a.value, b.value FROM derived a, derived b WHERE a.name = ? AND b.name = ?"
    for index, rows in store.select(Settings(home=home), sql, f"{name}_index", f"{name}_rows"):
        try:
            return Searchable(KeywordIndex.load(io.BytesIO(index)), json.loads(rows))
        except ValueError as error:
            store.log.warning("law_index_damaged", extra={"cause": str(error)})
    return None


@cache
def titles() -> Searchable:
    """What can be searched before a sync: the manifest's titles."""
    listed = [
        (law, label, title)
        for law, entry in manifest.laws().items()
        for label, (title, _) in entry["articles"].items()
        if title != "삭제"
    ]
    return Searchable(KeywordIndex.build(title for *_, title in listed), [row[:2] for row in listed])
