"""Opens a collection for a search, first repairing it and reading what was just dropped in the data folder.

Someone who drops a file and asks at once expects it to count. So a search reads new files itself, for a
few seconds at most, and never sends them to an embedding model: only `ingest` does, after saying so.
"""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import StorageError
from ingest.documents import sources
from ingest.documents.embeddings import embedder
from ingest.documents.shelf import DAMAGE, BusyError, Shelf
from ingest.documents.updating import Report, editing
from ingest.readers import Budget

if TYPE_CHECKING:
    from ingest.documents.index import Index

CATCH_UP_SECONDS = 15
_MANY_FILES, _RESCAN_SECONDS = 30, 2
_quiet_until: dict[Path, float] = {}
"""A data folder of many files is not listed again for every question."""


def _load(shelf: Shelf) -> "Index | None":
    if not shelf.folder.exists():
        return None
    from ingest.documents import index

    try:
        return index.load(shelf)
    except DAMAGE:
        return None


def _changes(shelf: Shelf, found: "Index | None") -> list[sources.Source] | None:
    """The data folder's files, when they differ from what the index knows."""
    if found and time.monotonic() < _quiet_until.get(shelf.folder, 0):
        return None
    if not shelf.settings.data_folder.is_dir():
        return None
    files, records = sources.dropped(shelf.settings, shelf.collection), found.records if found else {}
    present, root = {file.key for file in files}, sources.data_root(shelf.settings)
    if any(file.key not in records or records[file.key].stamp != file.stamp for file in files) or any(
        document.root == root and key not in present for key, document in records.items()
    ):
        return files
    if len(files) > _MANY_FILES:
        _quiet_until[shelf.folder] = time.monotonic() + _RESCAN_SECONDS
    return None


def _catch_up(shelf: Shelf, files: list[sources.Source] | None, wait: float) -> list[str]:
    report, deadline, late = Report(), time.monotonic() + CATCH_UP_SECONDS, 0
    with editing(shelf, report, wait=wait, tell=None) as update:
        if files is not None:
            update.drop_missing({sources.data_root(shelf.settings)}, files)
        for file in files or ():
            if file.key in update.records and update.records[file.key].stamp == file.stamp:
                continue
            # Each file gets the whole time, so that its failure is its own and can be recorded.
            if time.monotonic() < deadline:
                update.take(file, Budget(seconds=CATCH_UP_SECONDS))
            else:
                late += 1
    if late or report.failed:
        report.notices.append(
            f"자료 폴더에 새로 넣은 파일 중 {late + len(report.failed)}개는 읽지 못해 검색에서 빠졌습니다. "
            "`jipsabu ingest`를 실행하면 마저 읽거나 원인을 알려 드립니다."
        )
    return report.notices


def open_index(shelf: Shelf) -> tuple["Index | None", list[str]]:
    """The index, or None when there are no documents, and notices for the answer."""
    found = _load(shelf)
    files = _changes(shelf, found)
    model = embedder(shelf.settings)
    is_outdated = found and not model.knows_meaning and found.embedder != model.name
    is_broken = (not found and shelf.folder.exists()) or shelf.stale.exists()
    if files is None and not is_broken and not is_outdated:
        return found, []
    try:
        notices = _catch_up(shelf, files, wait=0 if found and files is None else 5)
    except BusyError:
        notices = ["문서를 색인하는 중이라 새 문서는 아직 검색되지 않을 수 있습니다."]
    except StorageError as error:
        if not found:
            raise
        notices = [str(error)]
    return _load(shelf), notices
