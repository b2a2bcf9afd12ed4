"""Loads the shipped guides and the user's own, with their index.

Parsing and indexing them takes about a second, so the result is kept in the home under a name made from
the files' sizes and times. An edit, another version or a damaged cache simply leads to a new one.
"""

import hashlib
import logging
import os
import threading
import time
import unicodedata
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel

from core.errors import StorageError
from core.files import read_text, replacing
from core.settings import SHIPPED_GUIDES, Settings
from ingest.guides.guide import Guide, is_guide, parse
from ingest.guides.matching import Matcher

log = logging.getLogger("jipsabu.guides")
_HERE = Path(__file__).parent
_RECIPE = [
    *(_HERE / name for name in ("guide.py", "lexicon.py", "lexicon.toml", "matching.py")),
    _HERE.parent / "keywords.py",
]


class _Parsed(BaseModel):
    guides: dict[str, Guide] = {}
    problems: list[str] = []


@dataclass(frozen=True)
class Library:
    guides: dict[str, Guide]
    problems: list[str]
    """The guide files that were left out, each with what to correct."""
    matcher: Matcher


_lock = threading.Lock()
_latest: dict[str, Library] = {}


def shelf(settings: Settings) -> dict[str, Guide]:
    """Every guide by id. One in `<data folder>/guides` wins over a shipped one of the same file name."""
    return load(settings).guides


def load(settings: Settings) -> Library:
    files = _files(settings)
    stamps = [
        (str(path), stat.st_mtime_ns, stat.st_size) for path in map(str, _RECIPE) if (stat := os.stat(path))
    ]
    fingerprint = hashlib.sha256(ascii((stamps, files)).encode()).hexdigest()[:20]
    with _lock:
        if fingerprint not in _latest:
            cache = settings.home / "guides" / f"{fingerprint}.zip"
            library = _read(cache) or _build(settings, [Path(path) for path, *_ in files], cache)
            _latest.clear()
            _latest[fingerprint] = library
        return _latest[fingerprint]


def _files(settings: Settings) -> list[tuple[str, int, int]]:
    own = (settings.data_folder / "guides").resolve()
    return [*_shipped(int(time.monotonic())), *([] if own == SHIPPED_GUIDES else _scan(own))]


@lru_cache(maxsize=1)
def _shipped(_second: int) -> list[tuple[str, int, int]]:
    """A turn asks several times, and these are hundreds of files, so they are looked at once a second."""
    return _scan(SHIPPED_GUIDES)


def _scan(root: Path) -> list[tuple[str, int, int]]:
    found = []
    for parent, _, names in sorted(os.walk(root)):
        for path in (os.path.join(parent, name) for name in sorted(names) if name.endswith(".md")):
            with suppress(OSError):
                stat = os.stat(path)
                found.append((path, stat.st_mtime_ns, stat.st_size))
    return found


def _read(cache: Path) -> Library | None:
    try:
        with zipfile.ZipFile(cache) as archive:
            parsed = _Parsed.model_validate_json(archive.read("guides.json"))
            matcher = Matcher.from_bytes(list(parsed.guides.values()), archive.read("index.npz"))
    except (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile):
        return None
    return Library(parsed.guides, parsed.problems, matcher)


def _build(settings: Settings, files: list[Path], cache: Path) -> Library:
    parsed = _Parsed()
    for path in files:
        try:
            markdown = unicodedata.normalize("NFC", read_text(path))
            if is_guide(markdown):
                parsed.guides[path.stem] = parse(path.stem, markdown)
        except (OSError, ValueError) as error:
            parsed.problems.append(f"{path}: {error}")
            log.warning("guide_left_out", extra={"file": path.name, "cause": str(error)})
    matcher = Matcher.build(list(parsed.guides.values()))
    with suppress(OSError, StorageError):  # The cache only saves time.
        folder = settings.folder("guides")
        for stale in folder.glob("*.zip"):
            stale.unlink()
        with replacing(cache) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            archive.writestr("guides.json", parsed.model_dump_json())
            archive.writestr("index.npz", matcher.to_bytes())
    return Library(parsed.guides, parsed.problems, matcher)
