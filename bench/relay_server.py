"""A loopback OpenAI-compatible server that hands each request to a folder or to another model, and counts.

With a folder, request 7 is written as `0007.request.md`, and the server waits for `0007.reply.md`: the text
that the model would send, or `{"calls": [{"name": …, "args": {…}}]}` to call tools.
"""

import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import httpx

from core.evidence import Json
from core.files import read_text
from reasoners.model import wire
from tests.scripted import Server, calls, completion, step_of

Backend = Callable[[int, str, Json], tuple[int, Json]]
"""From a request's number, path and body to the reply's status and body."""
_LOOK_SECONDS = 0.3


@dataclass(frozen=True)
class Call:
    number: int
    conversation: str
    step: str
    chars: int
    input_tokens: int
    output_tokens: int


def request_text(body: Json) -> str:
    """All that a provider puts before the model: the tools, the reply's schema and the messages."""
    extras = [wire.dumps(body[key]) for key in ("tools", "response_format", "text") if key in body]
    return "\n".join([*extras, *(_content(message) for message in body.get("messages") or body["input"])])


def _content(message: Json) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


class Folder:
    def __init__(self, path: Path, seconds: float) -> None:
        path.mkdir(parents=True, exist_ok=True)
        if any(path.glob("*.re[qp]*")):
            raise SystemExit(f"{path} holds an earlier run, whose replies would be taken. Name a new folder.")
        self._path, self._seconds = path, seconds

    def __call__(self, number: int, _: str, body: Json) -> tuple[int, Json]:
        asked, answered = (self._path / f"{number:04}.{kind}.md" for kind in ("request", "reply"))
        asked.with_suffix(".part").write_text(self._readable(body), "utf-8")
        asked.with_suffix(".part").rename(asked)
        deadline, last = time.monotonic() + self._seconds, ""
        while time.monotonic() < deadline:
            # A reply counts once it has stopped growing.
            text = read_text(answered).strip() if answered.exists() else ""
            if text and text == last:
                return 200, {**completion(_reply(text)), "usage": None}
            last = text
            time.sleep(_LOOK_SECONDS)
        return 504, {"error": {"message": f"{answered.name} did not appear"}}

    def _readable(self, body: Json) -> str:
        parts = [f"===== {message['role']} =====\n{_content(message)}" for message in body["messages"]]
        if tools := body.get("tools"):
            how = 'To call any, reply with only {"calls": [{"name": "…", "args": {…}}]}'
            parts.append("\n".join(["===== tools =====", how, *(wire.dumps(t["function"]) for t in tools)]))
        if shape := body.get("response_format"):
            parts.append(f"===== reply with JSON =====\n{wire.dumps(shape)}")
        return "\n\n".join(parts) + "\n"


def _reply(text: str) -> object:
    try:
        return calls(*((call["name"], call.get("args", {})) for call in json.loads(text)["calls"]))
    except (ValueError, KeyError, TypeError):
        return text


def forward(url: str, key: str | None, seconds: float) -> Backend:
    def send(_: int, path: str, body: Json) -> tuple[int, Json]:
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        try:
            reply = httpx.post(f"{url.rstrip('/')}/{path}", json=body, headers=headers, timeout=seconds)
            return reply.status_code, reply.json()
        except (httpx.HTTPError, ValueError) as error:
            return 502, {"error": {"message": type(error).__name__}}

    return send


class Relay:
    def __init__(self, backend: Backend, count: Callable[[str], int] = wire.tokens) -> None:
        self.calls: list[Call] = []
        self._backend, self._count, self._lock, self._last = backend, count, threading.Lock(), 0
        relay = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                conversation, _, path = self.path.lstrip("/").partition("/v1/")
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                status, reply = relay._pass_on(conversation, path, body)
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

            def log_message(self, *_: object) -> None:
                pass

        self._server = Server(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def url(self, conversation: str) -> str:
        """Each conversation has its own address, so that several can run at once and be counted apart."""
        return f"http://127.0.0.1:{self._server.server_port}/{conversation}/v1"

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _pass_on(self, conversation: str, path: str, body: Json) -> tuple[int, Json]:
        with self._lock:
            self._last += 1
            number = self._last
        status, reply = self._backend(number, path, body)
        text, usage = request_text(body), (reply.get("usage") if isinstance(reply, dict) else None) or {}
        read = usage.get("prompt_tokens") or usage.get("input_tokens") or self._count(text)
        written = usage.get("completion_tokens") or usage.get("output_tokens")
        if not written and status == 200 and reply.get("choices"):
            message = reply["choices"][0]["message"]
            written = self._count(message.get("content") or wire.dumps(message.get("tool_calls")))
        self.calls.append(Call(number, conversation, step_of(body), len(text), read, written or 0))
        return status, reply
