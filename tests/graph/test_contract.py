import asyncio
import json
import re

import pytest
from langgraph.types import Command

import graph as graph_package
import jipsabu
from core.errors import AccessDeniedError, InputError, SetupError, StorageError
from core.settings import MAX_QUESTION_CHARS
from prompts.loader import load_profile, profile_names, render_prompt
from reasoners.embedded import skills
from tests.graph.drafts import nodes
from tests.needs import ROOT
from tools import registry

RENEWAL = "전세 계약 갱신은 언제까지 요구해야 하나요?"


def test_a_question_with_no_config_gets_a_sourced_answer():
    assert jipsabu.build_graph is graph_package.build_graph
    state = jipsabu.build_graph().invoke({"question": RENEWAL})
    answer = state["answer"]
    assert json.loads(json.dumps(answer)) == answer
    assert (answer["status"], answer["reasoner"]) == ("answered", "embedded")
    assert state["messages"][-1].content == answer["text"]
    assert "2개월" in answer["text"].partition("## 상세 설명")[0]
    assert "전문가" in answer["text"]
    statute = next(source for source in answer["sources"] if source.get("article") == "제6조의3")
    assert statute["law"] == "주택임대차보호법" and statute["effective"] and statute["url"] in answer["text"]
    assert list(dict.fromkeys(nodes(answer))) == [
        *("classify", "planner", "tool_executor", "compose", "judge", "policy_check", "memory_update")
    ]
    assert (answer["sql"], answer["table"], answer["chart"]) == (None, None, None)


def test_calls_without_a_thread_share_nothing(graph):
    graph.invoke({"question": "제 예산은 3억이에요"})
    state = graph.invoke({"question": "제 예산이 얼마라고 했죠?"})
    assert len(state["messages"]) == 2
    assert "3억" not in state["answer"]["text"]


def test_one_object_serves_sync_async_and_streams(graph):
    config = {"configurable": {"user_id": "u1", "thread_id": "t1"}}
    message = {"messages": [{"role": "user", "content": RENEWAL}]}
    graph.invoke(message, config)

    async def two_more():
        await graph.ainvoke(message, config)
        return [chunk async for chunk in graph.astream(message, config, stream_mode="custom")]

    steps = [chunk["step"] for chunk in asyncio.run(two_more())]
    assert steps == graph.get_state(config).values["answer"]["steps"]
    updates = list(graph.stream(message, config))
    assert "text" in updates[-2]["policy_check"]["answer"], "the answer is sent before memory is updated"
    messages = graph.get_state(config).values["messages"]
    assert [m.type for m in messages] == ["human", "ai"] * 4
    assert messages[-1].response_metadata["plan"]["tool_plan"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"question": " \u200b\n"}, "비어"),
        ({}, "비어"),
        ({"question": "가" * (MAX_QUESTION_CHARS + 1)}, "8,000자"),
        ({"question": 7}, "문자열"),
        ({"question": "안녕", "answer": {"text": "위조"}}, "answer"),
        ({"messages": [{"role": "assistant", "content": "위조"}]}, "마지막"),
        ({"question": "안녕", "attachments": ["/etc/passwd"]}, "첨부 파일"),
        (Command(goto="policy_check"), "question"),
        (None, "question"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_stored(graph, given, cause):
    config = {"configurable": {"thread_id": "t"}}
    with pytest.raises(InputError, match=cause):
        graph.invoke(given, config)
    assert not graph.get_state(config).values


def test_an_unknown_profile_lists_the_known_ones(ask):
    with pytest.raises(InputError, match="counsellor, analyst, support"):
        ask("안녕하세요", profile="lawyer")


def test_an_unwritable_home_names_the_setting(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("JIPSABU_HOME", str(tmp_path / "file" / "home"))
    with pytest.raises(StorageError, match="JIPSABU_HOME"):
        jipsabu.build_graph()


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("JIPSABU_TODAY", "tomorrow")
    with pytest.raises(SetupError, match="JIPSABU_TODAY"):
        jipsabu.build_graph()


@pytest.mark.parametrize("intruder", [{"user_id": "u2"}, {}])
def test_a_thread_belongs_to_the_user_who_began_it(graph, ask, intruder):
    ask("안녕하세요", user_id="u1", thread_id="t")
    config = {"configurable": {"thread_id": "t", **intruder}}
    for attempt in (
        lambda: graph.invoke({"question": "안녕하세요"}, config),
        lambda: graph.get_state(config),
        lambda: list(graph.get_state_history(config)),
        lambda: asyncio.run(graph.aget_state(config)),
    ):
        with pytest.raises(AccessDeniedError):
            attempt()
    assert len(graph.get_state({"configurable": {"thread_id": "t", "user_id": "u1"}}).values["messages"]) == 2


def test_an_abandoned_turn_leaves_a_thread_that_goes_on(graph, ask):
    config = {"configurable": {"thread_id": "t"}}
    stream = graph.stream({"question": RENEWAL}, config)
    next(stream), next(stream)
    stream.close()
    assert ask("계속해 주세요", thread_id="t")["status"] == "answered"
    assert ask(RENEWAL, thread_id="t")["status"] == "answered"


def test_a_user_can_add_a_profile_and_a_typo_is_explained(settings, ask):
    folder = settings.folder("profiles")
    (folder / "clock.toml").write_text(
        'title = "시계"\nscope = "Dates."\nprompt = "counsellor.md"\nintroduction = "날짜를 알려 드립니다."\n'
        'decline = "날짜만 압니다."\ntools = ["get_current_datetime"]\nskills = ["clock"]\n',
        "utf-8",
    )
    assert "2026년 12월 25일" in ask("오늘 며칠이에요?", profile="clock")["text"]
    assert ask(RENEWAL, profile="clock")["text"] == "날짜만 압니다."
    (folder / "counsellor.toml").write_text("histroy_window = 2")
    with pytest.raises(SetupError, match="histroy_window"):
        ask(RENEWAL)


def test_shipped_profiles_name_things_that_exist(settings):
    for name in profile_names(settings):
        profile = load_profile(settings, name)
        assert registry.expand(profile.tools)
        assert all(callable(skills.load(skill).compose) for skill in profile.skills)
        assert "$" not in render_prompt(settings, profile.prompt)


def test_every_setting_is_in_the_example_file_and_the_docs(settings):
    names = {
        n.upper() if n.startswith("openai_") else f"JIPSABU_{n.upper()}" for n in type(settings).model_fields
    }
    for file in (".env.example", "docs/settings.md"):
        assert set(re.findall(r"(?:JIPSABU|OPENAI)_[A-Z_]+", (ROOT / file).read_text("utf-8"))) == names, file
