"""Where documents come from: files, folders, the data folder and the operator's URLs."""

import os
import re
import time
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from email.message import Message
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from core.errors import InputError
from core.privacy import mask
from core.settings import SHIPPED_GUIDES, Settings
from ingest import readers
from ingest.documents.shelf import DEFAULT_COLLECTION, key_of
from ingest.readers import limits

SHIPPED_COLLECTIONS = (DEFAULT_COLLECTION, "regulations", "support")
_DOWNLOAD_SECONDS = 120
_LITTER = re.compile(
    r"^[.~]|^(?:thumbs\.db|desktop\.ini|__macosx)$|\.(?:tmp|part|crdownload)$", re.IGNORECASE
)
_MEDIA_TYPES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/csv": ".csv",
    "application/json": ".json",
    "application/x-ndjson": ".jsonl",
    "text/plain": ".txt",
    "text/markdown": ".md",
}


@dataclass(frozen=True)
class Source:
    key: str
    name: str
    load: Callable[[], tuple[str, bytes]]
    """The file name that decides the format, and the bytes."""
    stamp: str = ""
    root: str = ""
    folder: str = ""
    """Tells it from another file of the same name."""


def shown(name: str) -> str:
    """A name as it is stored and cited. macOS writes Hangul decomposed, and an old zip as CP949."""
    if re.search("[\udc80-\udcff]", name):
        name = os.fsencode(name).decode("cp949", "replace")
    return mask("".join(filter(str.isprintable, unicodedata.normalize("NFC", name))))[-200:]


def _load_file(path: Path) -> tuple[str, bytes]:
    return path.name, readers.load(path)


def from_file(path: Path, root: str = "") -> Source:
    try:
        state = path.stat()
        stamp = f"{state.st_size}:{state.st_mtime_ns}:{state.st_ctime_ns}"
    except OSError:
        stamp = "missing"
    key = key_of(unicodedata.normalize("NFC", str(path)))
    return Source(key, shown(path.name), partial(_load_file, path), stamp, root, shown(path.parent.name))


def walk(folder: Path) -> Iterator[Path]:
    """Every file but hidden ones, editors' leftovers and the shipped guides, which have their own search."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(n for n in folders if not _LITTER.search(n) and Path(parent, n) != SHIPPED_GUIDES)
        yield from (Path(parent, name) for name in sorted(files) if not _LITTER.search(name))


def existing_collections(settings: Settings) -> list[str]:
    return sorted(path.parent.name for path in (settings.home / "documents").glob("*/texts"))


def data_root(settings: Settings) -> str:
    return key_of(f"data:{settings.data_folder}")


def dropped(settings: Settings, collection: str) -> list[Source]:
    """The data folder's files for one collection: its subfolder, or for the default all that is left."""
    top, root = settings.data_folder.resolve(), data_root(settings)
    others = {*SHIPPED_COLLECTIONS, *existing_collections(settings), collection}
    found = []
    for path in walk(top):
        first, *rest = path.relative_to(top).parts
        first = unicodedata.normalize("NFC", first).lower()
        if (first if rest and first in others else DEFAULT_COLLECTION) == collection and first != "readme.md":
            found.append(from_file(path, root))
    return found


def _download(url: str, name: str) -> tuple[str, bytes]:
    import httpx

    deadline, data = time.monotonic() + _DOWNLOAD_SECONDS, bytearray()
    headers = {"User-Agent": "Mozilla/5.0 (jipsabu)", "Accept-Encoding": "identity"}
    try:
        with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=20) as response:
            if not response.is_success:
                raise InputError(f"서버가 HTTP {response.status_code}로 답했습니다. 주소를 확인해 주세요.")
            for piece in response.iter_bytes():
                data += piece
                limits.check_bytes(len(data))
                if time.monotonic() > deadline:
                    raise limits.too_slow()
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise InputError("주소에서 내려받지 못했습니다. 주소와 인터넷 연결을 확인해 주세요.") from error
    message = Message()
    message["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    name = message.get_filename() or name
    suffix = _MEDIA_TYPES.get(response.headers.get("Content-Type", "").partition(";")[0].strip().lower(), "")
    is_named = PurePosixPath(name).suffix.lower() in readers.SUFFIXES and suffix != ".html"
    return name if is_named else name + suffix, bytes(data)


def from_url(url: str) -> Source:
    """Named without its query or password, which may be secrets."""
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise InputError("올바른 주소(URL)가 아닙니다. 주소를 확인해 주세요.") from error
    path = PurePosixPath(unquote(parts.path))
    is_file = path.suffix.lower() in readers.SUFFIXES
    name = shown(path.name if is_file else f"{parts.hostname}{unquote(parts.path).rstrip('/')}")
    return Source(key_of(url), name, partial(_download, url, name), folder=parts.hostname or "")
