"""Questions about attached files, through the whole graph. They are model-written and model-labelled.

A row passes when the answer's first quotation matches `must`, or, where `must` is null, when the question
is not answered. `--show` prints the misses.
"""

import json
import re
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from bench.autorag import DATA, scratch
from housing.files.attach import attach
from jipsabu import build_graph

_QUESTIONS = Path(__file__).parent / "data" / "attachment_questions.jsonl"


def measure(*, show: bool = False) -> tuple[int, int]:
    """How many rows pass, and how many there are."""
    rows, passed = [json.loads(line) for line in _QUESTIONS.read_text("utf-8").splitlines()], 0
    with tempfile.TemporaryDirectory() as folder:
        graph: Any = build_graph(settings := scratch(Path(folder)))

        @cache
        def attached(name: str) -> str:
            data = (DATA.parents[1] / "documents" / name).read_bytes()
            return attach(settings, graph.store, "bench", name, data).id

        for row in rows:
            given = {"question": row["question"], "attachments": [attached(row["file"])]}
            answer = graph.invoke(given, {"configurable": {"user_id": "bench"}})["answer"]
            quote = next((line for line in answer["text"].splitlines() if line.startswith(">")), "")
            is_answered = answer["status"] == "answered"
            is_right = is_answered and bool(re.search(row["must"], quote)) if row["must"] else not is_answered
            passed += is_right
            if show and not is_right:
                print(f"{row['question']} [{answer['status']}]\n{answer['text'][:500]}\n")
        graph.storage.close()
    return passed, len(rows)


if __name__ == "__main__":
    print("Attachment questions answered rightly: {} of {}".format(*measure(show="--show" in sys.argv)))
