import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner
from pydantic import SecretStr

from core.errors import InputError
from graph import build_graph, desk, erasure
from housing.files.attach import attach
from jipsabu.cli import cli
from prompts.loader import load_profile
from reasoners.embedded import talk
from tests.conftest import asker
from tests.scripted import PASS, routed

PERSON = "상담원 연결해 주세요"
DANGER = "계약이 끝났는데 집주인이 보증금을 안 돌려줘요"
CLOCK = "오늘 며칠이에요?"
MINA = {"user_id": "mina", "thread_id": "t1"}


@pytest.fixture
def staffed(settings):
    built = build_graph(settings.model_copy(update={"desk_staffed": True}))
    yield built
    built.storage.close()


def texts(graph):
    return [message.text for message in graph.get_state({"configurable": MINA}).values["messages"]]


def test_a_whole_handoff_survives_a_restart(staffed):
    ask = asker(staffed)
    ask(DANGER, **MINA)
    told = ask(PERSON, **MINA)
    assert told["status"] == "handed_off" and "전달했습니다" in told["text"] and "132" not in told["text"]

    restarted = build_graph(staffed.settings)
    ask = asker(restarted)
    receipt = ask(CLOCK, **MINA)
    assert receipt["status"] == "handed_off" and receipt["steps"][-1]["node"] == "memory_update"
    assert texts(restarted)[-2:] == [told["text"], CLOCK]
    (ticket,) = desk.inbox(restarted)
    assert (ticket.reason, ticket.intent, ticket.urgency) == ("requested", "보증금 위험", 3)
    assert DANGER in ticket.summary
    assert [line.role for line in ticket.transcript] == ["user", "bot", "user", "bot", "user"]

    assert desk.reply(restarted, ticket.id, "확인해 보겠습니다.").replies == 1
    assert texts(staffed)[-1] == "확인해 보겠습니다."
    assert ask("감사합니다", **MINA)["replies"] == ["확인해 보겠습니다."]

    desk.close(restarted, ticket.id)
    again = ask(CLOCK, **MINA)
    assert again["status"] == "answered" and again["replies"] == []
    assert desk.inbox(restarted) == [] and len(desk.inbox(restarted, closed=True)[0].transcript) == 7
    ask(PERSON, **MINA)
    assert desk.open_ticket(restarted, "mina", "t1").id != ticket.id
    restarted.storage.close()


def test_without_a_desk_nothing_is_promised_and_the_bot_goes_on(graph, ask):
    told = ask(PERSON, **MINA)["text"]
    assert "약속드릴 수 없습니다" in told and "132" in told and "1533-8119" in told
    assert ask(CLOCK, **MINA)["status"] == "answered"
    ask(PERSON, **MINA)
    (ticket,) = desk.inbox(graph)

    desk.reply(graph, ticket.id, "제가 이어서 도와드리겠습니다.")
    assert ask(CLOCK, **MINA)["status"] == "handed_off"
    assert texts(graph)[-1] == CLOCK


def test_an_operator_token_implies_a_desk_unless_told_otherwise(settings):
    with_token = settings.model_copy(update={"operator_token": SecretStr("x")})
    assert with_token.has_desk and not settings.has_desk
    assert not with_token.model_copy(update={"desk_staffed": False}).has_desk


def test_the_inbox_is_ordered_by_urgency_which_later_messages_raise(staffed):
    ask = asker(staffed)
    for thread, first in [
        ("low", "청약 통장이 뭐예요?"),
        ("high", "집주인이 나가라고 해요"),
        ("plain", "안녕"),
    ]:
        ask(first, thread_id=thread)
        ask(PERSON, thread_id=thread)
    assert [ticket.thread_id for ticket in desk.inbox(staffed)] == ["high", "plain", "low"]
    ask("사실은 전세 사기를 당했어요", thread_id="low")
    assert desk.inbox(staffed)[0].thread_id == "low"


def test_replies_and_messages_at_once_lose_nothing(staffed):
    ask, other = asker(staffed), build_graph(staffed.settings)
    ask(PERSON, **MINA)
    ticket = desk.inbox(staffed)[0].id
    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(ask, f"질문 {n}", **MINA) for n in range(6)]
        jobs += [pool.submit(desk.reply, other, ticket, f"답변 {n}") for n in range(6)]
        assert all(job.result() for job in jobs)
    assert len(set(texts(staffed))) == 14 and desk.ticket(staffed, ticket).replies == 6
    other.storage.close()


def test_the_desk_refuses_bad_replies_and_masks_good_ones(staffed):
    asker(staffed)(f"{PERSON} 900101-1234567", **MINA)
    ticket = desk.inbox(staffed)[0].id
    for text, cause in [(" \u200b", "비어"), ("가" * 8001, "너무 깁니다")]:
        with pytest.raises(InputError, match=cause):
            desk.reply(staffed, ticket, text)
    assert "1234567" not in desk.reply(staffed, ticket, "900101-1234567 맞으신가요?").model_dump_json()
    assert desk.close(staffed, ticket) == desk.close(staffed, ticket)
    with pytest.raises(InputError, match="종료된"):
        desk.reply(staffed, ticket, "늦은 답변")
    erasure.delete_thread(staffed, "mina", "t1")
    with pytest.raises(InputError, match="문의가 없습니다"):
        desk.ticket(staffed, ticket)
    assert staffed.store.search(("users",)) == []


@pytest.mark.parametrize("yes", ["네", "네!", "응 연결해줘", "부탁드려요"])
def test_a_person_is_offered_when_a_deposit_is_in_danger(graph, ask, yes):
    offered = ask(DANGER, **MINA)
    assert offered["status"] == "answered" and offered["text"].endswith("‘네’라고 답해 주세요.")
    assert desk.inbox(graph) == []
    assert ask(yes, **MINA)["status"] == "handed_off"
    assert desk.inbox(graph)[0].summary == DANGER


def test_a_dangerous_report_offers_a_person(shared, graph, ask):
    paper = shared / "specimens" / "registers" / "03_paste.txt"
    file = attach(graph.settings, graph.store, "mina", paper.name, paper.read_bytes()).id
    answer = ask("보증금 2억, 시세 2억 2천인데 이 등기부 봐 주세요", [file], **MINA)
    assert "danger" in [point["level"] for point in answer["report"]["points"]]
    assert answer["text"].endswith("‘네’라고 답해 주세요.")
    assert ask("네", **MINA)["status"] == "handed_off"


def test_an_offer_lapses_and_is_not_repeated(graph, ask):
    ask(DANGER, **MINA)
    assert ask("네 감사합니다", **MINA)["status"] == "answered"
    assert ask("네", **MINA)["status"] == "answered"
    assert "‘네’" not in ask("보증금을 아직도 못 받고 있어요", **MINA)["text"]
    assert desk.inbox(graph) == []


def test_the_offer_and_the_silence_need_no_model_call(model, model_graph, ask_model):
    model.on("classify", routed(("get_current_datetime", {})))
    model.on("compose", "## 핵심 요약\n먼저 집주인에게 반환을 요구해 보세요.").on("judge", PASS)
    offered = ask_model(DANGER, **MINA)
    assert offered["reasoner"] == "model" and offered["text"].endswith("‘네’라고 답해 주세요.")
    assert ask_model("네", **MINA)["status"] == "handed_off"
    desk.reply(model_graph, desk.inbox(model_graph)[0].id, "네, 말씀하세요.")
    assert ask_model(CLOCK, **MINA)["status"] == "handed_off"
    assert model.steps.count("classify") == 1


@pytest.mark.parametrize(
    ("message", "in_danger"),
    [
        ("만기 지났는데 전세금을 못 받았습니다", True),
        ("집주인이 잠적했어요", True),
        ("살고 있는 집이 경매로 넘어갔대요", True),
        ("임대인이 보증금 돌려줄 돈이 없대요", True),
        ("전세사기 당한 것 같아요", True),
        ("다음 달 만기인데 주인이랑 연락이 안 돼요", True),
        ("보증금을 못 받으면 어떻게 하나요?", False),
        ("전세사기 예방하는 법 알려 주세요", False),
        ("집이 경매로 넘어가면 순위가 어떻게 돼요?", False),
        ("집주인이 파산하면 어떻게 되나요?", False),
    ],
)
def test_danger_is_what_has_happened_and_not_what_might(settings, message, in_danger):
    intent = load_profile(settings).intent_of(message)
    assert bool(intent and intent.offer) == in_danger


def test_requests_for_a_person():
    asking = [
        "상담사 바꿔줘요",
        "사람이랑 말할래",
        "직원분과 통화하고 싶습니다",
        "담당자",
        "봇 말고 사람",
        "상담 연결",
    ]
    other = [
        "은행 직원이랑 상담해야 하나요?",
        "사람 불러서 수리하면 비용은 누가 내요?",
        "전에 살던 사람이랑 얘기할 수 있나요",
        "상담원 연결 말고 그냥 알려줘",
        "집 보러 사람이 온대요",
        "직원 퇴직금 계산해줘",
        "관리자를 바꾸려면 어떻게 해요",
        "담당자 연결은 필요 없어요",
    ]
    assert [text for text in asking + other if talk.wants_a_person(text)] == asking


@pytest.fixture
def hook():
    received, release = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            if self.path == "/hanging":
                release.wait(60)
            self.send_response(500 if self.path == "/broken" else 204)
            self.end_headers()

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}", received
    release.set()
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(("path", "seconds"), [("/working", 8), ("/broken", 8), ("/hanging", 1)])
def test_the_webhook_announces_once_and_cannot_spoil_a_handoff(settings, hook, path, seconds):
    url, received = hook
    graph = build_graph(
        settings.model_copy(update={"webhook_url": SecretStr(url + path), "service_timeout": seconds})
    )
    for question in (f"김하늘입니다. {PERSON}", "010-2222-3333으로 전화 주세요"):
        assert asker(graph)(question, **MINA)["status"] == "handed_off"
    (body,) = received
    assert json.loads(body)["ticket"] == desk.inbox(graph)[0].id
    assert set(json.loads(body)) == {
        "event",
        "ticket",
        "profile",
        "reason",
        "intent",
        "urgency",
        "opened",
        "text",
    }
    assert "김하늘" not in str(json.loads(body)) and "mina" not in body
    graph.storage.close()


def test_the_desk_command():
    def run(*words):
        return CliRunner().invoke(cli, words)

    assert "문의가 없습니다" in run("desk").output
    run("ask", PERSON, "--session", "s")
    (ticket,) = json.loads(run("desk", "list", "--json").output)
    assert run("desk", "reply", ticket["id"], "무엇을 도와드릴까요?").exit_code == 0
    assert "[담당자] 무엇을 도와드릴까요?" in run("ask", "보증금 문제예요", "--session", "s").output
    assert "[이용자] 보증금 문제예요" in run("desk", "show", ticket["id"]).output
    assert run("desk", "close", ticket["id"]).exit_code == 0
    assert ticket["id"] in run("desk", "list", "--closed").output
    missing = run("desk", "show", "nothing")
    assert missing.exit_code == 1 and "문의가 없습니다" in missing.output
