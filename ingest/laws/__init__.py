"""Statutes, judgments and 법령해석례: loading them, looking one up and searching them.

`sync` and `search` import on first use, since most turns need neither the parsers nor numpy.
"""

from collections.abc import Callable
from pathlib import Path

from core.evidence import Evidence, Json
from core.settings import Settings
from ingest.laws.lookup import cite, cite_ruling
from ingest.laws.store import is_synced, status

__all__ = ["cite", "cite_ruling", "is_synced", "search", "status", "sync"]


def sync(
    settings: Settings, folder: Path | None = None, progress: Callable[[str], None] | None = None
) -> Json:
    """Add the texts in `folder`, or the mirror's, to the store. `progress` gets Korean lines."""
    from ingest.laws import syncing

    return syncing.sync(settings, folder, progress or (lambda _: None))


def search(settings: Settings, query: str, top_k: int = 5) -> list[Evidence]:
    """The articles that govern a question, best first. What the query cites comes before them."""
    from ingest.laws import ranking

    return ranking.search(settings, query, top_k)
