import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Site(ThreadingHTTPServer):
    """Serves `pages`, and embeddings in the shape that OpenAI documents, which know one pair of synonyms."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.embedded, self.status = {}, [], 200


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, media_type, body):
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        page = self.server.pages.get(self.path)
        self.reply(200 if page else 404, *(page or ("text/plain", b"")))

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.embedded += texts
        rows = [[1.0, 0.0] if "반려동물" in text or "댕댕이" in text else [0.0, 1.0] for text in texts]
        data = [{"index": index, "embedding": row} for index, row in enumerate(rows)]
        self.reply(self.server.status, "application/json", json.dumps({"data": data}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def remote(settings, site):
    return settings.model_copy(update={"openai_base_url": site.url, "embeddings": "openai:small"})
