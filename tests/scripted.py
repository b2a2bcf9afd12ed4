"""A scripted OpenAI-compatible server on loopback. It proves wiring, never answer quality.

Queue replies by step: `model.on("classify", {...}).on("compose", "draft").on("judge", {...})`.
A reply is a dict (sent as JSON), a string, `calls(...)`, `Failure(...)` or a function of the request.
A call for which nothing is queued fails the test; only `memory` has a default, of no facts.
"""

import json
import threading
import time
from collections import defaultdict, deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STEPS = {
    "You route the messages": "classify",
    "Plan how to gather": "plan",
    "You judge the": "judge",
    "You review a Korean": "policy",
    "From the user's `message`": "memory",
}
PASS = {"score": 5, "reason": "문제가 없습니다."}


@dataclass
class Failure:
    status: int = 500
    body: str = '{"error": {"message": "scripted failure"}}'
    delay: float = 0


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
                status, text = outer._respond(body)
                try:
                    self.send_response(status)
                    self.send_header("Content-Type", "application/json")
                    self.end_headers()
                    self.wfile.write(text.encode())
                except ConnectionError:
                    pass  # The client timed out, as scripted.

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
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
        found = [body["messages"] for name, body in self.requests if step in (None, name)]
        return ["\n".join(str(message.get("content") or "") for message in messages) for messages in found]

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def _respond(self, body):
        if self.refuses(body):
            return 400, '{"error": {"message": "not supported"}}'
        system = body.get("messages", [{}])[0].get("content") or ""
        step = next((name for start, name in STEPS.items() if system.startswith(start)), "compose")
        self.requests.append((step, body))
        if self.queues[step]:
            reply = self.queues[step].popleft()
        elif step == "memory":
            reply = {"facts": []}
        else:
            self.unexpected.append(step)
            reply = Failure()
        reply = reply(body) if callable(reply) else reply
        if isinstance(reply, Failure):
            time.sleep(reply.delay)
            return reply.status, reply.body
        return 200, json.dumps(completion(reply))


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
