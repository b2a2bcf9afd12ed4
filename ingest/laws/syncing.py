"""Writes the law store. A sync edits a copy and renames it, so a kill leaves the old one whole."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import astuple
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import InputError, StorageError
from core.evidence import Json
from core.settings import Settings
from ingest.laws import indexes, manifest, store
from ingest.laws.citations import find_case_numbers
from ingest.laws.folders import read_folder
from ingest.laws.names import squash
from ingest.laws.texts import Ruling, Statute

_WAIT_SECONDS = 120


def sync(settings: Settings, folder: Path | None, progress: Callable[[str], None]) -> Json:
    """Returns the store's status, with the files and laws that were `skipped`."""
    settings.folder("laws")
    store.is_synced(settings)  # Refuses a newer format before any download.
    if folder is None:
        from ingest.laws import mirror

        found = mirror.download(settings, progress)
    else:
        found = read_folder(Path(folder), progress)
    if not found.texts:
        raise InputError(
            f"{folder}에서 읽을 수 있는 법령이나 판례를 찾지 못했습니다. legalize-kr 형식의 Markdown이나 "
            f"국가법령정보 API의 JSON이 든 폴더를 지정해 주세요. {' / '.join(found.skipped[:3])}".strip()
        )
    progress("검색 색인을 만들고 있습니다.")
    install(settings, [text for _, text in found.texts], whole=folder is None)
    return {**store.status(settings), "skipped": found.skipped}


def install(settings: Settings, texts: Iterable[Statute | Ruling], *, whole: bool = False) -> None:
    """Add texts to the store. One replaces the stored text of the same law and effective date, or number.

    `whole` says that every listed law was asked for, so that one which is absent was not found.
    """
    folder, file = settings.folder("laws"), store.path(settings)
    draft = file.with_suffix(".new")
    try:
        with FileLock(folder / "sync.lock", timeout=_WAIT_SECONDS):
            try:
                _write(settings, list(texts), file, draft, whole)
                with draft.open("rb+") as written:
                    os.fsync(written.fileno())
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)
    except Timeout as error:
        raise StorageError(
            "다른 `jipsabu laws sync`가 실행 중입니다. 끝난 뒤에 다시 시도해 주세요."
        ) from error
    except (OSError, sqlite3.Error) as error:
        raise StorageError(
            f"{folder}에 법령을 저장하지 못했습니다({error}). 쓰기 권한과 빈 공간을 확인해 주세요."
        ) from error


def _is_sound(file: Path) -> bool:
    try:
        with closing(store.connect(file)) as connection:
            connection.execute("SELECT 1 FROM derived")
            return bool(connection.execute("PRAGMA quick_check").fetchone()[0] == "ok")
    except sqlite3.DatabaseError:
        return False


def _write(settings: Settings, texts: list[Statute | Ruling], file: Path, draft: Path, whole: bool) -> None:
    draft.unlink(missing_ok=True)
    keeps_old = file.is_file() and _is_sound(file)
    if keeps_old:
        shutil.copyfile(file, draft)
    statutes = sorted((text for text in texts if isinstance(text, Statute)), key=lambda s: s.promulgated)
    rulings = [text for text in texts if isinstance(text, Ruling)]
    with closing(sqlite3.connect(draft)) as connection:
        connection.executescript("PRAGMA journal_mode = OFF;" + ("" if keeps_old else store.SCHEMA))
        for statute in statutes:
            _put_statute(connection, statute)
        for ruling in rulings:
            connection.execute("REPLACE INTO rulings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", astuple(ruling))
            aliases = [(alias, ruling.number) for alias in {ruling.number, *find_case_numbers(ruling.number)}]
            connection.executemany("REPLACE INTO numbers VALUES (?, ?)", aliases)
        values: Json = {"synced_at": settings.now().isoformat(timespec="seconds")}
        unfound = manifest.laws() if whole else str(store.derived(settings, "unfound") or "").splitlines()
        came = {squash(statute.name) for statute in statutes}
        values["unfound"] = "\n".join(name for name in unfound if squash(name) not in came)
        if statutes:
            values |= indexes.index_articles(connection, settings.now().date())
        if rulings:
            values |= indexes.index_rulings(connection)
        connection.executemany("REPLACE INTO derived VALUES (?, ?)", values.items())
        connection.commit()


def _put_statute(connection: sqlite3.Connection, statute: Statute) -> None:
    key = (squash(statute.name), statute.effective)
    # The mirror only links to a 별표. Its text from the official API, for the same promulgation, is kept.
    annexes = dict(
        connection.execute(
            "SELECT label, text FROM articles JOIN versions USING (key, effective) "
            "WHERE key = ? AND promulgated = ? AND label LIKE '별표%' AND text != ''",
            (key[0], statute.promulgated),
        )
    )
    connection.execute("DELETE FROM articles WHERE key = ? AND effective = ?", key)
    connection.execute(
        "REPLACE INTO versions VALUES (?, ?, ?, ?, ?)",
        (*key, statute.name, statute.promulgated, statute.serial),
    )
    connection.executemany(
        "INSERT OR IGNORE INTO articles VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (*key, a.label, a.title, a.text or annexes.get(a.label, ""), a.chapter, a.url)
            for a in statute.articles
        ],
    )
