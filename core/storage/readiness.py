"""Finds out whether a turn could be stored now, by storing something."""

import shutil
import uuid

from langgraph.store.base import BaseStore

from core import records
from core.errors import StorageError
from core.settings import Settings
from core.storage.locks import Locks

# SQLite reuses its log, so a small write still succeeds on a disk where the next turn would not.
_LEAST_FREE_BYTES = 16 * 2**20


def probe(settings: Settings, store: BaseStore, locks: Locks) -> None:
    """Raises StorageError with the cause."""
    if not settings.database_url and shutil.disk_usage(settings.folder()).free < _LEAST_FREE_BYTES:
        raise StorageError("JIPSABU_HOME이 있는 디스크가 거의 가득 찼습니다. 공간을 확보해 주세요.")
    if release := locks.attempt("\0probe"):
        release()
    records.write(store, ("probe",), "probe", {"id": uuid.uuid4().hex})
