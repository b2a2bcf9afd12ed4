"""What the operator does to a collection: ingest, upload and remove."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.errors import InputError
from core.settings import Settings
from ingest.documents import sources as origins
from ingest.documents.embeddings import embedder
from ingest.documents.shelf import DEFAULT_COLLECTION, Shelf, key_of
from ingest.documents.sources import Source
from ingest.documents.updating import Report, Tell, editing
from ingest.readers import Budget, limits

_UPLOAD_WAIT_SECONDS = 30


def _quiet(_: str) -> None:
    """Progress lines name files, so they are not logged."""


def _update(shelf: Shelf, found: Sequence[Source], roots: set[str], report: Report, tell: Tell) -> None:
    if not found and not shelf.folder.exists():
        return
    with editing(shelf, report, wait=limits.INGEST_SECONDS, tell=tell) as update:
        update.drop_missing(roots, found)
        for number, source in enumerate(found, 1):
            label = f"[{shelf.collection} {number}/{len(found)}] {source.name}"

            def detail(line: str, label: str = label) -> None:
                tell(f"{label}: {line}")

            detail(update.take(source, Budget(limits.INGEST_SECONDS, limits.INGEST_OCR_PAGES, detail)))


def _gather(given: Sequence[str | Path]) -> tuple[list[Source], set[str]]:
    found, roots = list[Source](), set[str]()
    for item in given:
        if re.match(r"https?://", str(item), re.IGNORECASE):
            found.append(origins.from_url(str(item)))
        elif (path := Path(item).expanduser().resolve()).is_dir():
            roots.add(root := key_of(str(path)))
            found += [origins.from_file(file, root) for file in origins.walk(path)]
        else:
            found.append(origins.from_file(path))
    return list({source.key: source for source in found}.values()), roots


def ingest(
    settings: Settings,
    sources: Sequence[str | Path] = (),
    collection: str | None = None,
    progress: Tell | None = None,
) -> Report:
    """Index files, folders and URLs; by default the data folder. A bad file is reported and passed over."""
    embedder(settings)  # A wrong setting should fail before an hour of reading, not after it.
    shelf, report, tell = Shelf.of(settings, collection), Report(), progress or _quiet
    if [Path(item).resolve() for item in sources] not in ([], [settings.data_folder.resolve()]):
        _update(shelf, *_gather(sources), report, tell)
        return report
    every = dict.fromkeys([*origins.SHIPPED_COLLECTIONS, *origins.existing_collections(settings)])
    for name in [shelf.collection] if collection else every:
        found = origins.dropped(settings, name)
        roots = {origins.data_root(settings)} if settings.data_folder.is_dir() else set()
        if collection and not found:  # Asked for by name, it takes the files that lie loose.
            roots.add(root := key_of(str(settings.data_folder)))
            found = [replace(source, root=root) for source in origins.dropped(settings, DEFAULT_COLLECTION)]
        _update(Shelf(settings, name), found, roots, report, tell)
    return report


def add_upload(settings: Settings, collection: str, name: str, data: bytes) -> Report:
    """Keep an upload's text, in place of any document of that name. Raises InputError if unreadable."""
    name = origins.shown(re.split(r"[/\\]", name)[-1]).strip()
    if not name:
        raise InputError("파일 이름이 없습니다. 이름이 있는 파일을 올려 주세요.")
    report = Report()
    with editing(Shelf.of(settings, collection), report, wait=_UPLOAD_WAIT_SECONDS, tell=_quiet) as update:
        old = next((document for document in update.records.values() if document.name == name), None)
        key, stamp = (old.key, old.stamp) if old else (key_of(f"upload:{name}"), "")
        update.take(Source(key, name, lambda: (name, data)), Budget())
        if report.failed and old:
            update.keep(old)
        elif key in update.records:  # With its file's stamp, it stands until that file changes.
            update.keep(update.records[key].model_copy(update={"stamp": stamp}))
    if report.failed:
        raise InputError(report.failed[name])
    return report


def remove(settings: Settings, collection: str, name: str) -> None:
    """Take a document out. A file in the data folder stays out until it changes or `ingest` runs."""
    shelf, name = Shelf.of(settings, collection), origins.shown(name)
    if not any(d.name == name and (d.pages or d.problem) for d in shelf.documents()[0].values()):
        raise InputError(f"'{name}' 문서가 없습니다. `jipsabu ingest --list`로 이름을 확인해 주세요.")
    with editing(shelf, Report(), wait=_UPLOAD_WAIT_SECONDS, tell=None) as update:
        for document in [d for d in update.records.values() if d.name == name]:
            if document.root == origins.data_root(settings):
                update.keep(document.model_copy(update={"pages": [], "problem": None}))
            else:
                update.drop(document.key)
