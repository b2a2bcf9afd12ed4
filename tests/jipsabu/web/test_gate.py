import socket

import pytest
from click.testing import CliRunner

from core.settings import MAX_QUESTION_CHARS, MAX_UPLOAD_BYTES
from jipsabu.cli import cli
from jipsabu.web.gate import MAX_BODY_BYTES
from jipsabu.web.rates import Budget
from tests.jipsabu.web.serving import OPERATOR, TOKENS

HELLO = {"question": "안녕하세요"}


def test_host_and_origin_are_checked_on_every_kind_of_route(serve):
    server = serve(**TOKENS, allowed_hosts="jip.example")
    mina = server.client("mina-token")
    for path in ("/", "/api/health", "/api/ask", "/mcp", "/static/base.css"):
        assert mina.get(path, headers={"Host": "other.example"}).status_code == 400
        for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
            assert mina.post(path, json=HELLO, headers={"Origin": origin}).status_code == 403
    assert mina.post("/api/ask", json=HELLO, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    for headers in ({"Origin": server.url}, {"Host": "jip.example", "Origin": "https://jip.example"}):
        assert mina.post("/api/ask", json=HELLO, headers=headers).status_code == 200
    assert "default-src 'self'" in mina.get("/").headers["content-security-policy"]


def test_with_tokens_the_api_needs_one_or_the_pages_cookie(server):
    for token in (None, "wrong", OPERATOR):
        assert server.client(token).post("/api/ask", json=HELLO).status_code == 401
    assert server.client().post("/mcp", json={}).status_code == 401
    browser = server.client()
    cookie = browser.get("/").headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert browser.ask("안녕하세요")["answer"]["status"] == "answered"


def test_every_operator_route_needs_the_operators_token(server):
    browser = server.client()
    browser.get("/")
    paths = browser.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path in paths if "/operator" in path for method in paths[path]]
    assert len(routes) > 10
    for caller, status in ((browser, 401), (server.client("mina-token"), 403)):
        assert {caller.request(method, path).status_code for method, path in routes} == {status}
    for page in ("", "/documents", "/laws", "/doctor", "/tickets/1"):
        assert "운영자 로그인" in browser.get(f"/operator{page}").text
    mistaken = server.client("wrong")
    assert {mistaken.get("/api/operator/doctor").status_code for _ in range(40)} == {401, 429}


def test_without_any_token_each_caller_gets_a_cookie_and_the_operators_area_is_shut(serve):
    server = serve()
    first, second = server.client(), server.client()
    first.ask("안녕하세요")
    assert (len(first.get("/api/sessions").json()), second.get("/api/sessions").json()) == (1, [])
    assert first.get("/api/operator/tickets").status_code == 403
    assert "JIPSABU_OPERATOR_TOKEN" in first.get("/operator").text


def test_input_past_a_limit_is_refused_with_the_reason(server):
    mina = server.client("mina-token")
    for body, status, said in (
        ({"question": "가" * (MAX_QUESTION_CHARS + 1)}, 400, "너무 깁니다"),
        ({"question": " "}, 400, "비어 있습니다"),
        ({**HELLO, "profile": "nobody"}, 400, "counsellor"),
        ({**HELLO, "attachments": ["/etc/hostname"]}, 400, "첨부 파일을 찾을 수 없습니다"),
        ({"question": ["900101-1234567"]}, 422, "question"),
    ):
        for path in ("/api/ask", "/api/ask/stream"):
            response = mina.post(path, json=body)
            assert response.status_code == status and said in response.json()["detail"]
            assert "900101" not in response.text
    json_type = {"Content-Type": "application/json"}
    assert mina.post("/api/ask", content=b"{", headers=json_type).status_code == 422
    for field in ('"profile": "\\ud800"', '"attachments": ["\\ud800"]'):
        assert mina.post("/api/ask", content=f"{{{field}}}", headers=json_type).status_code == 422
    undeclared = iter([b" " * MAX_BODY_BYTES, b"{}"])
    assert mina.post("/api/ask", content=undeclared, headers=json_type).status_code == 413
    large = mina.post("/api/uploads", files={"file": ("a.txt", b"a" * (MAX_UPLOAD_BYTES + 100_000))})
    assert large.status_code == 413 and "20MB" in large.text
    assert "빈 파일" in mina.post("/api/uploads", files={"file": ("a.txt", b"")}).text
    assert mina.get("/api/sessions").json() == []


def test_the_rate_is_limited_for_each_user_apart(serve):
    server = serve(**TOKENS, requests_per_minute=2)
    mina = server.client("mina-token")
    *_, last = replies = [mina.post("/api/ask", json={"question": ""}) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [400, 400, 429] and int(
        last.headers["retry-after"]
    ) > 0
    assert mina.get("/api/sessions").status_code == 200
    assert server.client("joon-token").post("/api/ask", json=HELLO).status_code == 200


def test_a_budget_is_earned_back():
    now = [0.0]
    budget = Budget(2, lambda: now[0])
    assert [budget.spend("a") for _ in range(3)] == [0, 0, 30]
    now[0] = 31
    assert [budget.spend("a") for _ in range(2)] == [0, 29]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_serve_refuses_to_leave_loopback_without_an_operator_token(host):
    result = CliRunner().invoke(cli, ["serve", "--host", host])
    assert result.exit_code == 1 and "JIPSABU_OPERATOR_TOKEN" in result.output


def test_serve_names_a_port_that_is_taken(monkeypatch):
    monkeypatch.setattr("core.logs.configure", lambda *_, **__: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(cli, ["serve", "--port", str(taken.getsockname()[1])])
    assert result.exit_code == 1 and "--port" in result.output
