"""A loopback server in the place of an outside service."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from core.settings import Settings
from jipsabu import build_graph


@dataclass
class Request:
    path: str
    query: dict
    headers: dict


class StandIn:
    """`reply(request)` gives a body or (status, body). A body is text, JSON, or chunks of raw HTTP."""

    def __init__(self):
        self.requests = []
        self.reply = lambda request: (404, "")
        self.closing = threading.Event()
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                request = Request(url.path, dict(parse_qsl(url.query)), dict(self.headers))
                outer.requests.append(request)
                reply = outer.reply(request)
                status, body = reply if isinstance(reply, tuple) else (200, reply)
                if isinstance(body, dict):
                    body = json.dumps(body, ensure_ascii=False)
                with suppress(ConnectionError):
                    if isinstance(body, str):
                        self.send_response(status)
                        self.end_headers()
                        body = [body.encode()]
                    for chunk in body:
                        self.wfile.write(chunk)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def stall(self, request):
        self.closing.wait(30)
        return ""

    def close(self):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()


def configured(settings, **values):
    return Settings.model_validate({**dict(settings), **values})


@contextmanager
def graph_with(settings, **values):
    graph = build_graph(configured(settings, **values))
    try:
        yield graph
    finally:
        graph.storage.close()


def stored_bytes(settings):
    return b"".join(path.read_bytes() for path in settings.home.rglob("*") if path.is_file())
