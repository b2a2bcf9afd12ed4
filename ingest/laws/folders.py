"""Finds the legal texts under a folder, by what each file holds and not by where it is."""

import json
import os
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import InputError
from core.files import read_text
from ingest.laws import api_json, mirror_markdown
from ingest.laws.texts import Ruling, Statute

MAX_FILE_BYTES = 50 * 1024 * 1024
_SUFFIXES = (".md", ".json", ".jsonl")
_MARKERS = ("시행일자", "사건번호", "안건번호")
_REPORT_EVERY = 100


@dataclass
class Found:
    texts: list[tuple[Path, Statute | Ruling]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Korean lines: the file or law, and why."""


def read_folder(folder: Path, progress: Callable[[str], None]) -> Found:
    """A broken file is reported and does not stop the rest; an unrelated one is passed over."""
    if not folder.is_dir():
        raise InputError(
            f"{folder} 폴더가 없습니다. --from에는 법령이나 판례 파일이 든 폴더를 지정해 주세요."
        )
    paths = sorted(_candidates(folder))
    found = Found()
    for count, path in enumerate(paths, 1):
        try:
            for text in _read(path):
                if isinstance(text, ValueError):
                    found.skipped.append(f"{path}: {text}")
                elif text:
                    found.texts.append((path, text))
        except UnicodeDecodeError:
            if path.suffix == ".md":
                found.skipped.append(f"{path}: UTF-8 파일이 아닙니다")
        except (OSError, ValueError, RecursionError) as error:
            found.skipped.append(f"{path}: {error}")
        if count % _REPORT_EVERY == 0 or count == len(paths):
            progress(f"[{count}/{len(paths)}] 파일을 읽었습니다.")
    return found


def _candidates(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder.resolve()):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in files if name.endswith(_SUFFIXES))


def _read(path: Path) -> Iterator[Statute | Ruling | ValueError | None]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{MAX_FILE_BYTES >> 20}MB를 넘습니다")
    content = unicodedata.normalize("NFC", read_text(path))
    if path.suffix == ".md":
        yield mirror_markdown.parse(content)
    elif "\\u" in content or any(marker in content for marker in _MARKERS):
        for part in content.split("\n") if path.suffix == ".jsonl" else [content]:
            try:
                yield from map(api_json.parse, api_json.rows(json.loads(part)) if part.strip() else [])
            except json.JSONDecodeError as error:
                yield ValueError(f"JSON을 읽을 수 없습니다({error.msg})")
            except ValueError as error:
                yield error
