"""nDCG@10 by page on the Korean AutoRAG benchmark, through `ingest` and `search`.

`--weights` also tries other weights for the vectors, with and without typos in the questions.
`JIPSABU_EMBEDDINGS` chooses the vectors.
"""

import json
import math
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from bench import SHARED
from core.settings import Settings
from ingest import documents
from ingest.documents import finding

DATA = SHARED / "questions" / "autorag"


def _rows(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def corpus(data: Path = DATA) -> dict[str, str]:
    """Each document as one text, with a form feed between its pages."""
    books: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for row in _rows(data / "corpus.jsonl"):
        name, _, page = row["_id"].rpartition(" - ")
        books[name][int(page)] = row["text"].replace("\f", " ")
    return {name: "\f".join(p.get(n, "") for n in range(1, max(p) + 1)) for name, p in books.items()}


def questions(data: Path = DATA) -> list[tuple[str, set[str]]]:
    """Each question with the ids of its pages."""
    labels = [line.split("\t") for line in (data / "qrels.tsv").read_text("utf-8").splitlines()[1:]]
    rows = _rows(data / "queries.jsonl")
    return [(row["text"], {page for asked, page, _ in labels if asked == row["_id"]}) for row in rows]


def scratch(folder: Path) -> Settings:
    return Settings.load().model_copy(update={"home": folder / "home", "data_folder": folder / "data"})


def _ingested(folder: Path, data: Path) -> Settings:
    (files := folder / "files").mkdir()
    for name, text in corpus(data).items():
        (files / f"{name}.txt").write_text(text, "utf-8")
    report = documents.ingest(settings := scratch(folder), [files], "autorag")
    if report.failed or report.notices:
        raise RuntimeError(f"The corpus was not ingested whole: {report.failed} {report.notices}")
    return settings


def _score(settings: Settings, asked: list[tuple[str, set[str]]]) -> float:
    def gain(question: str, right: set[str]) -> float:
        found = documents.search(settings, question, "autorag", 10)
        pages = dict.fromkeys(f"{(e.source_file or '').removesuffix('.txt')} - {e.page}" for e in found)
        ideal = sum(1 / math.log2(rank + 2) for rank in range(min(len(right), 10)))
        return sum(1 / math.log2(rank + 2) for rank, page in enumerate(pages) if page in right) / ideal

    return mean(gain(*pair) for pair in asked)


def ndcg(data: Path = DATA) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return _score(_ingested(Path(folder), data), questions(data))


def _mistyped(text: str, chance: random.Random) -> str:
    """One syllable in four gets another final consonant."""

    def slip(syllable: str) -> str:
        return chr(ord(syllable) - (ord(syllable) - ord("가")) % 28 + chance.choice((0, 1, 4, 8, 21)))

    return "".join(slip(s) if "가" <= s <= "힣" and chance.random() < 0.25 else s for s in text)


def _compare_weights() -> None:
    asked, chance = questions(), random.Random(0)
    mistyped = [(_mistyped(question, chance), right) for question, right in asked]
    with tempfile.TemporaryDirectory() as folder:
        settings = _ingested(Path(folder), DATA)
        for weight in (0, 0.05, 0.1, 0.2, 0.4, 1, 100):
            with patch.dict(finding.VECTOR_WEIGHTS, dict.fromkeys(finding.VECTOR_WEIGHTS, weight)):
                plain, typos = _score(settings, asked), _score(settings, mistyped)
                print(f"weight {weight}: {plain:.3f}, with typos {typos:.3f}")


if __name__ == "__main__":
    if "--weights" in sys.argv:
        _compare_weights()
    else:
        print(f"AutoRAG nDCG@10 by page: {ndcg():.3f} (target 0.92, best published 0.90)")
