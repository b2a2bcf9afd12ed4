import unicodedata
from concurrent.futures import ThreadPoolExecutor

from core.errors import StorageError
from graph import desk
from tests.graph.drafts import GOOD, PLAN, QUESTION
from tests.jipsabu.web.serving import (
    ABOUT_ME,
    CHART,
    DEADLINE,
    FEE,
    OPERATOR,
    PERSON,
    PETS,
    RULES,
    Held,
    events,
    until,
)
from tests.scripted import PASS
from tests.services.stand_in import stored_bytes


def test_a_session_is_asked_streamed_read_and_deleted(server):
    mina = server.client("mina-token")
    first = mina.ask(FEE)
    session = first["session_id"]
    assert "30만 원" in first["answer"]["text"] and first["answer"]["steps"][-1]["node"] == "memory_update"
    with mina.stream(
        "POST", "/api/ask/stream", json={"question": DEADLINE, "session_id": session}
    ) as response:
        seen = list(events(response))
    names = [name for name, _ in seen]
    assert names[:2] == ["start", "step"] and names[-3:] == ["answer", "step", "done"]
    stored = mina.get(f"/api/sessions/{session}").json()["messages"]
    assert [message["id"] for message in stored[1::2]] == [
        first["message_id"],
        dict(seen)["answer"]["message_id"],
    ]
    source = next(one for one in stored[3]["answer"]["sources"] if one["kind"] == "statute")
    assert mina.get("/api/source", params=source).json()["article"] == source["article"]
    assert [one["title"] for one in mina.get("/api/sessions").json()] == [FEE]
    assert mina.delete(f"/api/sessions/{session}").status_code == 204
    assert mina.get(f"/api/sessions/{session}").status_code == 404 and FEE.encode() not in stored_bytes(
        server.settings
    )


def test_the_openapi_document_and_health_are_open(server):
    anyone = server.client()
    paths = anyone.get("/openapi.json").json()["paths"]
    assert {"/api/ask", "/api/ask/stream", "/api/sessions", "/api/memory", "/api/uploads"} <= set(paths)
    assert "text/event-stream" in paths["/api/ask/stream"]["post"]["responses"]["200"]["content"]
    assert anyone.get("/api/health").json()["status"] == "ok"


def test_two_users_reach_nothing_of_each_others(server):
    mina, joon, browser = server.client("mina-token"), server.client("joon-token"), server.client()
    browser.get("/")
    upload = mina.upload("규약.txt", RULES)["id"]
    mina.ask(ABOUT_ME)
    reply = mina.ask(CHART, profile="analyst")
    session, key = reply["session_id"], mina.get("/api/memory").json()["facts"][0]["key"]
    answer = f"/api/sessions/{session}/messages/{reply['message_id']}"
    reads = [f"/api/sessions/{session}{end}" for end in ("", "/events")] + [
        f"/c/{session}",
        f"/page/watch/{session}",
    ]
    reads += [f"{answer}/table.csv", f"{answer}/chart.svg"]
    absent = [f"{answer}/downloads/0", f"/c/{session}/{reply['message_id']}/report"]
    for other in (joon, browser):
        assert {other.get(path).json()["detail"][:3] for path in reads + absent} == {"대화를"}
        for path in (f"/api/sessions/{session}", f"/api/uploads/{upload}", f"/api/memory/{key}"):
            assert other.delete(path).status_code == 404
        for path in ("/api/ask", "/api/ask/stream", "/page/ask"):
            claim = {"question": PETS, "user_id": "mina"}
            assert other.post(path, json={**claim, "session_id": session}).status_code == 403
            assert other.post(path, json={**claim, "attachments": [upload]}).status_code == 400
        assert "관악" not in other.ask("제 정보 뭐 기억하고 있어요?", user_id="mina")["answer"]["text"]
        assert "두 마리" not in other.ask(PETS)["answer"]["text"]
        everything = "".join(
            other.get(path).text
            for path in ("/me", "/api/sessions", "/api/memory", "/api/case", "/api/uploads")
        )
        assert not [word for word in ("관악", "규약", session) if word in everything]
        assert other.delete("/api/memory").status_code == 204
    assert {mina.get(path).status_code for path in reads} == {200}
    assert "두 마리" in mina.ask(PETS, attachments=[upload])["answer"]["text"]
    assert server.client(OPERATOR).get("/api/operator/collections").json() == {}


def test_the_case_is_read_corrected_and_used_in_a_new_session(server):
    mina = server.client("mina-token")
    used = {fact["key"]: fact["value"] for fact in mina.ask(DEADLINE)["answer"]["understood"]}
    kept = {fact["key"]: fact for fact in mina.get("/api/case").json()["facts"]}
    assert kept["now.lease_end"] == {
        "key": "now.lease_end",
        "label": "만기",
        "value": used["now.lease_end"],
        "raw": "2027-06-30",
        "kind": "date",
        "choices": {},
        "home": "now",
        "source": "said",
        "said_on": "2026-12-25",
        "on_paper": None,
    }
    refused = mina.put("/api/case/now.lease_end", json={"value": "2027년 2월 30일"})
    assert refused.status_code == 400 and "달력에 없는" in refused.json()["detail"]
    assert mina.put("/api/case/now.lease_end", json={"value": None}).status_code == 422
    edited = mina.patch("/api/case/now.lease_end", json={"value": "2027년 9월 15일"}).json()
    assert (edited["raw"], edited["source"]) == ("2027-09-15", "edited")
    assert "2027년 7월 1" in mina.ask("갱신 요구는 언제까지 해야 하나요?")["answer"]["text"]


def test_only_its_owner_changes_a_case_and_erasing_leaves_no_bytes(server):
    mina, joon = server.client("mina-token"), server.client("joon-token")
    names = {"now.landlord_name": "남궁보라", "next.landlord_name": "선우초록", "now.tenant_name": "황보노랑"}
    for key, name in [("now.landlord_name", "제갈파랑"), *names.items()]:
        mina.put(f"/api/case/{key}", json={"value": name}).raise_for_status()
    assert joon.get("/api/case").json() == {"facts": []} and "남궁보라" not in joon.get("/page/case").text
    assert [joon.delete(f"/api/case{end}").status_code for end in ("/now", "/now.tenant_name", "")] == [
        404,
        404,
        204,
    ]
    for foreign in ({"Origin": "https://elsewhere.example"}, {"Sec-Fetch-Site": "cross-site"}):
        assert mina.put("/api/case/age", json={"value": 30}, headers=foreign).status_code == 403
        assert mina.delete("/api/case", headers=foreign).status_code == 403
    assert server.client().get("/api/case").status_code == 401

    def on_disk():
        return [
            name for name in ("제갈파랑", *names.values()) if name.encode() in stored_bytes(server.settings)
        ]

    assert len(on_disk()) == 4
    for end, left in (("/now.landlord_name", ["선우초록", "황보노랑"]), ("/next", ["황보노랑"]), ("", [])):
        assert mina.delete(f"/api/case{end}").status_code == 204
        assert on_disk() == left


def test_forgetting_leaves_nothing_on_disk_and_identifiers_never_get_there(server):
    mina = server.client("mina-token")
    name = unicodedata.normalize("NFD", "전세계약서(최종).txt")
    assert mina.upload(name, f"{RULES} 900101-1234567")["name"] == "전세계약서(최종).txt"
    mina.ask(f"{ABOUT_ME} 900101-1234567", request_id="1")
    before = stored_bytes(server.settings)
    assert "보라마을".encode() in before and b"1234567" not in before
    mina.delete("/api/memory")
    assert not [
        word for word in ("보라마을", "관악", "receipts") if word.encode() in stored_bytes(server.settings)
    ]


def test_a_turn_outlives_its_connection_and_a_retry_gets_the_same_answer(model, model_server):
    held, body = Held(GOOD), {"question": QUESTION, "request_id": "first"}
    model.on("classify", PLAN).on("compose", held).on("judge", PASS)
    mina = model_server.client("mina-token")
    with mina.stream("POST", "/api/ask/stream", json=body) as dropped:
        session = next(events(dropped))[1]["session_id"]
        assert held.reached.wait(30)
    with mina.stream("POST", "/api/ask/stream", json=body) as joined:
        stream = events(joined)
        assert [next(stream)[0], next(stream)[1]["node"]] == ["start", "classify"]
    held.release.set()
    until(lambda: mina.roles(session) == ["user", "assistant"])
    model_server.stop()
    model_server.start()
    again = model_server.client("mina-token").ask(**body)
    assert (again["session_id"], again["answer"]["reasoner"]) == (session, "model")
    assert mina.roles(session) == ["user", "assistant"] and model.steps.count("compose") == 1


def test_many_at_once_are_answered_once_each(server):
    mina = server.client("mina-token")
    with ThreadPoolExecutor(12) as pool:
        replies = list(
            pool.map(lambda n: mina.ask("안녕하세요", session_id="s", request_id=str(n % 4)), range(12))
        )
    assert len({reply["message_id"] for reply in replies}) == 4
    assert mina.roles("s") == ["user", "assistant"] * 4


def test_slow_turns_leave_the_pages_served(model, model_server):
    """More turns wait on the model than the framework has threads."""
    held, waiting = Held(), 48
    model.on("classify", *[held] * waiting)
    users = [model_server.client("mina-token"), model_server.client("joon-token")]
    with ThreadPoolExecutor(waiting) as pool:
        replies = [pool.submit(users[n % 2].ask, "안녕하세요") for n in range(waiting)]
        until(lambda: len(model.requests) == waiting)
        assert users[0].get("/").status_code == 200 and not any(reply.done() for reply in replies)
        held.release.set()
    assert {reply.result()["answer"]["status"] for reply in replies} == {"answered"}


def test_a_failed_turn_is_reported_and_the_session_goes_on(server, monkeypatch):
    mina, body = server.client("mina-token"), {"question": FEE, "session_id": "s"}
    for error, status, said in ((StorageError("디스크"), 503, "디스크"), (KeyError("secret"), 500, "문제가")):
        with monkeypatch.context() as patch:

            def fail(*_, error=error):
                raise error

            patch.setattr("housing.case.memory.load", fail)
            whole = mina.post("/api/ask", json=body)
            name, last = list(events(mina.post("/api/ask/stream", json=body)))[-1]
        assert (whole.status_code, name, last["status"]) == (status, "error", status)
        assert said in last["detail"] and "secret" not in whole.text
    assert "30만 원" in mina.ask(**body)["answer"]["text"]


def test_a_reply_from_another_process_reaches_a_watcher(server, graph, monkeypatch):
    monkeypatch.setattr("jipsabu.web.streams.LOOK_SECONDS", 0.05)
    mina = server.client("mina-token")
    session = mina.ask(PERSON)["session_id"]
    silent = [mina.ask("급해요", session_id=session, request_id="2") for _ in range(2)]
    assert {(reply["message_id"], reply["answer"]["status"]) for reply in silent} == {(None, "handed_off")}
    with mina.stream("GET", f"/api/sessions/{session}/events?after=2") as response:
        stream = events(response)
        assert next(stream)[1]["text"] == "급해요"
        (ticket,) = desk.inbox(graph)
        desk.reply(graph, ticket.id, "확인하겠습니다.")
        assert next(stream)[1]["role"] == "operator"
        desk.close(graph, ticket.id)
        assert [name for name, _ in stream] == ["done"]


def test_the_operator_adds_a_manual_by_address_but_not_by_path(server, service, tmp_path):
    operator, path = server.client(OPERATOR), "/api/operator/collections/support/urls"
    (tmp_path / "local.txt").write_text(RULES)
    assert operator.post(path, json={"url": str(tmp_path / "local.txt")}).status_code == 400
    assert operator.post(path, json={"url": f"{service.url}/gone.txt"}).status_code == 400
    service.reply = lambda request: RULES
    assert operator.post(path, json={"url": f"{service.url}/rules.txt"}).status_code == 201
    assert "두 마리" in server.client("mina-token").ask(PETS, profile="support")["answer"]["text"]
