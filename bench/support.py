"""How often the support profile answers rightly, offers the right entry, or answers wrongly, with no model.

python -m bench.support [--data ../shared/data] [--misses] [--fit] [--only NAME]
"""

import argparse
import json
import re
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from uuid import uuid4

from bench.support_fit import Example, examples_of, fit, is_covered
from core.evidence import Json
from core.settings import Settings
from graph import build_graph
from graph.guarded import GuardedGraph
from ingest import documents

FAQ = "customer_faq_kia.jsonl"
_OWN = Path(__file__).with_name("support_questions.toml")
_MANUALS = Path(__file__).parent / "data" / "manuals"


def reference_questions(data: Path) -> list[Json]:
    lines = (data / "questions" / "support.jsonl").read_text("utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    return [{**case, "rows": [int(case["faq_id"][4:])]} if "faq_id" in case else case for case in cases]


def own_rounds() -> Iterator[tuple[str, str, list[Json]]]:
    """Name, manual and cases. A line is `rows or pattern | question`, and `-` expects a hand-off."""
    for group in tomllib.loads(_OWN.read_text("utf-8"))["round"]:
        cases: list[Json] = []
        for expected, _, question in (
            line.partition(" | ") for line in group["questions"].strip().splitlines()
        ):
            if re.fullmatch(r"[\d,]+", expected):
                cases.append({"question": question, "rows": [int(row) for row in expected.split(",")]})
            else:
                cases.append({"question": question, **({} if expected == "-" else {"must": [expected]})})
        yield group["name"], group["manual"], cases


def small_manual(path: Path) -> tuple[str, list[Json]]:
    """Its text and cases. Questions follow `>` under the heading that answers them, or `---` if none does."""
    text, _, uncovered = path.read_text("utf-8").partition("\n---\n")
    cases: list[Json] = [
        {"question": question, "title": title}
        for title, questions in re.findall(r"(?m)^#+ (.+)\n(?:[^#>\n].*\n)+> (.+)", text)
        for question in questions.split(" / ")
    ]
    cases += [{"question": question} for question in uncovered.strip().split(" / ")]
    return re.sub(r"(?m)^> .*\n", "", text), cases


def sets(data: Path) -> Iterator[tuple[str, str, bytes, list[Json]]]:
    """Name, the manual's file name and bytes, and cases."""
    for name, manual, cases in [("support.jsonl", FAQ, reference_questions(data)), *own_rounds()]:
        yield name, manual, (data / "documents" / manual).read_bytes() if manual else b"", cases
    for path in sorted(_MANUALS.glob("*.md")):
        text, cases = small_manual(path)
        yield path.stem.replace("_", " "), path.name, text.encode(), cases


def _is_right(case: Json, answer: Json) -> bool:
    sources = answer["sources"] if answer["status"] == "answered" else []
    if "must" in case and not all(re.search(pattern, answer["text"]) for pattern in case["must"]):
        return False
    if "rows" in case:
        return any(source.get("page", 0) - 1 in case["rows"] for source in sources)
    return is_covered(case) and any(
        source["title"] == case.get("title", source["title"]) for source in sources
    )


def outcome(graph: GuardedGraph, case: Json, answer: Json) -> str:
    """`right`, `offered` (one choice away), `missed` (covered), `not answered` (uncovered) or `wrong`."""
    if _is_right(case, answer):
        return "right"
    if answer["status"] == "answered":
        return "wrong"
    if not is_covered(case):
        return "not answered"
    for choice in answer.get("choices", [])[:-1]:  # The last one asks for a person.
        thread: Any = {"configurable": {"profile": "support", "thread_id": uuid4().hex}}
        graph.invoke({"question": case["question"]}, thread)
        if _is_right(case, graph.invoke({"question": choice["message"]}, thread)["answer"]):
            return "offered"
    return "missed"


def measure(graph: GuardedGraph, cases: list[Json], *, show_misses: bool = False) -> Counter[str]:
    counts = Counter[str]()
    for case in cases:
        answer = graph.invoke({"question": case["question"]}, {"configurable": {"profile": "support"}})[
            "answer"
        ]
        counts[result := outcome(graph, case, answer)] += 1
        counts["uncovered wrong"] += result == "wrong" and not is_covered(case)
        if show_misses and result in ("offered", "missed", "wrong"):
            print(f"  {result}: {case['question']} -> {[source['title'] for source in answer['sources']]}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--misses", action="store_true")
    parser.add_argument(
        "--fit", action="store_true", help="print new weights for ingest/manual/matching.toml"
    )
    parser.add_argument("--only", default="", help="score only the sets whose name holds this")
    given = parser.parse_args()
    examples: list[Example] = []
    with tempfile.TemporaryDirectory() as scratch:
        graphs: dict[str, GuardedGraph] = {}
        for name, manual, content, cases in sets(given.data):
            if given.only not in name:
                continue
            if manual not in graphs:
                settings = Settings(home=Path(scratch, str(len(graphs))), data_folder=Path(scratch, "none"))
                if manual:
                    documents.add_upload(settings, "support", manual, content)
                graphs[manual] = build_graph(settings)
            if given.fit:
                is_held_out = "held out" in name
                examples += [] if is_held_out else examples_of(graphs[manual].settings, cases)
                continue
            counts = measure(graphs[manual], cases, show_misses=given.misses)
            covered = sum(map(is_covered, cases))
            print(
                f"{name}: of {covered} covered, {counts['right']} right at once, {counts['offered']} after a "
                f"choice, {counts['wrong'] - counts['uncovered wrong']} wrong; "
                f"of {len(cases) - covered} uncovered, {counts['uncovered wrong']} answered"
            )
    if given.fit:
        print("\n".join(f"{name} = {weight:.2f}" for name, weight in fit(examples).items()))


if __name__ == "__main__":
    main()
