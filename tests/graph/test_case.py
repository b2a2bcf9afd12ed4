"""The case through the whole graph, with no model."""

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as limits
from hypothesis import strategies as st
from langchain_core.messages import HumanMessage

from core import records
from housing.case import memory
from housing.case.merging import current
from korean.mentions import find_mentions
from tests.conftest import TODAY

ME = {"user_id": "u", "thread_id": "t"}
LEASE = "지금 사는 집이 보증금 3000에 월세 70이고 만기는 2027년 7월 15일이에요"


def case_of(graph):
    return {slot: one.value for slot, one in current(memory.load(graph.store, "u")).items()}


def summary(answer):
    return answer["text"].split("\n## ")[0]


def test_a_new_conversation_uses_the_case_and_shows_what_it_used(ask):
    ask(LEASE, **ME)
    answer = ask("갱신 요구는 언제까지 해야 돼요?", user_id="u")
    assert "2027년 5월 14일" in summary(answer)
    assert {"key": "now.lease_end", "label": "만기", "value": "2027년 7월 15일"} in answer["understood"]
    assert "2027-05-14" in [action["date"] for action in answer["actions"]]


def test_a_correction_is_kept_and_a_what_if_is_not(graph, ask):
    ask(f"{LEASE}. 갱신하면 월세 최대 얼마까지 올릴 수 있어요?", **ME)
    assert "84만 원" in summary(ask("아 월세 70 아니고 80이에요", **ME))
    assert "105만 원" in summary(ask("만약 월세가 100이라면요?", **ME))
    assert case_of(graph)["now.monthly_rent"] == 800_000


def test_two_homes_never_cross(graph, ask):
    ask(LEASE, **ME)
    assert "60만 원" in summary(ask("새로 계약하려는 집은 전세 2억인데 복비 얼마예요?", **ME))
    assert "735,000원" in summary(ask("지금 집 갱신하면 월세 최대 얼마까지 올릴 수 있어요?", **ME))
    assert (case_of(graph)["now.deposit"], case_of(graph)["next.deposit"]) == (30_000_000, 200_000_000)


def test_the_open_question_outlives_a_detour(ask):
    assert ask("복비 얼마 나오는지 계산해 주세요", **ME)["status"] == "needs_info"
    assert "확정일자" in summary(ask("근데 확정일자가 뭐예요?", **ME))
    assert "45만 원" in summary(ask("전세 1억 5천이에요", **ME))


def test_a_missing_fact_gives_both_outcomes_and_a_choice_settles_it(ask):
    ask(LEASE, **ME)
    first = ask("계약이 아직 7개월 남았는데 이직해서 중간에 나가고 싶어요", **ME)
    assert first["status"] == "needs_info" and "처음 맺은 계약" in summary(first)
    choice = next(one for one in first["choices"] if "자동" in one["label"])
    assert "2027년 3월 25일" in summary(ask(choice["message"], **ME))


def test_a_notice_that_was_sent_is_dated_in_the_past(ask):
    text = summary(ask("자동 연장된 집인데 12월 3일에 나가겠다고 카톡했고 그날 읽었어요 언제 끝나요"))
    assert "2027년 3월 3일" in text


def test_each_question_of_a_message_is_answered(ask):
    text = summary(ask("전입신고는 이사하고 며칠 안에 해야 하나요? 장기수선충당금은 누가 내는 건가요?"))
    assert "14일" in text and "장기수선충당금" in text


def test_a_rejected_answer_is_not_printed_again(ask):
    first = ask("집주인이 나가라고 하는데 어떻게 해요", **ME)
    second = ask("아니 그거 물어본 게 아닌데요", **ME)
    assert second["status"] == "needs_info" and summary(first) not in second["text"]
    assert 0 < len(second["choices"]) <= 3
    assert ask(second["choices"][0]["message"], **ME)["sources"]


def test_editing_a_turn_withdraws_its_facts(graph):
    config = {"configurable": ME}
    graph.invoke({"question": "예산은 2억이에요"}, config, durability="sync")
    before = graph.get_state(config).config
    graph.invoke({"question": "예산은 2억이 아니라 3억이에요"}, config)
    assert case_of(graph) == {"budget": 300_000_000}
    graph.invoke({"messages": [HumanMessage("고마워요")]}, before)
    assert case_of(graph) == {"budget": 200_000_000}


def test_a_profile_that_keeps_nothing_has_the_case_for_one_thread(settings, graph, ask):
    (settings.folder("profiles") / "counsellor.toml").write_text("memory_fields = []")
    ask(LEASE, **ME)
    assert "2027년 5월 14일" in summary(ask("갱신 요구는 언제까지 해야 돼요?", **ME))
    assert case_of(graph) == {}


def test_memory_of_format_1_moves_into_the_case(graph, ask):
    space = records.user_space("u", "memory")
    for key, label, value in [("budget", "예산", "2억 원"), ("situation.household", "상황", "신혼부부")]:
        fact = {
            "key": key,
            "field": key.partition(".")[0],
            "label": label,
            "value": value,
            "said_on": "2026-01-02",
        }
        records.write(graph.store, space, key, fact)
    ask("예산은 2억이 아니라 3억이에요", **ME)
    shown = {fact.key: fact.value for fact in memory.recall(graph.store, "u")}
    assert shown == {"budget": "3억 원", "situation.household": "신혼부부"}
    memory.forget_fact(graph.store, "u", "situation.household")
    assert records.read_all(graph.store, space) == {}


def test_english_gets_english_and_where_to_call(ask):
    text = ask("Hello, my landlord will not give back my deposit. What can I do?")["text"]
    assert "Korean" in text and "tel:1345" in text


@pytest.mark.parametrize(
    "request_", ["변호사님과 이야기해 보고 싶습니다", "전문가한테 직접 상담받을 수 있을까요"]
)
def test_a_request_for_a_person_gets_the_helplines(ask, request_):
    answer = ask(request_)
    assert answer["status"] == "handed_off" and "tel:132" in answer["text"]


@limits(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.integers(1, 1999), st.integers(1, 99), st.integers(101, 2505), st.integers(0, 9999))
def test_a_lot_flat_or_phone_number_is_never_an_amount(lot, part, flat, phone):
    for text in (
        f"주소는 서울 은평구 가람동 {lot}-{part} {flat}호예요",
        f"누리로 {lot} {part}동 {flat}호 살아요",
        f"가람동 {lot}번지",
        f"연락처 010-{phone:04}-{flat:04}",
        f"010 {phone:04} {flat:04}로 연락 주세요",
    ):
        assert not {m.kind for m in find_mentions(text, TODAY)} & {"money", "number", "date"}, text
