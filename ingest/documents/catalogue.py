"""What the collections hold."""

from core.errors import JipsabuError
from core.evidence import Evidence, Json
from core.settings import Settings
from ingest.documents import flow
from ingest.documents.embeddings import embedder
from ingest.documents.opening import open_index
from ingest.documents.shelf import DAMAGE, Document, Shelf
from ingest.documents.sources import SHIPPED_COLLECTIONS, dropped, existing_collections

_DESCRIPTIONS = {
    "builtin": "내장 글자 n-gram 벡터(오타는 견디지만 뜻은 모릅니다)",
    "local": "로컬 sentence-transformers 모델 {model}",
    "openai": "외부 서버 {host}의 모델 {model}",
}


def collections(settings: Settings) -> list[str]:
    """Those that were ingested, and those whose first files wait in the data folder."""
    known = existing_collections(settings)
    return known + [name for name in SHIPPED_COLLECTIONS if name not in known and dropped(settings, name)]


def list_documents(settings: Settings, collection: str | None = None) -> list[Json]:
    """`name`, `pages`, `characters`, `ocr`, `added` and, for a file that could not be read, `problem`."""
    records = sorted(Shelf.of(settings, collection).documents()[0].values(), key=lambda d: d.name)
    return [
        {
            "name": document.name,
            "pages": len(document.pages),
            "characters": sum(len(page.text) for page in document.pages),
            "ocr": any(page.ocr for page in document.pages),
            "added": document.added,
            "problem": document.problem,
        }
        for document in records
        if document.pages or document.problem
    ]


def stored(settings: Settings, collection: str | None = None) -> list[Document]:
    index, _ = open_index(Shelf.of(settings, collection))
    return list(index.records.values()) if index else []


def was_used(settings: Settings, collection: str) -> bool:
    """Whether it has or once had documents."""
    return Shelf.of(settings, collection).index_file.exists()


def pages(settings: Settings, collection: str | None = None) -> list[Evidence]:
    """Every page whole. A FAQ row's `title` is its question, and its `text` that line and the answer."""
    index, _ = open_index(Shelf.of(settings, collection))
    if not index:
        return []
    from ingest.documents.ranking import page_evidence

    return [
        page_evidence(d, page, page.text) for d in index.records.values() for page in d.pages if page.text
    ]


def page_text(settings: Settings, collection: str | None, source_file: str, page: int | None) -> str | None:
    """The whole page that a passage came from."""
    index, _ = open_index(Shelf.of(settings, collection))
    documents = (d for d in (index.records.values() if index else ()) if d.name == source_file)
    return next((p.text for d in documents for p in d.pages if p.number == (page or 1)), None)


def surroundings(settings: Settings, collection: str | None, passage: Evidence) -> tuple[str, str]:
    """A passage's page and the next, as running text."""
    found = (d.pages for d in stored(settings, collection) if d.name == passage.source_file)
    at = ((pages, i) for pages in found for i, page in enumerate(pages) if page.number == (passage.page or 1))
    return next((flow.around(*place) for place in at), ("", ""))


def status(settings: Settings) -> Json:
    """For `doctor`: `embeddings`, its `description`, `remote`, documents by collection, and `problems`."""
    counts, problems = dict[str, int](), list[str]()
    found: Json = {"embeddings": None, "description": "", "remote": False}
    try:
        model = embedder(settings)
        description = _DESCRIPTIONS[model.kind].format(model=model.model, host=model.host)
        found = {"embeddings": model.name, "description": description, "remote": model.remote}
        for name in existing_collections(settings):
            documents = list_documents(settings, name)
            counts[name] = sum(not document["problem"] for document in documents)
            problems += [f"{name}/{d['name']}: {d['problem']}" for d in documents if d["problem"]]
            try:
                if Shelf(settings, name).indexed()[0]["embedder"] != model.name:
                    problems.append(f"{name}: 임베딩 모델이 바뀌었습니다. `jipsabu ingest`를 실행해 주세요.")
            except DAMAGE:
                problems.append(f"{name}: 색인이 없거나 손상되었습니다. 다음 검색 때 다시 만듭니다.")
    except JipsabuError as error:
        problems.append(str(error))
    return {**found, "collections": counts, "problems": problems}
