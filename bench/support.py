"""How often the support profile answers rightly, hands over, or answers wrongly, with no model.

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

from bench.support_fit import Example, examples_of, fit
from core.evidence import Json
from core.settings import Settings
from graph import build_graph
from graph.guarded import GuardedGraph
from ingest import documents

FAQ = "customer_faq_kia.jsonl"
_OWN = Path(__file__).with_name("support_questions.toml")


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


def outcome(case: Json, answer: Json) -> str:
    """`right`, `missed` (covered, but handed over), `handed over` or `wrong`."""
    is_covered = "rows" in case or "must" in case
    if answer["status"] == "handed_off":
        return "missed" if is_covered else "handed over"
    says_it = all(re.search(pattern, answer["text"]) for pattern in case.get("must", []))
    from_row = "rows" not in case or any(s.get("page", 0) - 1 in case["rows"] for s in answer["sources"])
    return "right" if is_covered and says_it and from_row else "wrong"


def measure(graph: GuardedGraph, cases: list[Json], *, show_misses: bool = False) -> Counter[str]:
    counts = Counter[str]()
    for case in cases:
        answer = graph.invoke({"question": case["question"]}, {"configurable": {"profile": "support"}})[
            "answer"
        ]
        counts[result := outcome(case, answer)] += 1
        if show_misses and result in ("missed", "wrong"):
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
        for name, manual, cases in [("support.jsonl", FAQ, reference_questions(given.data)), *own_rounds()]:
            if given.only not in name:
                continue
            if manual not in graphs:
                settings = Settings(home=Path(scratch, str(len(graphs))), data_folder=Path(scratch, "none"))
                if manual:
                    documents.add_upload(
                        settings, "support", manual, (given.data / "documents" / manual).read_bytes()
                    )
                graphs[manual] = build_graph(settings)
            if given.fit:
                is_held_out = "held out" in name
                examples += [] if is_held_out else examples_of(graphs[manual].settings, cases)
                continue
            counts = measure(graphs[manual], cases, show_misses=given.misses)
            covered = sum("rows" in case or "must" in case for case in cases)
            print(
                f"{name}: {counts['right']}/{covered} answered rightly, "
                f"{counts['handed over']}/{len(cases) - covered} handed over, {counts['wrong']} wrong"
            )
    if given.fit:
        print("\n".join(f"{name} = {weight:.2f}" for name, weight in fit(examples).items()))


if __name__ == "__main__":
    main()
