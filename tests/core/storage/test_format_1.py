"""`format_1.zip` is a home written in format 1, with invented contents. Never regenerate it: it must open."""

import zipfile
from pathlib import Path

import pytest

from core import sessions
from graph import desk
from housing.case import memory
from ingest import documents, laws
from jipsabu import build_graph
from prompts.loader import load_profile
from tests.conftest import asker


@pytest.fixture
def old(settings):
    with zipfile.ZipFile(Path(__file__).with_name("format_1.zip")) as archive:
        archive.extractall(settings.home)
    graph = build_graph(settings)
    yield graph
    graph.storage.close()


def messages(graph, thread):
    return graph.get_state({"configurable": {"user_id": "u1", "thread_id": thread}}).values["messages"]


def test_threads_and_memory_open_and_go_on(old):
    ask = asker(old)
    assert {session.id for session in sessions.list_all(old.store, "u1")} == {"talk", "house", "desk"}
    assert [fact.value for fact in memory.recall(old.store, "u1")] == ["2억 원"]
    talk = messages(old, "talk")
    assert len(talk) == 6 and talk[-1].response_metadata["answer"]["calculations"][0]["name"]
    assert "32만 원" in ask("오피스텔이에요", user_id="u1", thread_id="talk")["text"]
    assert "8,400만 원" in ask("근저당이 얼마예요?", user_id="u1", thread_id="house")["text"]


def test_an_open_ticket_can_be_answered(old):
    (ticket,) = desk.inbox(old)
    desk.reply(old, ticket.id, "처리했습니다.")
    assert [m.content for m in messages(old, "desk")[-2:]] == [
        "담당자입니다. 확인하고 있습니다.",
        "처리했습니다.",
    ]


def test_what_the_operator_loaded_is_still_there(old, settings):
    ask = asker(old)
    assert "목요일" in documents.search(settings, "분리수거", "housing", 1)[0].text
    assert "지어낸" in laws.cite(settings, "시험용 임대차법", "제1조").text
    assert "5억 2,000만 원" in ask("마포구 가상아파트 매매 시세가 얼마예요?")["text"]
    assert ask("지점별 방문자수를 표로 보여줘", profile="analyst")["table"]["rows"] == [
        ["부산", 32],
        ["서울", 10],
    ]
    assert "3.5%" in ask("보증금 1억을 월세로 돌리면 월세가 얼마예요?")["text"]
    assert load_profile(settings, "counsellor").title == "우리 상담"
