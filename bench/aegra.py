"""Two Aegra instances on one throw-away Postgres and Redis: do they share a conversation, and survive a kill?

Aegra needs Python 3.12 or later. Install it beside this project (see docs/scaling.md), then run
`python -m bench.aegra [--aegra PATH]`.
"""

import argparse
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Any

import httpx
from pydantic import SecretStr

from bench import servers
from core import sessions
from core.settings import Settings
from graph import build_graph, desk
from graph.guarded import GuardedGraph

ROOT = Path(__file__).resolve().parent.parent
_START_SECONDS = 180
_IN_FLIGHT = 8
_QUESTION = "확정일자가 뭐예요?"


class Instance:
    def __init__(self, process: subprocess.Popen[bytes], port: int, tokens: dict[str, str]) -> None:
        self.process, self._base, self._tokens = process, f"http://127.0.0.1:{port}", tokens
        self._client = httpx.Client(base_url=self._base, timeout=120, trust_env=False)
        self.seconds: list[float] = []

    def send(self, path: str, body: object = None, user: str = "mina") -> httpx.Response:
        headers = {"Authorization": f"Bearer {self._tokens.get(user, 'none')}"}
        return self._client.request("GET" if body is None else "POST", path, json=body, headers=headers)

    def delete(self, path: str) -> httpx.Response:
        return self._client.delete(path, headers={"Authorization": f"Bearer {self._tokens['mina']}"})

    def thread(self, thread_id: str | None = None) -> str:
        made = self.send("/threads", {"thread_id": thread_id or str(uuid.uuid4())}).raise_for_status()
        return str(made.json()["thread_id"])

    def ask(self, thread_id: str, question: str) -> Any:
        start = time.perf_counter()
        state = self.send(f"/threads/{thread_id}/runs/wait", _run(question)).raise_for_status().json()
        self.seconds.append(time.perf_counter() - start)
        return state["answer"]

    def said(self, thread_id: str) -> list[str]:
        state = self.send(f"/threads/{thread_id}/state").raise_for_status().json()
        return [message["content"] for message in state["values"].get("messages", [])]

    def wait_until_ready(self, log: Path) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if self.send("/ready").is_success:
                    return
            time.sleep(0.5)
        raise SystemExit(f"Aegra did not start:\n{log.read_text()[-3000:]}")


def _run(question: str) -> dict[str, object]:
    return {"assistant_id": "counsellor", "input": {"question": question}}


@contextmanager
def _started(
    command: list[str], log: Path, env: dict[str, str] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=ROOT, env=env, stdout=output, stderr=output, start_new_session=True
        )
    try:
        yield process
    finally:
        _kill(process)


def _kill(process: subprocess.Popen[bytes]) -> None:
    """`aegra serve` runs uvicorn as its child, so the whole group goes."""
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _checks(first: Instance, second: Instance, graph: GuardedGraph) -> Iterator[tuple[str, bool]]:
    thread = first.thread()
    first.ask(thread, "보증금 2000에 월세 65면 중개보수가 얼마예요?")
    answer = second.ask(thread, "월세가 80이면요?")
    yield "A follow-up sent to the other instance uses the first turn", bool(answer["calculations"])
    yield (
        "Both show the same four messages",
        first.said(thread) == second.said(thread) and len(first.said(thread)) == 4,
    )

    first.ask(first.thread(), "마포구에 전세 구하고 있고 예산은 2억이에요")
    yield "Memory is shared", "마포" in second.ask(second.thread(), "저에 대해 뭘 기억하고 있어요?")["text"]

    handed = first.thread()
    first.ask(handed, "상담원 연결해 주세요")
    second.ask(handed, "상담원 연결해 주세요")
    inbox = desk.inbox(graph)
    yield "Asking both for a person makes one ticket", [ticket.thread_id for ticket in inbox] == [handed]
    desk.reply(graph, inbox[0].id, "담당자입니다.")
    yield (
        "An operator's reply from a third process reaches the thread",
        "담당자입니다." in second.said(handed),
    )

    first.delete(f"/threads/{handed}").raise_for_status()
    is_listed = sessions.find(graph.store, "mina", handed)
    yield "Deleting a thread takes its ticket and title", not desk.inbox(graph) and not is_listed

    begun = str(uuid.uuid4())
    graph.invoke({"question": _QUESTION}, {"configurable": {"user_id": "mina", "thread_id": begun}})
    yield "Another user cannot adopt a thread", second.send("/threads", {"thread_id": begun}, "joon").is_error
    second.ask(second.thread(begun), "고맙습니다")
    yield "A thread begun in Python goes on", len(first.said(begun)) == 4
    yield "Another user cannot read a thread", second.send(f"/threads/{thread}/state", user="joon").is_error
    yield "No token, no answer", second.send("/threads", {}, "nobody").status_code == httpx.codes.UNAUTHORIZED
    yield (
        "State cannot be written",
        second.send(f"/threads/{thread}/state", {"values": {"case": {}}}).is_error,
    )

    threads = [first.thread() for _ in range(_IN_FLIGHT)]
    runs = [
        first.send(f"/threads/{t}/runs", _run(_QUESTION)).raise_for_status().json()["run_id"] for t in threads
    ]
    _kill(first.process)
    answer = second.ask(thread, "월세가 50이면요?")
    yield (
        "After kill -9 the conversation goes on",
        bool(answer["calculations"]) and len(second.said(thread)) == 6,
    )
    for busy, run in zip(threads, runs, strict=True):
        second.send(f"/threads/{busy}/runs/{run}/join")
    yield (
        f"The {_IN_FLIGHT} runs accepted just before it are answered",
        all(len(second.said(t)) >= 2 for t in threads),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--aegra", default="aegra", help="The aegra program.")
    aegra, redis = shutil.which(parser.parse_args().aegra), shutil.which("redis-server")
    programs = servers.postgres_programs()
    if not (aegra and redis and programs):
        raise SystemExit("This needs aegra, redis-server and Postgres's initdb. See docs/scaling.md.")
    tokens = {user: secrets.token_hex(16) for user in ("mina", "joon")}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url, redis_port = stack.enter_context(servers.postgres(programs)).url(), servers.free_port()
        flags = ["--bind", "127.0.0.1", "--port", str(redis_port), "--save", "", "--dir", str(folder)]
        stack.enter_context(_started([redis, *flags], folder / "redis.log"))
        graph = build_graph(Settings(home=folder / "desk", database_url=SecretStr(url)))
        assert graph.storage is not None
        stack.enter_context(closing(graph.storage))
        instances = []
        for name in ("first", "second"):
            port, log = servers.free_port(), folder / f"{name}.log"
            env = {
                **{
                    key: value
                    for key, value in os.environ.items()
                    if key in ("PATH", "HOME", "LANG", "PYTHONPATH")
                },
                "DATABASE_URL": url,
                "REDIS_BROKER_ENABLED": "true",
                "REDIS_URL": f"redis://127.0.0.1:{redis_port}/0",
                "JIPSABU_DATABASE_URL": url,
                "JIPSABU_HOME": str(folder / name),
                "JIPSABU_API_TOKENS": ",".join(f"{user}:{token}" for user, token in tokens.items()),
            }
            command = [aegra, "serve", "--config", "aegra.json", "--host", "127.0.0.1", "--port", str(port)]
            instances.append(Instance(stack.enter_context(_started(command, log, env)), port, tokens))
            instances[-1].wait_until_ready(log)
        results = []
        try:
            for claim, holds in _checks(instances[0], instances[1], graph):
                print(f"{'ok  ' if holds else 'FAIL'} {claim}", flush=True)
                results.append(holds)
        except (httpx.HTTPError, LookupError):
            print(*(log.read_text()[-3000:] for log in folder.glob("*.log")), sep="\n")
            raise
        seconds = median(s for instance in instances for s in instance.seconds)
        print(f"{sum(results)} of {len(results)} hold. A turn over HTTP took {seconds:.2f} s at the median.")
    raise SystemExit(not all(results))


if __name__ == "__main__":
    main()
