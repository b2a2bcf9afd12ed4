"""The real server on a loopback port, in a thread."""

import json
import threading
import time

import httpx

from jipsabu import build_graph
from jipsabu.web.app import create_app
from jipsabu.web.serving import Server, listen
from tests.scripted import Failure

OPERATOR = "operator-token"
TOKENS = {"api_tokens": "mina:mina-token,joon:joon-token", "operator_token": OPERATOR}
FEE = "보증금 2000에 월세 65면 중개보수가 얼마예요?"
DEADLINE = "전세 만기가 2027년 6월 30일인데 갱신 요구는 언제까지 해야 하나요?"
LETTER = "보증금 반환 내용증명 써 주세요"
ABOUT_ME = "저는 관악구에서 예산 2억으로 전세를 찾고 있어요"
CHART = "어제 인터페이스별 오류 건수를 막대그래프로 보여줘"
PERSON = "상담원 연결해 주세요"
RULES = "보라마을 관리규약\n\n반려동물은 한 세대에 두 마리까지 기를 수 있습니다.\n"
PETS = "반려동물은 몇 마리까지 기를 수 있나요?"


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return found


class Running:
    def __init__(self, settings):
        self.settings, self.port, self._clients = settings, 0, []
        self.start()

    def start(self):
        self.graph = build_graph(self.settings)
        self.app = create_app(self.graph)
        self._server, listener = Server(self.app), listen("127.0.0.1", self.port)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        until(lambda: self._server.started)

    def stop(self):
        self._server.should_exit = True
        self._thread.join(15)
        assert not self._thread.is_alive(), "an open connection held up the server's exit"
        self.graph.storage.close()

    def close(self):
        self.stop()
        for client in self._clients:
            client.close()

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # Plain HTTP on loopback, so there are no certificates to load.
        self._clients.append(Client(base_url=self.url, headers=headers, timeout=60, verify=False))
        return self._clients[-1]


class Client(httpx.Client):
    def ask(self, question, **more):
        return self.post("/api/ask", json={"question": question, **more}).raise_for_status().json()

    def upload(self, name, text):
        return self.post("/api/uploads", files={"file": (name, text.encode())}).raise_for_status().json()

    def roles(self, session_id):
        return [message["role"] for message in self.get(f"/api/sessions/{session_id}").json()["messages"]]


def events(response):
    name = None
    for line in response.iter_lines():
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: "):
            yield name, json.loads(line.removeprefix("data: "))


class Held:
    """A scripted model's reply that waits to be released. By default it is a refusal of the key."""

    def __init__(self, reply=None):
        self.reached, self.release = threading.Event(), threading.Event()
        self._reply = reply or Failure(401)

    def __call__(self, _request):
        self.reached.set()
        self.release.wait(30)
        return self._reply
