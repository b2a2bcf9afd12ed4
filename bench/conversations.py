"""Plays conversations through the whole graph, each as a new user.

    python -m bench.conversations FILE [--group NAME] [--misses] [--transcript OUT]

A row has `id`, `group` and `turns`. A turn has `say`, and may have `file`, `new_thread`, `needs` (what a
right answer says), `must` and `must_not` (patterns) and `in` (`summary` or `letter`). The patterns are only a
floor: `--transcript` writes every answer out, for someone to grade by reading.
"""

import json
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import click

from bench import SHARED
from core.evidence import Json
from core.settings import Settings
from graph.guarded import GuardedGraph
from housing.files.attach import attach
from jipsabu import build_graph

TODAY = date(2026, 12, 25)
_SUMMARY_CHARS = 700


def play(graph: GuardedGraph, row: Json, folder: Path) -> Iterator[tuple[Json, Json]]:
    """Each turn with its answer."""
    assert graph.store is not None
    visit = 0
    for turn in row["turns"]:
        visit += bool(turn.get("new_thread"))
        paths = (
            [next(p for p in (folder / turn["file"], SHARED / turn["file"]) if p.exists())]
            if "file" in turn
            else []
        )
        files = [attach(graph.settings, graph.store, row["id"], p.name, p.read_bytes()).id for p in paths]
        context = {"user_id": row["id"], "profile": row.get("profile")}
        config = {"configurable": {"thread_id": f"{row['id']}-{visit}"}}
        yield (
            turn,
            graph.invoke({"question": turn["say"], "attachments": files}, config, context=context)["answer"],
        )


def passes(turn: Json, answer: Json) -> bool:
    text = answer["text"].replace("*", "")
    if turn.get("in") == "summary":
        text = text[:_SUMMARY_CHARS]
    elif turn.get("in") == "letter":
        text = "\n".join(download["text"] for download in answer["downloads"])
    return all(re.search(p, text) for p in turn["must"]) and not any(
        re.search(p, text) for p in turn.get("must_not", ())
    )


def _miss(turn: Json, answer: Json) -> str:
    calls = [(step["tool"], step["args"]) for step in answer["steps"] if "tool" in step]
    opening = answer["text"].partition("\n\n## ")[0].removeprefix("## 핵심 요약\n")[:300]
    return f"{turn['say']}\n  needs {turn.get('needs')}\n  {calls}\n  {' '.join(opening.split())}"


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--group", multiple=True, help="Play only these groups.")
@click.option("--misses", is_flag=True, help="Show each turn that fails its patterns.")
@click.option(
    "--transcript", type=click.Path(path_type=Path), help="Write every turn and answer as JSON Lines."
)
def main(file: Path, group: tuple[str, ...], misses: bool, transcript: Path | None) -> None:
    rows = [json.loads(line) for line in file.read_text("utf-8").splitlines() if line.strip()]
    counts, played = defaultdict[str, Counter[str]](Counter), []
    with tempfile.TemporaryDirectory() as home:
        graph = build_graph(
            Settings.load().model_copy(update={"home": Path(home), "today": TODAY, "database_url": None})
        )
        for row in (row for row in rows if not group or row.get("group") in group):
            for number, (turn, answer) in enumerate(play(graph, row, file.parent), 1):
                shown = {
                    key: answer[key]
                    for key in ("status", "text", "choices", "understood", "downloads", "table")
                }
                played.append(
                    {"id": row["id"], "turn": number, "say": turn["say"], "needs": turn.get("needs"), **shown}
                )
                count = counts[row.get("group", "all")]
                count.update(["turns", answer["status"]])
                if turn.get("must"):
                    count.update(scored=1, passed=(passed := passes(turn, answer)))
                    if misses and not passed:
                        click.echo(f"{row['id']} #{number}: {_miss(turn, answer)}")
    if transcript:
        transcript.write_text("".join(json.dumps(one, ensure_ascii=False) + "\n" for one in played), "utf-8")
    for name, count in counts.items():
        statuses = ", ".join(f"{n} {s}" for s, n in count.items() if s not in ("turns", "scored", "passed"))
        click.echo(
            f"{name}: {count['passed']} of {count['scored']} pass; of {count['turns']} turns, {statuses}"
        )


if __name__ == "__main__":
    main()
