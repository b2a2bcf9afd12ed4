import pytest

from graph.erasure import delete_thread, forget_user
from housing.case import memory
from jipsabu import build_graph
from tests.conftest import asker
from tests.graph.drafts import GOOD, PLAN, QUESTION
from tests.scripted import PASS


def kept(graph, user):
    return {fact.key: fact.value for fact in memory.recall(graph.store, user)}


def on_disk(settings):
    return b"".join(file.read_bytes() for file in settings.home.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("said", "facts"),
    [
        ("예산은 2억5천이에요", {"budget": "2억 5,000만 원"}),
        ("예산은 2억이 아니라 3억이에요", {"budget": "3억 원"}),
        ("마포구 말고 성동구에서 알아보고 있어요", {"areas": "서울 성동구"}),
        (
            "저는 무주택이고 고양이를 키워요",
            {"situation.homes": "무주택", "constraints.pet": "반려동물과 함께 거주"},
        ),
        ("제 예산은 3억인데 어디가 좋을까요?", {"budget": "3억 원"}),
        ("윗집이 강아지를 키워요", {}),
        ("친구는 예산이 5억이래요", {}),
        ("친구는 예산이 5억이고 제 예산은 3억이에요", {"budget": "3억 원"}),
        ("제가 집주인한테 나간다고 말했는지 기억이 안 나요", {}),
        ("나 어디 살고 싶다고 했지?", {}),
        ("만약 예산이 5억이라면 어디가 좋아요?", {}),
        ("신혼부부 특별공급이 뭐예요?", {}),
    ],
)
def test_only_the_users_own_facts_are_kept(graph, ask, said, facts):
    ask(said, user_id="u1")
    assert kept(graph, "u1") == facts


def test_facts_survive_a_restart_shape_other_sessions_and_stay_private(settings, ask):
    ask("저는 신혼부부고 예산은 2억이에요", user_id="u1")
    ask("예산은 2억이 아니라 3억이에요", user_id="u1")
    restarted = build_graph(settings)
    assert kept(restarted, "u1") == {"budget": "3억 원", "married": "기혼"}
    again = asker(restarted)
    assert "3억 원" in again("제 예산이 얼마였죠?", user_id="u1")["text"]
    for other in ("u", "u1.x", "U1"):
        assert "3억" not in again("제 예산이 얼마였죠?", user_id=other)["text"]


def test_facts_are_forgotten_in_conversation(graph, ask):
    ask("예산은 2억이고 마포구 전세 찾고 있어요", user_id="u1")
    assert "마포구" in ask("나 어디 살고 싶다고 했지?", user_id="u1")["text"]
    ask("마포구는 목록에서 빼고 잊어 주세요", user_id="u1")
    assert "참고하지 않겠습니다" in ask("예산은 잊어 주세요", user_id="u1")["text"]
    assert kept(graph, "u1") == {"goals": "전세 구하기"}
    assert "‘내 정보’" in ask("내 정보 지워줘", user_id="u1")["text"]


@pytest.mark.xfail(strict=True, reason="the reader does not take a place of mere interest as a wanted area")
def test_facts_are_added_to_denied_and_forgotten_in_conversation(graph, ask):
    for said in ("예산은 2억이고 마포구 전세 찾고 있어요", "성동구도 관심 있어요"):
        ask(said, user_id="u1")
    assert kept(graph, "u1") == {
        "budget": "2억 원",
        "areas": "서울 마포구, 서울 성동구",
        "goals": "전세 구하기",
    }
    ask("마포구는 목록에서 빼고 잊어 주세요", user_id="u1")
    assert "참고하지 않겠습니다" in ask("예산은 잊어 주세요", user_id="u1")["text"]
    assert kept(graph, "u1") == {"areas": "서울 성동구", "goals": "전세 구하기"}
    assert "성동구" in ask("나 어디 살고 싶다고 했지?", user_id="u1")["text"]
    assert "‘내 정보’" in ask("내 정보 지워줘", user_id="u1")["text"]


@pytest.mark.parametrize(
    "question",
    [
        "서울에 살고 있는데 보일러가 안 켜져요",
        "저 무주택자인데 청약 1순위 조건",
        pytest.param(
            "제 예산에 맞는 전세대출 알려주세요",
            marks=pytest.mark.xfail(
                strict=True, reason="the router takes 제 예산 for a request to recall it"
            ),
        ),
        "제가 집주인한테 나간다고 말했는지 기억이 안 나요",
    ],
)
def test_a_matter_beside_a_fact_is_not_answered_from_memory(ask, question):
    assert "get_user_summary" not in [step.get("tool") for step in ask(question)["steps"]]


def test_a_fact_beside_a_remark_is_acknowledged(ask):
    assert "예산: 2억 원" in ask("예산은 2억이고 조용한 동네가 좋아요")["text"]


def test_a_model_is_shown_what_was_remembered(model, ask_model):
    model.on("classify", {"route": "simple", "reply": "알겠습니다."})
    ask_model("제 예산은 2억이에요", user_id="u1")
    model.on("classify", PLAN).on("compose", GOOD).on("judge", PASS)
    ask_model(QUESTION, user_id="u1")
    assert '"budget":200000000' in model.prompts("compose")[0]


def test_forget_reaches_every_stored_byte(graph, ask, settings):
    from housing.files.attach import attach

    file = attach(settings, graph.store, "gone-user", "메모.txt", "자홍색 첨부 메모입니다.".encode())
    ask("제 예산은 7억 7천이에요. 자홍색 집이 좋아요", user_id="gone-user", thread_id="gone-1")
    ask("자홍색 메모", [file.id], user_id="gone-user", thread_id="gone-2")
    ask("상담원 연결해 주세요", user_id="gone-user", thread_id="gone-1")
    ask("제 예산은 1억이에요", user_id="stays", thread_id="stays")
    assert "자홍색".encode() in on_disk(settings)
    forget_user(graph, "gone-user")
    assert not [word for word in ("자홍색", "7억 7", "gone-") if word.encode() in on_disk(settings)]
    assert kept(graph, "stays") == {"budget": "1억 원"}


def test_a_deleted_thread_starts_afresh(graph, ask):
    ask("안녕하세요", user_id="u1", thread_id="t")
    delete_thread(graph, "u1", "t")
    state = graph.invoke({"question": "안녕하세요"}, {"configurable": {"user_id": "u2", "thread_id": "t"}})
    assert len(state["messages"]) == 2


def test_identifiers_never_reach_the_disk(graph, ask, settings):
    secrets = ["900101-1234567", "8505052345678", "110-234-567890", "5555-4444-3333-1111"]
    config = {"configurable": {"user_id": "u1", "thread_id": "t"}}
    ask(f"주민번호 {secrets[0]}, 신한 {secrets[2]}인데 보증금을 못 받았어요", **config["configurable"])
    graph.update_state(
        config, {"messages": [("user", secrets[1])], "case": {"house": secrets[3]}}, "memory_update"
    )
    graph.store.put(("anywhere",), "key", {"note": [secrets[0]]})
    stored = on_disk(settings)
    assert "[주민등록번호]".encode() in stored
    assert not [secret for secret in secrets if secret.encode() in stored]
