"""Real `langgraph dev` on the project's own langgraph.json: once with no settings, and once with tokens."""

import base64
import json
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
from tests.graph.drafts import INVENTED, PLAN, QUESTION, rejected_then_good
from tests.services.stand_in import stored_bytes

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


def regenerate(client, thread):
    """As agent-chat-ui does: run on from the checkpoint before the one that first held the last message."""
    history = client.threads.get_history(thread, limit=100)
    last = history[0]["values"]["messages"][-1]["id"]
    first = [s for s in history if any(m["id"] == last for m in s["values"].get("messages", []))][-1]
    return client.runs.wait(thread, "counsellor", input=None, checkpoint=first["parent_checkpoint"])


def test_a_developer_pauses_reads_edits_resumes_and_regenerates(tmp_path, shared, graph, ask):
    rows = map(json.loads, (shared / "questions/easylaw_more.jsonl").read_text("utf-8").splitlines())
    question = next(row["question"] for row in rows if ask(row["question"])["sources"])
    register = base64.b64encode((shared / "specimens/registers/01.pdf").read_bytes()).decode()
    block = {
        "type": "file",
        "mimeType": "application/pdf",
        "data": register,
        "metadata": {"filename": "a.pdf"},
    }
    with dev_server(tmp_path) as url:
        client = get_sync_client(url=url, api_key=None, headers=STUDIO)
        schemas = client.assistants.get_schemas(
            client.assistants.search(graph_id="counsellor")[0]["assistant_id"]
        )
        assert set(schemas["context_schema"]["properties"]) == {"profile", "user_id"}
        assert {"route", "plan", "observations", "draft", "verdict"} <= set(
            schemas["state_schema"]["properties"]
        )

        for content in (question, [block]):
            thread = client.threads.create()["thread_id"]
            given = {"messages": [{"type": "human", "id": "m1", "content": content}], "context": {}}
            client.runs.wait(thread, "counsellor", input=given, interrupt_before=["judge"])
            paused = client.threads.get_state(thread)
            draft = paused["values"]["draft"]
            assert paused["next"] == ["judge"] and paused["values"]["plan"]["tool_plan"] and draft["text"]
            client.threads.update_state(thread, {"draft": {**draft, "text": draft["text"] + "\n\n힘내세요."}})
            for state in (client.runs.wait(thread, "counsellor", input=None), regenerate(client, thread)):
                assert [m["id"] for m in state["messages"][:-1]] == ["m1"]
                assert state["answer"]["sources"] and "힘내세요" in state["answer"]["text"]
        assert state["answer"]["report"] and register[:60].encode() not in stored_bytes(graph.settings)

        start = client.threads.get_history(thread, limit=100)[-1]["checkpoint"]
        again = {"messages": [{"type": "human", "id": "m2", "content": "오늘 며칠이에요?"}]}
        state = client.runs.wait(
            thread, "counsellor", input=again, checkpoint=start, context={"profile": "analyst"}
        )
        assert [m["id"] for m in state["messages"][:-1]] == ["m2"] and "12월 25일" in state["answer"]["text"]
        assert sessions.find(graph.store, "local", thread).profile == "analyst"


def test_a_token_holder_regenerates_and_never_sees_a_draft(tmp_path, model):
    variables = {"JIPSABU_API_TOKENS": "mina:mina-token", "OPENAI_BASE_URL": model.url}
    with dev_server(tmp_path, **variables) as url:
        client = get_sync_client(url=url, api_key="mina-token")
        thread, seen = client.threads.create()["thread_id"], []
        modes = ["values", "updates", "messages", "custom", "debug", "tasks", "checkpoints"]
        for options in ({"stream_mode": modes}, {"stream_mode": ["events", "debug"]}):
            rejected_then_good(model)
            seen += client.runs.stream(thread, "counsellor", input={"question": QUESTION}, **options)
        assert "5%를 넘게" in regenerate(client, thread)["answer"]["text"]

        model.on("classify", PLAN).on("compose", INVENTED)
        seen += [
            client.runs.wait(thread, "counsellor", input={"question": QUESTION}, interrupt_before=["judge"])
        ]
        seen += [client.threads.get(thread), client.threads.get_state(thread), *client.threads.search()]
        seen += client.threads.get_history(thread, limit=100)
        with pytest.raises(Exception, match="건너뛸 수 없습니다"):
            client.runs.wait(thread, "counsellor", command={"goto": "policy_check"})
        assert "5%를 넘게" in str(seen) and "보랏빛" not in str(seen)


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
