"""Plays conversations against any model, or against whoever answers in a folder, and reports what they cost.

    python -m bench.relay FILE --folder DIR               # answer each NNNN.request.md with NNNN.reply.md
    python -m bench.relay FILE --forward URL --model NAME # the key is OPENAI_API_KEY

A line of FILE has `question` or `turns`, and may have `id` and `profile`. A turn is a string, or has `say`
and perhaps `file` and `new_thread`. The report holds every answer, to be graded by reading.
"""

import argparse
import json
import os
import statistics
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from bench import SHARED
from bench.relay_server import Backend, Call, Folder, Relay, forward
from core.evidence import Json
from core.files import read_text
from core.reasoning import PASS_SCORE
from core.settings import Settings
from graph import build_graph
from graph.guarded import GuardedGraph
from housing.files.attach import attach
from ingest import documents, laws
from reasoners.model import wire

TODAY = date(2026, 12, 25)


def rows_of(path: Path) -> list[Json]:
    return [json.loads(line) for line in read_text(path).splitlines() if line.strip()]


@contextmanager
def prepared(home: Path | None) -> Iterator[Settings]:
    """Settings on the given home, or on a temporary one, with the reference statutes loaded."""
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(home=home or Path(scratch), data_folder=Path(scratch) / "none", today=TODAY)
        if SHARED.is_dir() and not laws.is_synced(settings):
            laws.sync(settings, SHARED)
        yield settings


def attached(graph: GuardedGraph, user_id: str, file: str | None) -> list[str]:
    """`file` is found in the reference data, or else from the working folder."""
    if not file:
        return []
    path = SHARED / file if (SHARED / file).is_file() else Path(file)
    return [attach(graph.settings, graph.store, user_id, path.name, path.read_bytes()).id]


def play(settings: Settings, relay: Relay, name: str, row: Json) -> list[Json]:
    graph = build_graph(settings.model_copy(update={"openai_base_url": relay.url(name)}))
    user, thread, played = f"{name}-{os.urandom(4).hex()}", 0, []
    for said in row.get("turns") or [row]:
        turn = {"say": said} if isinstance(said, str) else said
        thread += bool(turn.get("new_thread"))
        question, before = turn.get("say") or turn["question"], {call.number for call in relay.calls}
        given = {"question": question, "attachments": attached(graph, user, turn.get("file"))}
        who = {"user_id": user, "thread_id": f"{user}-{thread}", "profile": row.get("profile", "counsellor")}
        drafts, verdicts, answer = [], [], {}
        for chunk in graph.stream(given, {"configurable": who}, stream_mode="tasks"):
            result = chunk.get("result") or {}
            drafts += [result["draft"]] if chunk["name"] == "compose" and result.get("draft") else []
            verdicts += [result["verdict"]] if chunk["name"] == "judge" and result else []
            answer = result.get("answer") or answer
        calls = [call for call in relay.calls if call.conversation == name and call.number not in before]
        first = next((draft for draft in drafts if draft.author == "model"), None)
        refusals = [v for v in verdicts if v.score < PASS_SCORE and v.draft and v.draft.author == "model"]
        played.append(
            {
                "id": row.get("id", name),
                "question": question,
                **{key: answer[key] for key in ("text", "status", "reasoner", "checks")},
                "calls": [vars(call) for call in calls],
                "first_draft": first and first.text,
                "first_refused": any(verdict.draft == first for verdict in refusals),
                "refusals": [[f.model_dump() for f in v.faults] or [{"detail": v.reason}] for v in refusals],
            }
        )
    graph.storage.close()
    return played


def summary(turns: Sequence[Json]) -> Json:
    calls = [[Call(**call) for call in turn["calls"]] for turn in turns]
    every = [call for made in calls for call in made]
    return {
        "turns": len(turns),
        "first drafts": sum(bool(turn["first_draft"]) for turn in turns),
        "first drafts refused": sum(turn["first_refused"] for turn in turns),
        "calls before the answer, median": statistics.median(map(len, calls)),
        "input tokens a turn, mean": round(sum(call.input_tokens for call in every) / len(turns)),
        "output tokens a turn, mean": round(sum(call.output_tokens for call in every) / len(turns)),
        "longest routing request, characters": max(
            (c.chars for c in every if c.step == "classify"), default=0
        ),
        "input tokens by call, median": {
            step: statistics.median(call.input_tokens for call in every if call.step == step)
            for step in dict.fromkeys(call.step for call in every)
        },
        "endings": dict(Counter(f"{turn['reasoner']} {turn['status']}" for turn in turns)),
    }


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--folder", type=Path, help="write each request here, and wait for its reply")
    source.add_argument(
        "--forward", metavar="URL", help="pass each request to this OpenAI-compatible base URL"
    )
    parser.add_argument("--model", default="stand-in")
    parser.add_argument("--jobs", type=int, default=8, help="conversations at once")
    parser.add_argument("--wait", type=float, default=1800, help="seconds for one reply")
    parser.add_argument("--home", type=Path, help="a home to use and keep, with your documents and databases")
    parser.add_argument(
        "--tiktoken", action="store_true", help="count with o200k_base, which it may download"
    )


def backend_of(options: argparse.Namespace) -> Backend | None:
    if options.forward:
        return forward(options.forward, os.environ.get("OPENAI_API_KEY"), options.wait)
    return Folder(options.folder, options.wait) if options.folder else None


def counter_of(options: argparse.Namespace) -> Callable[[str], int]:
    if not options.tiktoken:
        return wire.tokens
    import tiktoken

    encoding = tiktoken.get_encoding("o200k_base")
    return lambda text: len(encoding.encode_ordinary(text))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_options(parser)
    parser.add_argument("--manual", type=Path, help="the support profile's manual, in place of the sample")
    parser.add_argument("--report", type=Path, default=Path("relay_report.json"))
    options = parser.parse_args()
    rows = rows_of(options.file)
    relay = Relay(backend_of(options) or parser.error("give --folder or --forward"), counter_of(options))
    with prepared(options.home) as settings, ThreadPoolExecutor(options.jobs) as pool:
        if options.manual:
            documents.add_upload(settings, "support", options.manual.name, options.manual.read_bytes())
        changes = {"model": options.model, "model_timeout": options.wait + 5, "embeddings": "builtin"}
        settings = settings.model_copy(update=changes)
        played = pool.map(lambda pair: play(settings, relay, f"c{pair[0]}", pair[1]), enumerate(rows, 1))
        turns = [turn for conversation in played for turn in conversation]
    relay.close()
    figures = summary(turns)
    options.report.write_text(json.dumps({**figures, "played": turns}, ensure_ascii=False, indent=1), "utf-8")
    for name, value in figures.items():
        print(f"{name}: {value}")
    print(f"The answers and refusals are in {options.report}")


if __name__ == "__main__":
    main()
