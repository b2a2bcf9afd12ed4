"""A real MCP client, against `jipsabu mcp` and against the endpoint as `jipsabu serve` mounts it."""

import asyncio
import json
import os
import sys
import threading
from contextlib import asynccontextmanager
from dataclasses import replace

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError

from core.evidence import ToolResult
from core.markdown import unstruck
from core.settings import Settings
from tests.jipsabu.web.serving import ABOUT_ME, OPERATOR, TOKENS, Running
from tools import get_current_datetime

REQUIRED = {
    "search_vector_store", "search_korean_law", "get_news", "llm_as_a_judge", "check_policy_and_safety",
    "get_user_summary", "ask", "calc_brokerage", "check_house", "query_database", "search_manual",
}  # fmt: skip
# Arguments, and something that the result holds. Other tools get none, and must still give a result.
CALLS = {
    "ask": ({"question": "확정일자가 뭐예요?"}, "핵심 요약"),
    "search_korean_law": ({"query": "주택임대차보호법 제7조"}, "제7조"),
    "search_vector_store": ({"query": "퇴직금", "collection": "regulations"}, "퇴직"),
    "search_manual": ({"query": "이용 요금"}, "무료"),
    "get_news": ({"query": "전세"}, "뉴스"),
    "get_current_datetime": ({}, "2026년 12월 25일"),
    "llm_as_a_judge": (
        {"question": "상한은?", "answer": "주택임대차보호법 제99조에 따릅니다."},
        '"passed": false',
    ),
    "check_policy_and_safety": ({"text": "이 집은 무조건 안전합니다."}, '"safe": false'),
    "calc_brokerage": ({"property": "house", "deposit": 20_000_000, "monthly_rent": 650_000}, "300000"),
    "apply_rule": ({"topic": "leaving-early"}, "제636조"),
    "check_house": ({"clauses": ["임차인은 계약갱신요구권을 포기한다."]}, "갱신"),
    "query_database": ({"database": "server_log", "sql": "SELECT 41 + 1 AS n"}, "[[42]]"),
    "ask_database": ({"question": "오류율이 가장 높은 인터페이스는?"}, "SELECT"),
}


async def call_every_tool(client):
    tools = (await client.list_tools()).tools
    assert {tool.name for tool in tools} >= REQUIRED
    for tool in tools:
        args, expected = CALLS.get(tool.name, ({}, '"summary"'))
        result = await client.call_tool(tool.name, args)
        text = result.content[0].text
        assert tool.description and json.loads(text) == result.structured_content
        assert expected in text and "입력값이 올바르지" not in text, (tool.name, text[:300])


@pytest.fixture
def serve(settings):
    started = []

    def start(**changes):
        started.append(Running(Settings.model_validate({**settings.model_dump(), **changes})))
        return started[-1]

    yield start
    for server in started:
        server.close()


@asynccontextmanager
async def connected(server, token=None, **options):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, verify=False) as http,
        Client(streamable_http_client(f"{server.url}/mcp", http_client=http), **options) as client,
    ):
        yield client


def test_every_tool_on_stdio(ask):
    ask(ABOUT_ME, user_id="local")
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "jipsabu", "mcp"], env=dict(os.environ)
    )

    async def use():
        async with Client(command) as client:
            await call_every_tool(client)
            return await client.call_tool("get_user_summary", {})

    assert "관악구" in asyncio.run(use()).content[0].text


def test_every_tool_over_http_and_users_stay_apart(serve):
    server = serve(**TOKENS)
    file = server.client("mina-token").upload("메모.txt", "현관 비밀 암호는 보라색 고래입니다.")["id"]

    async def use():
        async with (
            connected(server, "mina-token") as mina,
            connected(server, "joon-token", mode="legacy") as joon,
        ):
            await call_every_tool(joon)
            session = (await mina.call_tool("ask", {"question": ABOUT_ME})).structured_content["session"]
            for name, args, secret in [
                ("get_user_summary", {}, "관악구"),
                ("search_attachments", {"query": "암호"}, "고래"),
                ("ask", {"question": "안녕", "session": session}, "무엇을 도와"),
                ("ask", {"question": "이 파일에서 암호 찾아줘", "attachments": [file]}, "고래"),
            ]:
                assert secret in (await mina.call_tool(name, args)).content[0].text
                assert secret not in (await joon.call_tool(name, args)).content[0].text
            assert (await joon.call_tool("get_user_summary", {"user_id": "mina"})).is_error

    asyncio.run(use())
    for token in (None, "wrong", OPERATOR):
        assert server.client(token).post("/mcp", json={}).status_code == 401


def test_an_operator_token_alone_closes_the_endpoint(serve):
    assert serve(operator_token=OPERATOR).client().post("/mcp", json={}).status_code == 401


def test_bad_calls_masking_and_the_time_limit(serve, monkeypatch):
    server, release, seen = serve(), threading.Event(), []
    real = get_current_datetime.get_current_datetime
    stuck = replace(real, seconds=0.05, run=lambda *_: release.wait(30) and ToolResult(summary="늦음"))
    monkeypatch.setattr(get_current_datetime, "get_current_datetime", stuck)
    monkeypatch.setattr("ingest.manual.rank", lambda _, query, *__, **___: seen.append(query) or [])

    async def use():
        async with connected(server) as client:
            for name, args, cause in [
                ("ask", {"question": " "}, "비어 있습니다"),
                ("ask", {"question": "안녕", "user_id": "x"}, "user_id"),
                ("search_korean_law", {"query": "전세", "top_k": 0}, "top_k"),
                ("search_manual", {"query": "요금", "profile": "analyst"}, "support"),
                ("get_current_datetime", {}, "제한 시간"),
            ]:
                result = await client.call_tool(name, args)
                assert result.is_error and cause in result.structured_content["summary"]
            with pytest.raises(MCPError, match="도구는 없습니다"):
                await client.call_tool("nothing", {})
            unset = {"question": "안녕", "session": "null", "profile": "", "attachments": "null"}
            sessions = {
                (await client.call_tool("ask", unset)).structured_content["session"] for _ in range(2)
            }
            assert len(sessions) == 2
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == ["ask"]
            await client.call_tool("search_manual", {"query": "900101-1234567 조회"})

    try:
        asyncio.run(use())
    finally:
        release.set()
    assert seen == ["[주민등록번호] 조회"]


def test_two_ranges_in_a_paragraph_cannot_be_read_as_struck_out():
    assert unstruck("19~39세, 2~6년\n\n1~3개월") == "19 ~ 39세, 2 ~ 6년\n\n1~3개월"
