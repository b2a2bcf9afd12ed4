"""Sums and dates through the whole graph with no model.

    python -m bench.numbers [FILE ...] [--verbose]

Without a file it runs the shared development set and every file in `bench/data/numbers/`.
"""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Literal

import click

from bench import SHARED
from core.evidence import Json
from core.settings import Settings
from korean.dates import format_date
from korean.money import find_money

TODAY = date(2026, 12, 25)
DEVELOPMENT = SHARED / "questions" / "numbers.jsonl"
ROUNDS = sorted((Path(__file__).parent / "data" / "numbers").glob("*.jsonl"), key=lambda f: (len(f.name), f))
Outcome = Literal["right", "asked back", "not computed", "wrong"]


def rows(file: Path) -> list[Json]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines() if line.strip()]


def grade(row: Json, answer: Json) -> Outcome:
    """The value must be one that the summary puts in bold: being somewhere in the text is not enough."""
    expect = row["expect"]
    if answer["status"] == "needs_info":
        return "right" if expect.get("status") == "needs_info" else "asked back"
    if not answer["calculations"]:
        return "right" if expect.get("status") == "left" else "not computed"
    stated = " / ".join(re.findall(r"\*\*(.+?)\*\*", answer["text"].partition("## 상세 설명")[0]))
    if "won" in expect:
        right = any(abs(money.won - expect["won"]) <= row.get("tolerance", 0) for money in find_money(stated))
    elif "date" in expect:
        right = format_date(date.fromisoformat(expect["date"])) in stated
    else:
        right = stated == f"{expect.get('points')}점"
    return "right" if right else "wrong"


def converse(row: Json, ask: Callable[..., Json]) -> Json:
    """The answer to the last turn."""
    profile = row.get("profile", "counsellor")
    return [ask(text, thread_id=row["id"], user_id=row["id"], profile=profile) for text in row["turns"]][-1]


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--verbose", is_flag=True, help="Show what was understood in each miss.")
def main(files: tuple[Path, ...], verbose: bool) -> None:
    from jipsabu import build_graph

    with tempfile.TemporaryDirectory() as home:
        graph = build_graph(Settings(home=Path(home), today=TODAY))

        def ask(question: str, **configurable: str) -> Json:
            answer: Json = graph.invoke({"question": question}, {"configurable": configurable})["answer"]
            return answer

        for file in files or (DEVELOPMENT, *ROUNDS):
            counts: Counter[str] = Counter()
            for row in rows(file):
                answer = converse(row, ask)
                counts[outcome := grade(row, answer)] += 1
                if verbose and outcome != "right":
                    calls = [(step["tool"], step["args"]) for step in answer["steps"] if step.get("tool")]
                    click.echo(f"  {outcome}: {row['turns']} {row['expect']}\n    {answer['status']} {calls}")
            misses = ", ".join(f"{counts[kind]} {kind}" for kind in ("asked back", "not computed", "wrong"))
            click.echo(f"{file.name}: {counts['right']} of {counts.total()} right; {misses}")


if __name__ == "__main__":
    main()
