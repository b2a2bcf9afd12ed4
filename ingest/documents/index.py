"""A collection's search index: keywords and FAISS, in one archive whose checksums reveal damage."""

import io
import json
import math
import os
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from core.files import replacing
from ingest.documents.ranking import Passages
from ingest.documents.shelf import FORMAT, Document, Shelf
from ingest.keywords import KeywordIndex

Vectors = NDArray[np.float32]
NEIGHBOURS = 50
EXACT_UP_TO = 4000
"""Beyond this many passages FAISS looks at about this many, in the clusters nearest to the query."""
_CLUSTER_SIZE, _MOST_CLUSTERS = 500, 64


@dataclass(frozen=True, eq=False)
class Index:
    passages: Passages
    embedder: str
    vectors: Any
    """A FAISS index by passage, or None. It lacks the documents that have not been embedded yet."""
    records: Mapping[str, Document]

    @property
    def is_complete(self) -> bool:
        return len(self.passages.places) == (self.vectors.ntotal if self.vectors else 0)

    def nearest(self, query: Vectors) -> list[tuple[int, float]]:
        similarities, found = self.vectors.search(query, NEIGHBOURS)
        return [(i, s) for i, s in zip(found[0].tolist(), similarities[0].tolist(), strict=True) if i >= 0]


def _faiss_index(vectors: Vectors, passages: NDArray[np.int64]) -> Any:
    clusters = min(len(vectors) // _CLUSTER_SIZE, _MOST_CLUSTERS)
    is_exact = len(vectors) <= EXACT_UP_TO
    layout = "IDMap,SQfp16" if is_exact else f"IVF{clusters},SQfp16"
    index: Any = faiss.index_factory(vectors.shape[1], layout, faiss.METRIC_INNER_PRODUCT)
    if not is_exact:
        index.cp.niter, index.cp.max_points_per_centroid = 5, 64
        index.nprobe = math.ceil(clusters * EXACT_UP_TO / len(vectors))
    index.train(vectors)
    index.add_with_ids(vectors, passages)
    return index


def write(shelf: Shelf, documents: Sequence[Document], embedder: str, vectors: Mapping[str, Vectors]) -> None:
    """Replace the index. `vectors` has a row for each passage of the documents that were embedded."""
    passages = Passages.build(documents)
    embedded = [owner for owner, document in enumerate(documents) if document.key in vectors]
    with replacing(shelf.index_file) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr("header.json", json.dumps({"format": FORMAT, "embedder": embedder}))
        archive.writestr("texts.jsonl", "\n".join(document.model_dump_json() for document in documents))
        archive.writestr("places", passages.places.astype("<i4").tobytes())
        for name, keywords in (("words.npz", passages.words), ("contexts.npz", passages.contexts)):
            keywords.save(buffer := io.BytesIO())
            archive.writestr(name, buffer.getvalue())
        if embedded:
            rows = np.concatenate([vectors[documents[owner].key] for owner in embedded], dtype=np.float32)
            index = _faiss_index(rows, np.flatnonzero(np.isin(passages.places[:, 0], embedded)))
            archive.writestr("vectors.faiss", faiss.serialize_index(index).tobytes())


def load(shelf: Shelf) -> Index:
    """The index as it is on disk now. Raises one of `shelf.DAMAGE`."""
    state = os.stat(shelf.index_file)
    slot = _slot(str(shelf.index_file))
    version = (state.st_ino, state.st_mtime_ns, state.st_size)
    if (index := slot.get(version)) is None:
        index = _read(shelf)
        slot.clear()
        slot[version] = index
    return index


@lru_cache(maxsize=8)
def _slot(_path: str) -> dict[tuple[int, int, int], Index]:
    """Holds a file's latest version only, so a replaced index leaves memory."""
    return {}


def _read(shelf: Shelf) -> Index:
    with zipfile.ZipFile(shelf.index_file) as archive:
        header, documents = shelf.contents(archive)
        places = np.frombuffer(archive.read("places"), "<i4").reshape(-1, 5)
        words, contexts = (
            KeywordIndex.load(io.BytesIO(archive.read(n))) for n in ("words.npz", "contexts.npz")
        )
        vectors = None
        if "vectors.faiss" in archive.namelist():
            vectors = faiss.deserialize_index(np.frombuffer(archive.read("vectors.faiss"), np.uint8))
    records = {document.key: document for document in documents}
    return Index(Passages(documents, places, words, contexts), str(header["embedder"]), vectors, records)
