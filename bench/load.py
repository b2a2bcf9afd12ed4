"""Many users at once over HTTP, against two server processes on one home, on loopback.

Every turn carries a mark of its user and number. Pairs of turns go to one thread at the same time, one
through each server.
"""

import asyncio
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import httpx

QUESTIONS = (
    "확정일자는 어디서 받나요?",
    "보증금 2000에 월세 60이면 복비가 얼마예요?",
    "묵시적 갱신이 뭐예요?",
)
_LIMIT_SECONDS = 1200


@dataclass
class Outcome:
    errors: list[str] = field(default_factory=list)
    lost: int = 0
    misplaced: int = 0
    latencies: list[float] = field(default_factory=list)


def _token(user: int) -> str:
    return f"load-test-token-{user:04}-0123456789"


@contextmanager
def _server(home: str, users: int) -> Iterator[str]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
    environment |= {
        "JIPSABU_HOME": home,
        "JIPSABU_API_TOKENS": ",".join(f"user{user}:{_token(user)}" for user in range(users)),
        "JIPSABU_REQUESTS_PER_MINUTE": "100000",
    }
    arguments = [sys.executable, "-m", "jipsabu", "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(arguments, env=environment, cwd=home, encoding="utf-8", **pipes) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.terminate()


async def _converse(urls: list[str], user: int, turns: int, outcome: Outcome) -> None:
    headers = {"Authorization": f"Bearer {_token(user)}"}
    sent = [f"{QUESTIONS[n % len(QUESTIONS)]} (u{user}x{n}x)" for n in range(turns)]
    async with httpx.AsyncClient(headers=headers, timeout=300, trust_env=False) as client:

        async def send(url: str, question: str) -> None:
            start = time.perf_counter()
            response = await client.post(
                f"{url}/api/ask", json={"question": question, "session_id": f"t{user}"}
            )
            outcome.latencies.append(time.perf_counter() - start)
            if response.status_code != 200:
                outcome.errors.append(f"{response.status_code} {response.text[:200]}")

        for first in range(0, turns, 2):
            await asyncio.gather(*map(send, urls, sent[first : first + 2]))
        messages = (await client.get(f"{urls[0]}/api/sessions/t{user}")).json()["messages"]
    answered = [
        q["text"] for q, a in zip(messages[::2], messages[1::2], strict=True) if a["role"] == "assistant"
    ]
    outcome.lost += len(set(sent) - set(answered))
    outcome.misplaced += len(answered) - len(set(sent) & set(answered))


def measure(users: int, turns_each: int) -> Outcome:
    outcome = Outcome()

    async def everyone(urls: list[str]) -> None:
        async with asyncio.timeout(_LIMIT_SECONDS):
            await asyncio.gather(*(_converse(urls, user, turns_each, outcome) for user in range(users)))

    with tempfile.TemporaryDirectory() as home, ExitStack() as stack:
        asyncio.run(everyone([stack.enter_context(_server(home, users)) for _ in range(2)]))
    return outcome


def main() -> None:
    start = time.perf_counter()
    outcome = measure(users=50, turns_each=20)
    print(*outcome.errors[:5], sep="\n")
    print(
        f"50 users, {len(outcome.latencies)} turns, 2 processes: {len(outcome.errors)} errors, "
        f"{outcome.lost} lost, {outcome.misplaced} in the wrong thread; "
        f"{time.perf_counter() - start:.0f} s in all, "
        f"median wait {statistics.median(outcome.latencies):.1f} s"
    )


if __name__ == "__main__":
    main()
