"""How ingest and search slow down with ten times the documents. The targets are 12 and 3 times."""

import random
import tempfile
import time
from pathlib import Path
from statistics import median

from bench.autorag import corpus, questions, scratch
from ingest import documents

_PAGES = 20


def _timings(count: int, pages: list[str], asked: list[str]) -> tuple[float, float]:
    """Seconds to ingest that many documents from the data folder, and the median seconds of a warm search."""
    chance = random.Random(count)
    with tempfile.TemporaryDirectory() as folder:
        settings = scratch(Path(folder))
        settings.data_folder.mkdir()
        for number in range(count):
            # Shuffled lines keep real words and lengths while making every page different.
            drawn = (page.split("\n") for page in chance.sample(pages, _PAGES))
            text = "\f".join("\n".join(chance.sample(lines, len(lines))) for lines in drawn)
            (settings.data_folder / f"{number}.txt").write_text(text, "utf-8")
        start = time.perf_counter()
        documents.ingest(settings)
        ingesting, searches = time.perf_counter() - start, []
        for question in asked * 2:
            start = time.perf_counter()
            documents.search(settings, question)
            searches.append(time.perf_counter() - start)
    return ingesting, median(searches)


def measure(count: int = 40) -> dict[str, float]:
    pages = [page for text in corpus().values() for page in text.split("\f") if page]
    asked = [question for question, _ in questions()]
    _timings(2, pages, asked[:2])  # Imports would flatter the ratio.
    small, large = _timings(count, pages, asked), _timings(10 * count, pages, asked)
    return {
        "ingest_seconds": small[0],
        "ingest_ratio": large[0] / small[0],
        "search_ms": small[1] * 1000,
        "search_ratio": large[1] / small[1],
    }


if __name__ == "__main__":
    figures = measure()
    print(f"40 documents of {_PAGES} pages, then 400")
    print("ingest: {ingest_seconds:.1f} s, then {ingest_ratio:.1f} times that (target 12)".format(**figures))
    print("search: {search_ms:.1f} ms, then {search_ratio:.1f} times that (target 3)".format(**figures))
