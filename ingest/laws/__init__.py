"""Statutes, judgments and 법령해석례: loading them and looking one up.

`sync` imports on first use, since most turns need no parser.
"""

from collections.abc import Callable
from pathlib import Path

from core.evidence import Json
from core.settings import Settings
from ingest.laws.lookup import cite, cite_ruling
from ingest.laws.store import is_synced, status

__all__ = ["cite", "cite_ruling", "is_synced", "status", "sync"]


def sync(
    settings: Settings, folder: Path | None = None, progress: Callable[[str], None] | None = None
) -> Json:
    """Add the texts in `folder`, or the mirror's, to the store. `progress` gets Korean lines."""
    from ingest.laws import syncing

    return syncing.sync(settings, folder, progress or (lambda _: None))
