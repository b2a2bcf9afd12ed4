"""Searches a collection: keywords, with a bonus for the passages that FAISS finds near."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from core.errors import InputError, ServiceError
from core.evidence import Evidence
from core.privacy import mask
from core.settings import MAX_QUESTION_CHARS, Settings
from ingest.documents.embeddings import embedder
from ingest.documents.opening import open_index
from ingest.documents.shelf import Shelf

if TYPE_CHECKING:
    from ingest.documents.index import Index

log = logging.getLogger("jipsabu.documents")

MAX_TOP_K = 100
VECTOR_WEIGHTS = {"builtin": 0.05, "local": 0.2, "openai": 0.2}
"""Against 1 for the best keyword match. `python -m bench.autorag --weights` measures them."""
_CHANCE_SIMILARITY = 0.13
"""Hashed n-grams of unrelated texts come this close."""
_KEYWORDS_ONLY = "의미 검색을 쓰지 못해 문서를 낱말로만 찾았습니다."


class Found(NamedTuple):
    evidence: list[Evidence]
    notices: list[str]


def _bonuses(settings: Settings, index: "Index", query: str) -> tuple[Sequence[tuple[int, float]], list[str]]:
    model = embedder(settings)
    if index.embedder != model.name:
        return (), [f"임베딩 모델이 바뀌었습니다. {_KEYWORDS_ONLY} `jipsabu ingest`를 실행해 주세요."]
    notices = (
        []
        if index.is_complete
        else ["아직 임베딩하지 않은 문서는 낱말로만 찾았습니다. `jipsabu ingest`를 실행해 주세요."]
    )
    if not index.vectors:
        return (), notices
    try:
        vector = model.embed([mask(query)])
        if vector.shape[1] != index.vectors.d:
            raise ServiceError(
                "임베딩 서버의 모델이 바뀌었습니다. JIPSABU_EMBEDDINGS에 새 모델 이름을 적어 주세요."
            )
    except ServiceError as error:
        log.warning("embedding_failed", extra={"cause": str(error)})
        return (), [f"{_KEYWORDS_ONLY} {error}"]
    nearest = index.nearest(vector) or [(0, 0.0)]
    # Models differ in their range of similarity, so it is measured from the last neighbour to the first.
    floor = max(nearest[-1][1], 0) if model.knows_meaning else _CHANCE_SIMILARITY
    floor = floor if len(nearest) > 1 or not model.knows_meaning else 0
    scale = VECTOR_WEIGHTS[model.kind] / max(nearest[0][1] - floor, 1e-6)
    return [(passage, (near - floor) * scale) for passage, near in nearest if near > floor], notices


def find(settings: Settings, query: str, collection: str | None = None, top_k: int = 5) -> Found:
    """Passages, best first, with what the user should know about the search."""
    if not query.strip() or len(query) > MAX_QUESTION_CHARS:
        raise InputError(f"검색어는 1자 이상 {MAX_QUESTION_CHARS:,}자 이하로 입력해 주세요.")
    if not 1 <= top_k <= MAX_TOP_K:
        raise InputError(f"결과 개수(top-k)는 1에서 {MAX_TOP_K} 사이로 정해 주세요.")
    index, notices = open_index(Shelf.of(settings, collection))
    if not index or not len(index.passages.places):
        return Found([], notices)
    bonuses, warnings = _bonuses(settings, index, query)
    return Found(index.passages.search(query, top_k, bonuses), notices + warnings)


def search(settings: Settings, query: str, collection: str | None = None, top_k: int = 5) -> list[Evidence]:
    return find(settings, query, collection, top_k).evidence
