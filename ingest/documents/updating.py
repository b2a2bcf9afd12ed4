"""Brings one collection in line with its sources."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count

from core.errors import InputError
from core.files import decode
from core.privacy import mask, mask_secrets
from ingest import readers
from ingest.documents.embeddings import embedder
from ingest.documents.shelf import READER, Document, Shelf
from ingest.documents.sources import Source
from ingest.readers import Budget, Page

Tell = Callable[[str], None]
_BROKEN_NUMBER = re.compile(r"\d[\d-]*(?:- *\n *| *\n *-)\d[\d-]*")
_OUTCOMES = {"added": "추가", "updated": "갱신", "unchanged": "변경 없음", "removed": "삭제"}


@dataclass
class Report:
    """Names of documents, by what happened to them."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    """With the cause and the fix."""
    notices: list[str] = field(default_factory=list)

    def summary(self) -> str:
        counts = [f"{label} {len(getattr(self, name))}개" for name, label in _OUTCOMES.items()]
        return ", ".join([*counts, f"실패 {len(self.failed)}개"])


def _masked(page: Page, collection: str) -> Page:
    # The support manual gives out the company's own account. Other documents may hold a person's.
    rule = mask_secrets if collection == "support" else mask

    def joined(match: re.Match[str]) -> str:
        whole = "".join(match[0].split())
        return match[0] if rule(whole) == whole else rule(whole)

    text = rule(_BROKEN_NUMBER.sub(joined, page.text) if "-" in page.text else page.text)
    return replace(
        page, text=text, topic=rule(page.topic), question=page.question and text.partition("\n")[0]
    )


def _is_guide(name: str, data: bytes) -> bool:
    from ingest.guides import is_guide

    return name.lower().endswith(".md") and is_guide(decode(data))


@dataclass
class Update:
    """Changes to a collection whose lock is held. Each is on disk at once; `editing` then indexes them."""

    shelf: Shelf
    records: dict[str, Document]
    report: Report

    def drop(self, key: str) -> None:
        self.shelf.delete(key)
        if (document := self.records.pop(key)).pages:
            self.report.removed.append(document.name)

    def drop_missing(self, roots: Collection[str], sources: Sequence[Source]) -> None:
        present = {source.key for source in sources}
        for key in [k for k, d in self.records.items() if d.root in roots and k not in present]:
            self.drop(key)

    def keep(self, document: Document) -> None:
        if self.records.get(document.key) != document:
            self.shelf.save(document)
            self.records[document.key] = document

    def _name(self, source: Source) -> str:
        taken = {document.name for key, document in self.records.items() if key != source.key}
        names = [source.name, f"{source.folder}/{source.name}".lstrip("/")]
        free = next((name for name in names if name not in taken), None)
        return free or next(name for n in count(2) if (name := f"({n}) {source.name}") not in taken)

    def take(self, source: Source, budget: Budget) -> str:
        """Read one source unless it is unchanged, and say what happened."""
        old = self.records.get(source.key)
        is_whole = bool(old and old.pages and old.reader == READER and not any(p.unread for p in old.pages))
        new = Document(
            key=source.key,
            name=old.name if old else self._name(source),
            root=source.root or (old.root if old else ""),
            stamp=source.stamp,
            reader=READER,
            added=self.shelf.settings.now().isoformat(timespec="seconds"),
        )
        try:
            if old and is_whole and source.stamp and source.stamp == old.stamp:
                new.digest = old.digest
            else:
                file_name, data = source.load()
                new.digest = hashlib.sha256(data).hexdigest()
            if old and is_whole and new.digest == old.digest:
                new.pages, new.added = old.pages, old.added
            elif not _is_guide(file_name, data):
                new.pages = [
                    _masked(page, self.shelf.collection)
                    for page in readers.read_bytes(file_name, data, budget, headings=True)
                ]
        except InputError as error:
            self.report.failed[new.name] = new.problem = str(error)
            if new.root:  # What a folder's file used to say is no longer true; an outage changes nothing.
                self.keep(new)
            return f"실패: {error}"
        if not new.pages:
            self.keep(new)
            return "안내 글이어서 따로 검색됩니다"
        outcome = "added" if not (old and old.pages) else "unchanged" if old.pages == new.pages else "updated"
        self.keep(new)
        getattr(self.report, outcome).append(new.name)
        if unread := [str(page.number) for page in new.pages if page.unread]:
            self.report.notices.append(
                f"{new.name}: {', '.join(unread[:20])}쪽은 그림 속 글자를 읽지 못했습니다. "
                "그림뿐인 쪽이 아니라면 Tesseract(kor) 설치와 스캔 품질을 확인해 주세요."
            )
        if skipped := sum(page.skipped for page in new.pages):
            self.report.notices.append(f"{new.name}: 질문이나 답변이 비어 있는 {skipped:,}개 행은 뺐습니다.")
        return f"{_OUTCOMES[outcome]} ({len(new.pages):,}쪽)"


@contextmanager
def editing(shelf: Shelf, report: Report, *, wait: float, tell: Tell | None) -> Iterator[Update]:
    """Lock, repair, let the caller change things, then index. Without `tell` no embedding model runs."""
    from ingest.documents import publishing

    with shelf.writing(wait):
        records, damaged = shelf.documents()
        for path in damaged:
            if path.stem in records:
                shelf.save(records[path.stem])
            else:
                shelf.delete(path.stem)
        if lost := sum(path.stem not in records for path in damaged):
            report.notices.append(
                f"저장된 문서 {lost}개가 손상되어 색인에서 뺐습니다. "
                "빠진 문서는 `jipsabu ingest`로 다시 넣어 주세요."
            )
        is_sound = publishing.is_current(shelf, may_embed=False)
        if not is_sound and not shelf.stale.exists() and shelf.index_file.exists():
            report.notices.append("문서 색인이 손상되어 다시 만들었습니다.")
        yield Update(shelf, records, report)
        may_embed = tell is not None or not embedder(shelf.settings).knows_meaning
        if not publishing.is_current(shelf, may_embed=may_embed):
            report.notices += publishing.publish(shelf, records.values(), tell)
