"""Pausing, editing, replaying and embedding the graph, as a developer does."""

import asyncio
import base64
import subprocess
import sys

import pytest
from langchain_core.messages import HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command
from pydantic import SecretStr

from core import attachments, sessions
from core.errors import AccessDeniedError, InputError
from core.settings import MAX_UPLOAD_BYTES
from graph import desk
from jipsabu import build_graph
from tests.graph.drafts import INVENTED, PLAN, QUESTION, rejected_then_good
from tests.ingest.samples import pdf, shown
from tests.needs import ROOT
from tests.services.stand_in import stored_bytes

WORK = {"route", "plan", "observations", "draft", "verdict"}
STAMP = "확정일자가 뭐예요?"
CONFIG = {"configurable": {"user_id": "u1", "thread_id": "t"}}


@pytest.fixture(params=["sqlite", "postgres"])
def stored(request, settings):
    if request.param == "postgres":
        url = SecretStr(request.getfixturevalue("postgres_url"))
        settings = settings.model_copy(update={"database_url": url})
    graph = build_graph(settings)
    yield graph
    graph.storage.close()


def pause(graph):
    result = graph.invoke({"question": STAMP}, CONFIG, interrupt_before=["judge"])
    paused = graph.get_state(CONFIG)
    assert paused.next == ("judge",) and not WORK & set(result)
    return paused.values


@pytest.mark.parametrize("resume", [None, Command(resume=True)])
def test_a_paused_draft_can_be_edited_and_is_then_judged(stored, resume):
    values = pause(stored)
    assert values["plan"].tool_plan and values["observations"][0].result.evidence
    stored.update_state(CONFIG, {"draft": values["draft"].model_copy(update={"text": INVENTED})})
    answer = stored.invoke(resume, CONFIG)["answer"]
    assert answer["status"] == "unverified" and "보랏빛" not in str(stored.get_state(CONFIG).values)


def test_a_command_can_carry_the_edit_as_plain_text(graph):
    text = pause(graph)["draft"].text + "\n\n힘내세요."
    assert "힘내세요" in graph.invoke(Command(update={"draft": text}), CONFIG)["answer"]["text"]
    with pytest.raises(InputError, match="verdict"):
        graph.update_state(CONFIG, {"verdict": {"score": 9}})


def test_another_process_resumes_with_the_turns_own_profile(graph):
    question = {"question": "오류율이 가장 높은 인터페이스는?"}
    graph.invoke(question, CONFIG, context={"profile": "analyst"}, interrupt_before=["tool_executor"])
    code = f"import jipsabu; print(jipsabu.build_graph().invoke(None, {CONFIG})['answer']['sql'])"
    done = subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path[0] = {str(ROOT)!r}; {code}"], capture_output=True
    )
    assert b"SELECT" in done.stdout, done.stderr


def test_every_step_of_every_turn_can_be_replayed(stored):
    texts = [
        stored.invoke({"question": q}, CONFIG, durability="sync")["answer"]["text"]
        for q in (STAMP, "고마워요")
    ]
    history = [snapshot for snapshot in stored.get_state_history(CONFIG) if snapshot.next]
    assert {snapshot.next[0] for snapshot in history} >= {"__start__", "planner", "judge", "simple_answer"}
    for snapshot in history:
        state = stored.invoke(None, snapshot.config)
        assert state["answer"]["text"] == texts[len(state["messages"]) // 2 - 1], snapshot.next
    assert len(stored.invoke({"question": "안녕하세요"}, CONFIG)["messages"]) == 4


def test_a_fork_leaves_the_first_branch_readable(stored):
    stored.invoke({"question": STAMP}, CONFIG, durability="sync")
    end, *earlier = stored.get_state_history(CONFIG)
    before = next(snapshot for snapshot in earlier if snapshot.next == ("classify",))
    edit = HumanMessage("오늘 며칠이에요? 900101-1234567", id=before.values["messages"][0].id)
    state = stored.invoke(None, stored.update_state(before.config, {"messages": [edit]}))
    assert state["messages"][0].content == "오늘 며칠이에요? [주민등록번호]" and len(state["messages"]) == 2
    assert stored.get_state(end.config).values["messages"][0].content == STAMP


def test_a_thread_with_a_checkpoint_per_step_grows_linearly(graph, settings):
    sizes = []
    for _ in range(3):
        for _ in range(8):
            graph.invoke({"question": STAMP}, CONFIG, durability="sync")
        graph.storage.scrub()
        sizes.append((settings.home / "jipsabu.sqlite").stat().st_size)
    assert sizes[2] - sizes[1] < 1.15 * (sizes[1] - sizes[0])


def test_the_caller_brings_storage_and_context(settings, caplog):
    saver, store = InMemorySaver(), InMemoryStore()
    graph = build_graph(settings, checkpointer=saver, store=store)
    config, context = {"configurable": {"thread_id": "t"}}, {"profile": "support", "user_id": "u7"}
    graph.invoke({"question": "이용 요금이 있나요?"}, config, context=context, interrupt_before=["judge"])
    assert "무료" in graph.invoke(None, config, context=context)["answer"]["text"]
    assert saver.get(config) and sessions.find(store, "u7", "t").profile == "support"
    assert not (settings.home / "jipsabu.sqlite").exists() and "unregistered" not in caplog.text


@pytest.mark.parametrize("saver", [None, InMemorySaver])
def test_as_a_subgraph_it_keeps_the_callers_messages_and_its_waiting_question(graph, saver):
    class Parent(MessagesState):
        tenant: str

    builder = StateGraph(Parent).add_node("jipsabu", graph).add_edge(START, "jipsabu")
    parent, config, messages = builder.compile(checkpointer=saver and saver()), CONFIG if saver else None, []
    for number, text in enumerate(["복비 얼마예요?", "전세 2억이에요"]):
        given = {"messages": [*messages, HumanMessage(text, id=f"m{number}")], "tenant": "a"}
        messages = parent.invoke(given, config)["messages"]
    assert [m.id for m in messages[::2]] == ["m0", "m1"] and len(messages) == 4
    assert "60만 원" in messages[-1].content


def test_a_parents_stream_carries_no_draft(model, model_graph):
    parent = StateGraph(MessagesState).add_node("a", model_graph).add_edge(START, "a").compile()
    rejected_then_good(model)
    modes = ["values", "updates", "messages"]
    streamed = repr(list(parent.stream({"messages": [QUESTION]}, stream_mode=modes, subgraphs=True)))
    assert "5%를 넘게" in streamed and "보랏빛" not in streamed


@pytest.mark.parametrize("intruder", [{"user_id": "u2"}, {}])
def test_another_user_cannot_edit_or_resume(graph, intruder):
    pause(graph)
    config = {"configurable": {"thread_id": "t", **intruder}}
    for attempt in (
        lambda: graph.update_state(config, {"draft": "위조"}),
        lambda: asyncio.run(graph.aupdate_state(config, {"draft": "위조"})),
        lambda: graph.invoke(Command(update={"draft": "위조"}), config),
        lambda: graph.invoke(None, config),
    ):
        with pytest.raises(AccessDeniedError):
            attempt()
    assert "위조" not in graph.get_state(CONFIG).values["draft"].text


def test_a_developer_who_asks_sees_the_drafts(model, model_graph):
    rejected_then_good(model)
    assert "보랏빛" in repr(list(model_graph.stream({"question": QUESTION}, stream_mode="debug")))
    shown_graph = build_graph(model_graph.settings, show_drafts=True)
    rejected_then_good(model)
    updates = list(shown_graph.stream({"question": QUESTION}))
    assert updates[1]["planner"]["plan"].refine_question == PLAN["refine_question"]
    assert [u["compose"]["draft"].text for u in updates if "compose" in u][0] == INVENTED  # noqa: RUF015
    rejected_then_good(model)
    assert set(shown_graph.invoke({"question": QUESTION})) >= WORK


def test_a_turn_with_no_passing_draft_leaves_none_on_disk(model, ask_model, settings):
    model.on("classify", PLAN).on("compose", *[INVENTED] * 4)
    assert "보랏빛" not in str(ask_model(QUESTION))
    assert "보랏빛".encode() not in stored_bytes(settings)


@pytest.mark.parametrize("closed", [False, True])
def test_regenerating_opens_no_second_ticket(settings, closed):
    graph = build_graph(settings.model_copy(update={"desk_staffed": True}))
    graph.invoke({"question": "상담원 연결해 주세요"}, CONFIG, durability="sync")
    history = [snapshot for snapshot in graph.get_state_history(CONFIG) if snapshot.next]
    if closed:
        desk.close(graph, desk.inbox(graph)[0].id)
    for snapshot in history:
        assert len(graph.invoke(None, snapshot.config)["messages"]) == 2
    assert (len(desk.inbox(graph)), len(desk.inbox(graph, closed=True))) == (not closed, closed)


def test_a_message_id_that_comes_twice_overwrites_nothing(graph):
    for text in ("안녕하세요", "고마워요"):
        messages = graph.invoke({"messages": [HumanMessage(text, id="1")]}, CONFIG)["messages"]
    assert [m.content for m in messages[::2]] == ["안녕하세요", "고마워요"] and messages[0].id == "1"


PDF = "application/pdf"


@pytest.mark.parametrize(
    "block",
    [
        lambda data: {"type": "file", "base64": data, "mime_type": PDF},
        lambda data: {"type": "file", "source_type": "base64", "data": data, "mime_type": PDF},
        lambda data: {"type": "file", "data": data, "mimeType": PDF, "metadata": {"filename": "공지.pdf"}},
        lambda data: {"type": "file", "file": {"file_data": f"data:{PDF};base64,{data}"}},
        lambda data: {"type": "document", "source": {"type": "base64", "media_type": PDF, "data": data}},
    ],
)
@pytest.mark.parametrize("words", [[], [{"type": "text", "text": "파일에서 택배 보관 찾아줘"}]])
def test_a_file_block_is_an_attachment_whose_bytes_are_not_kept(graph, settings, block, words):
    data = base64.b64encode(pdf([shown("택배 보관은 경비실에서 사흘 동안 해 드립니다.")])).decode()
    given = {"messages": [{"role": "user", "content": [*words, block(data)]}]}
    assert "경비실" in graph.invoke(given, CONFIG, durability="sync")["answer"]["text"]
    assert len(attachments.list_all(graph.store, "u1")) == 1
    assert data[:80].encode() not in stored_bytes(settings) and b"%PDF" not in stored_bytes(settings)


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [
        ([{"type": "image_url", "image_url": {"url": "http://127.0.0.1:9/a.png"}}], "base64로"),
        ([{"type": "image", "base64": "%%%%", "mime_type": "image/png"}], "base64를"),
        ([{"type": "file", "base64": "AAAA"}] * 6, "5개"),
        ([{"type": "file", "base64": "AAAA" * (MAX_UPLOAD_BYTES // 3 + 1)}], "20MB"),
    ],
    ids=["address", "garbled", "six", "vast"],
)
def test_a_bad_block_is_refused_by_name(graph, blocks, cause):
    with pytest.raises(InputError, match=cause):
        graph.invoke({"messages": [{"role": "user", "content": blocks}]}, CONFIG)
    assert not graph.get_state(CONFIG).values
