"""A scripted OpenAI-compatible server on loopback. It proves wiring, never answer quality.

Queue replies by step: `model.on("classify", {...}).on("compose", "draft").on("judge", {...})`.
A reply is a dict (sent as JSON), a string, `calls(...)`, `Failure(...)` or a function of the request.
`refuses` may turn a request away before it is counted. A draft that code refuses takes no judge reply.
A call for which nothing is queued fails the test.
"""

import json
import threading
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STEPS = {
    "You route the messages": "classify",
    "Plan how to gather": "plan",
    "You judge the": "judge",
    "You review a Korean": "policy",
}
PASS = {"score": 5, "reason": "문제가 없습니다."}


@dataclass
class Failure:
    status: int = 500
    body: str = '{"error": {"message": "scripted failure"}}'
    delay: float = 0
    headers: dict = field(default_factory=dict)
    drip: float = 0
    """Seconds between the bytes of the body."""


@dataclass
class Calls:
    calls: tuple


def calls(*pairs):
    """Tool calls, as (name, args) pairs."""
    return Calls(pairs)


def routed(*pairs, follows=False, **more):
    """A classification that plans these (name, args) calls."""
    plan = [{"tool": name, "args": args} for name, args in pairs]
    return {"route": "tools", "follows": follows, "intention": "질문", "tool_plan": plan, **more}


def step_of(body):
    """Which step a request of either API belongs to, by how its system prompt begins."""
    system = (body.get("messages") or body.get("input") or [{}])[0].get("content") or ""
    return next((name for start, name in STEPS.items() if str(system).startswith(start)), "compose")


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # Many turns may connect at the same moment.


class ScriptedModel:
    def __init__(self):
        self.queues = defaultdict(deque)
        self.requests = []
        self.unexpected = []
        self.refuses = lambda body: False
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                reply = outer._respond(self.path, body)
                try:
                    self.send_response(reply.status)
                    for name, value in {"Content-Type": "application/json", **reply.headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    for part in reply.body if reply.drip else [reply.body]:
                        self.wfile.write(part.encode())
                        time.sleep(reply.drip)
                except ConnectionError:
                    pass  # The client timed out, as scripted.

            def log_message(self, *_):
                pass

        self.server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def on(self, step, *replies):
        self.queues[step].extend(replies)
        return self

    @property
    def steps(self):
        return [step for step, _ in self.requests]

    def prompts(self, step=None):
        """What each request of a step showed the model, as one string."""
        found = [
            body.get("messages") or body["input"] for name, body in self.requests if step in (None, name)
        ]
        return ["\n".join(str(message.get("content") or "") for message in messages) for messages in found]

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def _respond(self, path, body):
        if refusal := self.refuses(body):
            return refusal if isinstance(refusal, Failure) else Failure(400, error("not supported"))
        step = step_of(body)
        self.requests.append((step, body))
        if self.queues[step]:
            reply = self.queues[step].popleft()
        else:
            self.unexpected.append(step)
            reply = Failure()
        reply = reply(body) if callable(reply) else reply
        if isinstance(reply, Failure):
            time.sleep(reply.delay)
            return reply
        return Failure(200, json.dumps((response if path.endswith("/responses") else completion)(reply)))


def error(message, **more):
    return json.dumps({"error": {"message": message, "type": "invalid_request_error", **more}})


def response(reply):
    """A reply in the form of the Responses API."""
    message = completion(reply)["choices"][0]["message"]
    text = {"type": "output_text", "text": message["content"], "annotations": []}
    output = [
        {"type": "function_call", "id": f"fc_{call['id']}", "call_id": call["id"], **call["function"]}
        for call in message.get("tool_calls", [])
    ] or [{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [text]}]
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 0,
        "model": "scripted",
        "status": "completed",
        "output": [{"type": "reasoning", "id": "rs_1", "summary": []}, *output],
        "usage": {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110},
    }


def completion(reply):
    message = {"role": "assistant", "content": reply}
    if isinstance(reply, Calls):
        message["content"] = None
        message["tool_calls"] = [
            {"id": f"c{n}", "type": "function", "function": {"name": name, "arguments": json.dumps(args)}}
            for n, (name, args) in enumerate(reply.calls)
        ]
    elif not isinstance(reply, str):
        message["content"] = json.dumps(reply, ensure_ascii=False)
    return {
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }
