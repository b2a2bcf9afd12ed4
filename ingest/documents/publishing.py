"""Embeds what has no vectors yet and writes a collection's index."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from core.errors import ServiceError
from core.files import replacing
from ingest.documents import index
from ingest.documents.embeddings import Embedder, embedder
from ingest.documents.ranking import passage_texts
from ingest.documents.shelf import DAMAGE, Document, Shelf, key_of


def is_current(shelf: Shelf, *, may_embed: bool) -> bool:
    try:
        found = index.load(shelf)
    except DAMAGE:
        return False
    has_vectors = found.embedder == embedder(shelf.settings).name and found.is_complete
    return not shelf.stale.exists() and (has_vectors or not may_embed)


def _cache_file(shelf: Shelf, document: Document, model: Embedder) -> Path:
    content = key_of("\f".join(page.text for page in document.pages))
    return shelf.folder / "vectors" / f"{content}-{key_of(model.name)}.npz"


def _cached(path: Path, rows: int) -> index.Vectors | None:
    try:
        with np.load(path, allow_pickle=False) as arrays:
            vectors: index.Vectors = arrays["vectors"]
    except DAMAGE:
        return None
    return vectors if len(vectors) == rows else None


def _model_vectors(
    shelf: Shelf, documents: list[Document], model: Embedder, tell: Callable[[str], None] | None
) -> tuple[dict[str, index.Vectors], list[str]]:
    """A model's vectors cost time or money, so each document's are kept. Without `tell` none are made."""
    texts = {document.key: passage_texts(document) for document in documents}
    files = {document.key: _cache_file(shelf, document, model) for document in documents}
    found = {key: kept for key in texts if (kept := _cached(files[key], len(texts[key]))) is not None}
    missing = [document for document in documents if document.key not in found]
    if not missing or tell is None:
        return found, []
    waiting = [text for document in missing for text in texts[document.key]]
    amount = f"문서 {len(missing):,}개의 조각 {len(waiting):,}개({sum(map(len, waiting)):,}자)"
    where = f"외부 서버 {model.host}에 보내" if model.remote else "이 컴퓨터에서"
    tell(f"{amount}를 {where} 임베딩합니다(모델 {model.model}).")
    (shelf.folder / "vectors").mkdir(exist_ok=True)
    for count, document in enumerate(missing, 1):
        try:
            found[document.key] = model.embed(texts[document.key])
        except ServiceError as error:
            return found, [
                f"{error} 낱말 검색은 바로 되며, `jipsabu ingest`를 다시 실행하면 이어서 임베딩합니다."
            ]
        with replacing(files[document.key]) as scratch, scratch.open("wb") as stream:
            np.savez(stream, vectors=found[document.key])
        if count % math.ceil(len(missing) / 10) == 0:
            tell(f"임베딩 {count}/{len(missing)}")
    return found, []


def publish(shelf: Shelf, records: Iterable[Document], tell: Callable[[str], None] | None) -> list[str]:
    """Return notices. A model runs only when there is someone to `tell` first; the caller holds the lock."""
    model = embedder(shelf.settings)
    records = sorted(records, key=lambda document: (document.name, document.key))
    documents = [document for document in records if document.pages]
    if model.knows_meaning:
        vectors, notices = _model_vectors(shelf, documents, model, tell)
    else:
        vectors, notices = {d.key: model.embed(passage_texts(d)) for d in documents}, []
    if len({rows.shape[1] for rows in vectors.values()}) > 1:
        vectors, documents = {}, []
        notices = [
            "임베딩 서버의 모델이 바뀌어 저장한 벡터를 버렸습니다. `jipsabu ingest`를 다시 실행해 주세요."
        ]
    index.write(shelf, records, model.name, vectors)
    shelf.stale.unlink(missing_ok=True)
    # Another model's vectors stay while their text does: switching back should not cost them again.
    wanted = {_cache_file(shelf, document, model).name.partition("-")[0] for document in documents}
    for path in shelf.folder.glob("vectors/*.npz"):
        if path.name.partition("-")[0] not in wanted:
            path.unlink()
    return notices
