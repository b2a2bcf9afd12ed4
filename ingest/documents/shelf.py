"""One collection on disk.

`texts/` has a file for each document, so an interrupted ingest keeps what it has read. `index.zip` has all
that a search needs, the texts included, so either can be restored from the other. `stale` exists while the
two differ. Every file is replaced whole, and writers take turns through `lock`.
"""

import errno
import hashlib
import json
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from core.errors import InputError, StorageError
from core.files import replacing
from core.settings import Settings
from ingest.readers import Page

FORMAT = 1
READER = 2
"""Rises when the readers keep more of a file, so that `ingest` reads it again."""
DEFAULT_COLLECTION = "housing"
DAMAGE = (OSError, ValueError, KeyError, TypeError, EOFError, RuntimeError, zipfile.BadZipFile)
_NAME = re.compile(r"\w[\w-]{0,39}")


class BusyError(StorageError):
    """Another process or thread is writing to the collection."""


class Document(BaseModel):
    format: int = FORMAT
    key: str
    """A hash of where it came from."""
    name: str
    root: str = ""
    """A hash of the folder whose scan found it. It is dropped when that scan no longer does."""
    digest: str = ""
    stamp: str = ""
    """Size and time of change, which spare reading the file again."""
    reader: int = 1
    added: str = ""
    pages: list[Page] = []
    problem: str | None = None
    """Why it could not be read. Such a record keeps every search from trying again."""


def key_of(origin: str) -> str:
    return hashlib.sha256(origin.encode("utf-8", "replace")).hexdigest()[:32]


def _refuse_newer(value: object) -> None:
    if isinstance(value, dict) and value.get("format", FORMAT) > FORMAT:
        raise StorageError("더 새로운 버전의 집사부가 만든 문서 색인입니다. 집사부를 업그레이드해 주세요.")


@dataclass(frozen=True)
class Shelf:
    settings: Settings
    collection: str

    @classmethod
    def of(cls, settings: Settings, collection: str | None) -> "Shelf":
        name = unicodedata.normalize("NFC", DEFAULT_COLLECTION if collection is None else collection).lower()
        if not _NAME.fullmatch(name):
            raise InputError("문서 모음(collection) 이름은 글자, 숫자, '-', '_'로 40자 안에서 지어 주세요.")
        return cls(settings, name)

    @property
    def folder(self) -> Path:
        return self.settings.home / "documents" / self.collection

    @property
    def index_file(self) -> Path:
        return self.folder / "index.zip"

    @property
    def stale(self) -> Path:
        return self.folder / "stale"

    @contextmanager
    def writing(self, seconds: float) -> Iterator[None]:
        """Wait up to `seconds` for the lock. The system frees it when its holder dies."""
        try:
            self.settings.folder("documents", self.collection, "texts")
            with FileLock(self.folder / "lock", timeout=seconds):
                yield
        except Timeout:
            raise BusyError("색인 중입니다. 끝난 뒤에 다시 시도해 주세요.") from None
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            raise StorageError(
                f"{'디스크 공간이 부족해 ' if full else ''}색인을 저장하지 못했습니다({error.strerror}). "
                f"{self.settings.home}의 빈 공간과 쓰기 권한을 확인해 주세요."
            ) from error

    def indexed(self) -> tuple[dict[str, object], list[Document]]:
        """The index's header and documents. Raises one of DAMAGE."""
        with zipfile.ZipFile(self.index_file) as archive:
            return self.contents(archive)

    @staticmethod
    def contents(archive: zipfile.ZipFile) -> tuple[dict[str, object], list[Document]]:
        _refuse_newer(header := json.loads(archive.read("header.json")))
        return header, [Document.model_validate_json(row) for row in archive.read("texts.jsonl").splitlines()]

    def documents(self) -> tuple[dict[str, Document], list[Path]]:
        """Every record by its key, and the files that are damaged or missing. Nothing is changed."""
        try:
            copies = {document.key: document for document in self.indexed()[1]}
        except DAMAGE:
            copies = {}
        texts = self.folder / "texts"
        keys = {path.stem for path in texts.glob("*.json")} | set(() if self.stale.exists() else copies)
        found, damaged = {}, []
        for key in sorted(keys):
            try:
                _refuse_newer(value := json.loads((texts / f"{key}.json").read_bytes()))
                found[key] = Document.model_validate(value)
            except DAMAGE:
                damaged.append(texts / f"{key}.json")
                found.update({key: copies[key]} if key in copies else {})
        return found, damaged

    def save(self, document: Document) -> None:
        self.stale.touch()
        with (
            replacing(self.folder / "texts" / f"{document.key}.json") as scratch,
            scratch.open("wb") as stream,
        ):
            stream.write(document.model_dump_json().encode())

    def delete(self, key: str) -> None:
        self.stale.touch()
        (self.folder / "texts" / f"{key}.json").unlink(missing_ok=True)
