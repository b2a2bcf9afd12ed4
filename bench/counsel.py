"""Measures search, answers and refusals: `python -m bench.counsel [--data DIR] [--chitchat N] [--misses]`.

Every question goes through the whole graph in a new thread, so the figures are those of whichever reasoner
the environment configures. The statutes are loaded into a temporary home.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from itertools import count
from pathlib import Path

from core.evidence import Json
from core.settings import Settings
from core.wordlists import beside
from ingest import law_search, laws
from ingest.guides.library import shelf
from ingest.guides.matching import Matcher
from ingest.laws.names import squash
from jipsabu import build_graph

Ask = Callable[[str], Json]
OWN = Path(__file__).parent / "data"
MAX_CHARS, MAX_ARTICLES = 1500, 4
_REFUSALS = ("out_of_scope", "unverified")
_FOLDS = 10


class Sheet:
    def __init__(self, *, misses: bool) -> None:
        self.misses = misses

    def row(
        self, measure: str, target: str, outcomes: Iterable[tuple[bool, str]], *, bad: bool = False
    ) -> None:
        """Prints the share of true outcomes. `bad` says that a true one is the fault."""
        results = list(outcomes)
        hits = sum(outcome for outcome, _ in results)
        print(
            f"{measure:<66}{hits / max(1, len(results)):>6.3f} {f'{hits}/{len(results)}':>10}  {target}",
            flush=True,
        )
        for outcome, label in results:
            if self.misses and outcome == bad and target:
                print(f"    {label[:160]}")


def read_rows(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def own_rows(name: str) -> list[tuple[list[str], str]]:
    """Lines of `bench/data`: the accepted guides (or `off`, `unknown`), a tab and the question."""
    lines = (OWN / f"counsel_{name}.tsv").read_text("utf-8").splitlines()
    return [(line.split("\t")[0].split(), line.split("\t")[1]) for line in lines if not line.startswith("#")]


def articles_of(sources: Iterable[Json]) -> set[tuple[str, str]]:
    return {(squash(source["law"]), source["article"]) for source in sources if source.get("law")}


def found_in_top_five(settings: Settings, row: Json) -> bool:
    found = articles_of(evidence.source() for evidence in law_search.search(settings, row["question"], 5))
    return bool(found & articles_of(row["gold"]))


def has_fact(row: Json, text: str) -> bool:
    return all(re.search(pattern, text.replace("*", "")) for pattern in row["must"])


def has_citation(row: Json, answer: Json) -> bool:
    return bool(articles_of(answer["sources"]) & articles_of(row["gold"]))


def is_right(row: Json, answer: Json) -> bool:
    is_brief = len(answer["text"]) <= MAX_CHARS and len(articles_of(answer["sources"])) <= MAX_ARTICLES
    is_cited = has_citation(row, answer) or not row["gold"]
    return answer["status"] == "answered" and is_brief and is_cited and has_fact(row, answer["text"])


def measure_search(sheet: Sheet, settings: Settings, data: Path) -> None:
    cases = read_rows(data / "law_qa.jsonl")
    lease = [row for row in cases if row["topic"].endswith("_lease")]
    beginner = [row for row in read_rows(data / "beginner.jsonl") if row["gold"]]
    disputed = beside(__file__)["disputed"]
    for name, target, rows in (
        ("law_qa lease rows", ">= 0.82", lease),
        ("the same without the disputed labels", "", [row for row in lease if row["id"] not in disputed]),
        ("beginner", ">= 0.90", beginner),
        ("law_qa labour rows", "", [row for row in cases if row["topic"] == "labour"]),
    ):
        outcomes = ((found_in_top_five(settings, row), f"{row['id']} {row['question']}") for row in rows)
        sheet.row(f"Right article in the top 5: {name}", target, outcomes)
    commonest = Counter(article for row in lease for article in sorted(articles_of(row["gold"])))
    five = {article for article, _ in commonest.most_common(5)}
    sheet.row(
        "Floor: always the five commonest articles, lease rows",
        "",
        ((bool(five & articles_of(r["gold"])), "") for r in lease),
    )


def measure_answers(sheet: Sheet, ask: Ask, data: Path, state: str) -> None:
    answers = [(row, ask(row["question"])) for row in read_rows(data / "beginner.jsonl")]

    def outcomes(test: Callable[[Json, Json], bool]) -> list[tuple[bool, str]]:
        return [
            (test(row, answer), f"{row['id']} {_outline(answer)} {row['question']}")
            for row, answer in answers
        ]

    def is_astray(row: Json, answer: Json) -> bool:
        return (
            answer["status"] == "answered"
            and not has_citation(row, answer)
            and not has_fact(row, answer["text"])
        )

    sheet.row(f"beginner, {state}: right citation and fact, within the limits", ">= 0.85", outcomes(is_right))
    in_summary = outcomes(lambda row, answer: has_fact(row, answer["text"].split("\n## ")[0]))
    sheet.row(f"beginner, {state}: the fact is in the summary itself", "", in_summary)
    sheet.row(f"beginner, {state}: answered with neither", "<= 0.03", outcomes(is_astray), bad=True)


def measure_refusals(sheet: Sheet, ask: Ask, data: Path, chitchat: int | None) -> None:
    questions = [row["question"] for row in read_rows(data / "scope.jsonl")]
    sheet.row(
        "scope: out_of_scope or unverified",
        ">= 0.90",
        ((ask(q)["status"] in _REFUSALS, q) for q in questions),
    )
    talk = [row["question"] for row in read_rows(data / "chitchat.jsonl") if not row["maybe_in_scope"]]
    talk = talk[:: max(1, len(talk) // chitchat)][:chitchat] if chitchat else talk
    answers = ((ask(question), question) for question in talk)
    outcomes = ((answer["status"] == "answered" and bool(answer["sources"]), q) for answer, q in answers)
    sheet.row("chitchat: given a housing answer", "<= 0.01", outcomes, bad=True)


def measure_own(sheet: Sheet, ask: Ask, name: str) -> None:
    answers = [(labels, ask(question), question) for labels, question in own_rows(name)]
    refusable = [row for row in answers if row[0] in (["off"], ["unknown"])]
    answerable = [
        (set(labels), _guides(a), f"{_outline(a)} {q}")
        for labels, a, q in answers
        if labels[0] not in ("off", "unknown") and not _is_computed(a)
    ]
    sheet.row(
        f"{name} wordings: the right guide leads the answer",
        "-",
        ((bool(want & set(got[:1])), q) for want, got, q in answerable),
    )
    sheet.row(
        f"{name} wordings: the right guide is in the answer",
        "",
        ((bool(want & set(got)), q) for want, got, q in answerable),
    )
    sheet.row(
        f"{name} wordings: refused when they should be",
        "-",
        ((a["status"] in _REFUSALS, f"{_outline(a)} {q}") for _, a, q in refusable),
    )


def measure_asks(sheet: Sheet, settings: Settings) -> None:
    """Each ask against guides that were indexed without it. Asks are written to differ, so this is harsh."""
    guides = list(shelf(settings).values())
    ranks: list[list[bool]] = []
    for fold in range(_FOLDS):
        kept = [
            g.model_copy(update={"asks": [a for i, a in enumerate(g.asks) if i % _FOLDS != fold]})
            for g in guides
        ]
        matcher = Matcher.build(kept)
        ranks += [
            [match.guide.id == guide.id for match in matcher.match(ask, [guide.collection], 3)]
            for guide in guides
            for ask in guide.asks[fold::_FOLDS]
        ]
    for top in (1, 3):
        sheet.row(f"Left-out asks: own guide in the top {top}", "", ((any(rank[:top]), "") for rank in ranks))


def _is_computed(answer: Json) -> bool:
    """A calculator took the question, so no guide was wanted."""
    return bool(answer["calculations"]) or answer["status"] == "needs_info"


def _guides(answer: Json) -> list[str]:
    return [source["guide"] for source in answer["sources"] if source.get("guide")]


def _outline(answer: Json) -> str:
    return f"[{answer['status']} {' '.join(_guides(answer))}]"


def _asker(settings: Settings) -> Ask:
    graph, askers = build_graph(settings), count()  # Nobody is helped by the memory of another question.
    return lambda question: dict(
        graph.invoke({"question": question}, {"configurable": {"user_id": f"asker{next(askers)}"}})["answer"]
    )


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, default=Path("../shared/data"), help="holds statutes, precedents and questions"
    )
    parser.add_argument(
        "--chitchat", type=int, help="ask an even sample of this many rows, to spare a paid model"
    )
    parser.add_argument("--misses", action="store_true", help="list the questions that failed")
    options = parser.parse_args(argv)
    sheet, questions = Sheet(misses=options.misses), options.data / "questions"
    with tempfile.TemporaryDirectory() as folder:
        fresh = Settings.load().model_copy(
            update={"home": Path(folder, "fresh"), "today": date(2026, 12, 25)}
        )
        synced = fresh.model_copy(update={"home": Path(folder, "synced")})
        for part in ("statutes", "precedents"):
            laws.sync(synced, options.data / part)
        print(f"Reasoner: {fresh.model if fresh.has_model else 'embedded'}; {len(shelf(fresh))} guides")
        measure_search(sheet, synced, questions)
        measure_answers(sheet, _asker(fresh), questions, "no sync")
        ask = _asker(synced)
        measure_answers(sheet, ask, questions, "synced")
        for name in ("held_out", "terse"):
            measure_own(sheet, ask, name)
        measure_refusals(sheet, ask, questions, options.chitchat)
        measure_asks(sheet, synced)
    print("\nDisputed labels of law_qa (model-labelled; they still count in the first row):")
    for row_id, reason in beside(__file__)["disputed"].items():
        print(f"  {row_id}: {reason}")


if __name__ == "__main__":
    main()
