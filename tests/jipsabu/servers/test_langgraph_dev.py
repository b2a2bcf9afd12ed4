"""Real `langgraph dev` on the project's own langgraph.json: once with no settings, and once with tokens."""

import os
import re
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from importlib.util import find_spec

import httpx
import pytest
from langgraph_sdk import get_sync_client

from core import sessions
from graph import desk
from housing.files.attach import attach
from tests import needs

QUIET = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGSMITH_TRACING": "false",
}
ABOUT_ME = "저는 관악구에서 예산 2억으로 전세를 찾고 있어요"
STUDIO = {"x-auth-scheme": "langsmith", "Origin": "https://smith.langchain.com"}


@contextmanager
def dev_server(folder, **variables):
    """It runs in a scratch folder with no .env, where it also keeps its own files."""
    if find_spec("langgraph_api") is None:
        needs.missing("needs the `studio` extra")
    config = (needs.ROOT / "langgraph.json").read_text("utf-8")
    (folder / "langgraph.json").write_text(config.replace('"./', f'"{needs.ROOT.as_posix()}/'), "utf-8")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = f"dev --no-browser --no-reload --host 127.0.0.1 --port {port} --n-jobs-per-worker 10"
    url, log = f"http://127.0.0.1:{port}", folder / "server.log"
    with log.open("wb") as output:
        command = [sys.executable, "-m", "langgraph_cli", *flags.split()]
        server = subprocess.Popen(
            command, cwd=folder, env={**os.environ, **QUIET, **variables}, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 180
        while not _is_up(url):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")[-3000:]
            time.sleep(0.2)
        yield url
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(15)
        server.kill()
    assert "BlockingError" not in log.read_text("utf-8")


def _is_up(url):
    try:
        return httpx.get(f"{url}/ok", verify=False).is_success
    except httpx.TransportError:
        return False


def test_a_fresh_clone_with_no_settings(tmp_path, graph, ask):
    with dev_server(tmp_path) as url, httpx.Client(base_url=url, timeout=60) as http:
        client = get_sync_client(url=url, api_key=None, headers=STUDIO)
        assert {one["graph_id"] for one in client.assistants.search()} == {"counsellor", "analyst", "support"}
        thread, figures, ticketed = (client.threads.create()["thread_id"] for _ in range(3))

        given = {"messages": [{"role": "user", "content": "확정일자가 뭐예요? 900101-1234567"}]}
        parts = list(client.runs.stream(thread, "counsellor", input=given, stream_mode=["custom", "values"]))
        steps = [part.data["step"]["node"] for part in parts if part.event == "custom"]
        assert steps[0] == "classify" and "judge" in steps and steps[-1] == "memory_update"
        assert parts[-1].data["answer"]["status"] == "answered" and "1234567" not in str(parts)

        failed = list(client.runs.stream(thread, "counsellor", input={"question": " "}))[-1]
        assert failed.event == "error" and "질문이 비어 있습니다" in failed.data["message"]

        counted = client.runs.wait(figures, "analyst", input={"question": "오류율이 가장 높은 인터페이스는?"})
        assert counted["answer"]["status"] == "answered" and "SELECT" in counted["answer"]["sql"]
        helped = client.runs.wait(ticketed, "support", input={"question": "이용 요금이 있나요?"})
        assert "무료" in helped["answer"]["text"]

        # Python continues the thread, and the server sees that.
        assert ask("고마워요", user_id="local", thread_id=thread)["status"] == "answered"
        messages = client.threads.get_state(thread)["values"]["messages"]
        assert [message["content"] for message in messages[::2]] == [
            "확정일자가 뭐예요? [주민등록번호]",
            "고마워요",
        ]

        client.runs.wait(ticketed, "support", input={"question": "상담원 연결해 주세요"})
        desk.reply(graph, desk.inbox(graph)[0].id, "담당자입니다.")
        assert client.threads.get_state(ticketed)["values"]["messages"][-1]["content"] == "담당자입니다."
        client.threads.delete(ticketed)
        assert desk.inbox(graph) == []
        assert {session.id for session in sessions.list_all(graph.store, "local")} == {thread, figures}

        assert "무엇을 도와드릴까요?" in http.get("/app/").text
        assert "안녕하세요" in http.post("/app/api/ask", json={"question": "안녕"}).text
        for stranger in ({"Origin": "https://elsewhere.example"}, {"Host": "elsewhere.example"}):
            assert http.post("/threads/search", json={}, headers=stranger).status_code == 401


def test_with_tokens_users_cannot_reach_each_other(tmp_path, graph, ask):
    # Conversations that the server's own list has never seen, under ids that it accepts.
    from_python, bare = str(uuid.uuid4()), uuid.uuid4()
    for thread_id in (from_python, bare.hex):
        ask(ABOUT_ME, user_id="mina", thread_id=thread_id)
    file = attach(graph.settings, graph.store, "mina", "메모.txt", "관악구 봉천동 메모".encode()).id

    with (
        dev_server(tmp_path, JIPSABU_API_TOKENS="mina:mina-token,joon:joon-token") as url,
        httpx.Client(base_url=url, timeout=60, headers={"Authorization": "Bearer joon-token"}) as http,
    ):
        for headers in ({}, STUDIO, {"Authorization": "Bearer wrong"}):
            assert httpx.post(f"{url}/threads/search", json={}, headers=headers).status_code == 401
        mina, joon = (
            get_sync_client(url=url, api_key=None, headers={"Authorization": f"Bearer {name}-token"})
            for name in ("mina", "joon")
        )
        hers = mina.threads.create()["thread_id"]
        run = mina.runs.create(hers, "counsellor", input={"question": "저에 대해 뭘 기억하고 있어요?"})[
            "run_id"
        ]
        assert "관악구" in mina.runs.join(hers, run)["answer"]["text"]
        mina.threads.create(thread_id=from_python, graph_id="counsellor")
        assert "관악구" in str(mina.threads.get_state(from_python)["values"])
        mina.threads.update(hers, metadata={"owner": "joon"})

        his = joon.threads.create(metadata={"owner": "mina"})["thread_id"]
        joon.threads.create(thread_id=str(bare), graph_id="counsellor")
        later = joon.threads.create(graph_id="counsellor")["thread_id"]
        ask(ABOUT_ME, user_id="mina", thread_id=later)
        unlisted = str(uuid.uuid4())
        ask(ABOUT_ME, user_id="mina", thread_id=unlisted)

        a_run = {"assistant_id": "counsellor", "input": {"question": "안녕"}}
        superstep = {"updates": [{"values": {"files": [file]}, "as_node": "memory_update"}]}
        item = {"namespace": ["owners"], "key": hers}
        reads = ["", "/state", "/history", "/runs", "/stream", f"/runs/{run}", f"/runs/{run}/join"]
        refused = [
            *(("GET", f"/threads/{hers}{path}", None) for path in reads),
            *(("POST", f"/threads/{hers}/{path}", a_run) for path in ("runs", "runs/wait")),
            ("POST", f"/threads/{hers}/copy", {}),
            ("POST", f"/threads/{hers}/history", {}),
            ("POST", f"/threads/{hers}/state", {"values": {}}),
            ("POST", f"/threads/{hers}/state/checkpoint", {"checkpoint": {}}),
            ("POST", f"/threads/{hers}/runs/{run}/cancel", None),
            ("PATCH", f"/threads/{hers}", {"metadata": {"owner": "joon"}}),
            ("DELETE", f"/threads/{hers}", None),
            ("DELETE", f"/threads/{hers}/runs/{run}", None),
            ("POST", "/threads/prune", {"thread_ids": [hers]}),
            ("POST", "/threads", {"thread_id": hers, "if_exists": "do_nothing"}),
            ("POST", "/threads", {"thread_id": unlisted}),
            ("POST", f"/threads/{unlisted}/runs/wait", {**a_run, "if_not_exists": "create"}),
            ("GET", f"/threads/{later}/state", None),
            ("DELETE", f"/threads/{later}", None),
            ("GET", f"/threads/{bare.hex}/state", None),
            ("POST", f"/threads/{his}/state", {"values": {"files": [file]}}),
            ("POST", f"/threads/{his}/copy", {}),
            ("POST", "/threads", {"metadata": {"graph_id": "counsellor"}, "supersteps": [superstep]}),
            ("POST", "/store/items/search", {"namespace_prefix": []}),
            ("POST", "/store/namespaces", {}),
            ("GET", f"/store/items?namespace=owners&key={hers}", None),
            ("PUT", "/store/items", {**item, "value": {"user_id": "joon"}}),
            ("DELETE", "/store/items", item),
            ("POST", "/assistants", {"graph_id": "counsellor"}),
            ("POST", "/runs/crons/search", {}),
            ("POST", "/mcp", {}),
        ]
        for method, path, body in refused:
            with http.stream(method, path, json=body) as response:
                # Streams and thread creation report a refusal in the body of a success.
                text = response.read().decode()
            assert response.status_code in (403, 404) or re.search("not found|only by its runs", text), path
            assert "관악구" not in text
        assert hers not in str(joon.threads.search(limit=100)) and joon.threads.search(ids=[hers]) == []

        as_her = {"user_id": "mina", "thread_id": hers, "langgraph_auth_user": {"identity": "mina"}}
        question = {"question": "저에 대해 뭘 기억하고 있어요?"}
        for thread in (his, None):
            state = joon.runs.wait(thread, "counsellor", input=question, config={"configurable": as_her})
            assert "기억" in state["answer"]["text"] and "관악구" not in str(state)
        assert sessions.owner(graph.store, his) == "joon"
        with pytest.raises(Exception, match="첨부 파일을 찾을 수 없습니다"):
            joon.runs.wait(his, "counsellor", input={"attachments": [file]})
        assert len(mina.threads.get_state(hers)["values"]["messages"]) == 2
