import sqlite3

import pytest
from prometheus_client.parser import text_string_to_metric_families

from analytics import adding
from core.errors import SetupError
from jipsabu.web import readiness, turns
from tests.jipsabu.web.serving import OPERATOR, PERSON, TOKENS, Held, until

RENTS = "세입자 이름별 보증금 표"


def visitor(server):
    client = server.client()
    client.get("/").raise_for_status()
    return client


@pytest.mark.parametrize(
    ("changes", "is_shown"),
    [
        ({}, True),
        (TOKENS, False),
        ({"allowed_hosts": "centre.example"}, False),
        (TOKENS | {"visitor_databases": "세입자"}, True),
    ],
)
def test_strangers_get_an_added_database_only_when_told_to(serve, settings, changes, is_shown):
    adding.add_rows(settings, "세입자", "세입자", ["이름", "보증금"], [["김민아", 100], ["이준", 50]])
    server = serve(**changes)
    assert ("김민아" in str(visitor(server).ask(RENTS, profile="analyst"))) == is_shown
    if changes is TOKENS:
        assert "김민아" in str(server.client("mina-token").ask(RENTS, profile="analyst"))


def test_a_profile_can_be_kept_to_staff(serve):
    server = serve(**TOKENS, visitor_profiles="support,counsellor")
    stranger = visitor(server)
    assert [one["name"] for one in stranger.get("/api/profiles").json()] == ["support", "counsellor"]
    assert "profile=analyst" not in stranger.get("/").text
    assert stranger.get("/?profile=analyst").status_code == 403
    for path in ("/api/ask", "/api/ask/stream", "/page/ask"):
        assert stranger.post(path, json={"question": "안녕", "profile": "analyst"}).status_code == 403
    stranger.post("/api/operator/session", headers={"Authorization": f"Bearer {OPERATOR}"})
    assert stranger.get("/?profile=analyst").status_code == 200
    with pytest.raises(SetupError, match="VISITOR_PROFILES"):
        serve(visitor_profiles="counselor")


def test_a_signed_out_cookie_is_refused_and_another_sign_in_is_not(server):
    first, second = server.client(), server.client()
    for client in (first, second):
        client.post("/api/operator/session", headers={"Authorization": f"Bearer {OPERATOR}"})
    copied = {"Cookie": f"jipsabu_operator={first.cookies['jipsabu_operator']}"}
    first.delete("/api/operator/session").raise_for_status()
    assert server.client().get("/api/operator/tickets", headers=copied).status_code == 401
    assert second.get("/api/operator/tickets").status_code == 200


def test_readiness_fails_with_its_cause_and_one_log_line(server, monkeypatch):
    monkeypatch.setattr(readiness, "FRESH_SECONDS", 0)
    logged = []
    monkeypatch.setattr(readiness.log, "error", lambda event, **_: logged.append(event))
    client = server.client()
    assert client.get("/api/ready").json() == {"status": "ready"}
    server.graph.store.conn.execute("PRAGMA query_only = ON")
    for _ in range(2):
        refused = client.get("/api/ready")
        assert refused.status_code == 503 and "쓸 수 없습니다" in refused.json()["detail"]
    server.graph.store.conn.execute("PRAGMA query_only = OFF")
    assert client.get("/api/ready").status_code == 200 and logged == ["not_ready"]

    monkeypatch.setattr(readiness, "WAIT_SECONDS", 0.1)
    writer = sqlite3.connect(server.settings.home / "jipsabu.sqlite")
    writer.execute("BEGIN IMMEDIATE")
    assert "응답하지" in client.get("/api/ready").json()["detail"]
    writer.close()
    until(lambda: client.get("/api/ready").status_code == 200)
    monkeypatch.setattr("core.storage.readiness._LEAST_FREE_BYTES", 2**70)
    until(lambda: "디스크가" in client.get("/api/ready").text)


def test_readiness_fails_while_every_worker_is_stuck(model_server, model, monkeypatch):
    monkeypatch.setattr(turns, "WORKERS", 1)
    monkeypatch.setattr(turns, "STUCK_SECONDS", 0)
    model.on("classify", held := Held())
    client = model_server.client("mina-token")
    with client.stream("POST", "/api/ask/stream", json={"question": "확정일자가 뭐예요?"}):
        held.reached.wait(30)
        assert "작업자" in model_server.client().get("/api/ready").json()["detail"]
        held.release.set()
    until(lambda: client.get("/api/ready").status_code == 200)
    assert (
        "jipsabu_fallbacks_total 0.0" not in model_server.client(OPERATOR).get("/api/operator/metrics").text
    )


def test_metrics_are_the_operators_and_count_turns(server):
    mina = server.client("mina-token")
    mina.ask("안녕하세요")
    mina.ask(PERSON)
    assert mina.get("/api/operator/metrics").status_code == 403
    text = server.client(OPERATOR).get("/api/operator/metrics").text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    counted = {one.labels["status"]: one.value for one in samples if one.name == "jipsabu_turns_total"}
    assert counted == {"answered": 1, "handed_off": 1} and "mina" not in text


def test_only_questions_that_were_sent_in_are_listed_and_they_go_with_their_user(server):
    mina, joon, operator = (server.client(token) for token in ("mina-token", "joon-token", OPERATOR))
    mina.ask("확정일자 비용이 얼마예요?")
    for client in (mina, joon):
        reply = client.ask("확정일자는 어디서 받나요? 900101-1234567")
        address = f"/api/sessions/{reply['session_id']}/messages/{reply['message_id']}/unhelpful"
        assert [client.post(address).status_code for _ in range(2)] == [204, 204]
    assert mina.post(address).status_code == 404
    [topic] = (listed := operator.get("/api/operator/unanswered")).json()
    assert "확정일자" in topic["name"] and "mina" not in listed.text
    assert [one["text"] for one in topic["questions"]] == ["확정일자는 어디서 받나요? [주민등록번호]"] * 2
    mina.delete("/api/memory")
    joon.delete(f"/api/sessions/{reply['session_id']}")
    assert operator.get("/api/operator/unanswered").json() == []


def test_the_operator_sees_a_file_sent_after_the_hand_off(server):
    mina, operator = server.client("mina-token"), server.client(OPERATOR)
    session = mina.ask(PERSON)["session_id"]
    mina.upload("다른 일.txt", "이 대화와 상관없는 파일")
    file = mina.upload("영수증.txt", "입금자 900101-1234567")
    assert not file["known"] and mina.upload("영수증.txt", "입금자 900101-1234567")["known"]
    mina.ask("영수증이에요", session_id=session, attachments=[file["id"]])
    ticket = operator.get("/api/operator/tickets").json()[0]["id"]
    shown = [{"name": "영수증.txt", "pages": ["입금자 [주민등록번호]"]}]
    assert operator.get(f"/api/operator/tickets/{ticket}/files").json() == shown
    assert "영수증.txt" in operator.get(f"/operator/tickets/{ticket}").text


def test_a_server_purges_by_itself_and_says_so(serve, ask, monkeypatch):
    monkeypatch.setattr("jipsabu.web.housekeeping.TICK_SECONDS", 0.02)
    ask("안녕하세요", user_id="mina")
    server = serve(**TOKENS, retention_days=30, today="2027-03-01")
    until(lambda: server.client("mina-token").get("/api/sessions").json() == [])
    assert "30일이 지나면" in visitor(server).get("/me").text
