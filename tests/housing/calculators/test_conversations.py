"""Sums and dates through the whole graph."""

import json
import uuid

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from icalendar import Calendar

from bench import numbers
from core.evidence import Download
from jipsabu.downloads import render
from tests.scripted import PASS, routed
from tools import registry


def results(answer):
    return answer["calculations"][0]["results"]


def misses(rows, ask):
    return [row["turns"] for row in rows if numbers.grade(row, numbers.converse(row, ask)) != "right"]


def test_the_development_questions(shared, ask):
    rows = numbers.rows(shared / "questions" / "numbers.jsonl")
    outcomes = [numbers.grade(row, numbers.converse(row, ask)) for row in rows]
    assert outcomes.count("right") >= 0.9 * len(rows) and "wrong" not in outcomes


def test_a_sample_of_further_wordings(ask):
    sample = [row for file in numbers.ROUNDS for row in numbers.rows(file)][::4]
    assert len(misses(sample, ask)) <= 0.15 * len(sample)


def test_questions_about_the_rules_get_no_letter_and_seldom_a_sum(shared, ask):
    rows = numbers.rows(shared / "questions" / "beginner.jsonl")[::2]
    tools = [step.get("tool", "") for row in rows for step in ask(row["question"])["steps"]]
    assert "draft_letter" not in tools and sum(tool.startswith("calc_") for tool in tools) <= 2


def test_an_answer_repeats_its_inputs_and_cites_its_rule(ask):
    answer = ask("1000에 50인데 복비 얼마예요?")
    for expected in ("**24만 원**", "보증금 1,000만 원, 월세 50만 원", "2026년 12월 25일", "오피스텔인가요"):
        assert expected in answer["text"]
    assert ("공인중개사법 시행규칙", "제20조") in {
        (s.get("law"), s.get("article")) for s in answer["sources"]
    }


def test_the_table_of_the_mortgage_date_applies(ask):
    answer = ask("서울 보증금 1억 2천만, 근저당 2019-05-01 최우선변제 돼요?")
    assert (results(answer)["ceiling"], results(answer)["protected"]) == (110_000_000, 0)
    assert "해당하지 않습니다" in answer["text"]


def test_a_vague_date_is_enough_only_when_it_settles_the_table(ask):
    assert ask("서울 1억2천 근저당 2021년 5월 최우선변제 얼마", thread_id="t")["status"] == "needs_info"
    assert results(ask("11일이요", thread_id="t"))["protected"] == 50_000_000


def test_facts_carry_to_the_next_question_but_not_to_another_home(ask):
    ask("1000에 50 복비 얼마예요?", thread_id="t")
    assert results(ask("갱신하면 월세는 최대 얼마까지 올라요?", thread_id="t"))["max_monthly_rent"] == 525_000
    assert results(ask("전세 2억이면 복비 얼마예요?", thread_id="t"))["max_fee"] == 600_000


def test_an_impossible_date_is_refused_and_can_be_corrected(ask):
    answer = ask("만기 2027년 2월 30일인데 갱신 언제까지 해요?", thread_id="t")
    assert (answer["status"], answer["calculations"]) == ("needs_info", [])
    assert "달력에 없는" in answer["text"]
    assert results(ask("28일이요", thread_id="t"))["last_arrival_day"] == "2026-12-27"


def test_a_figure_that_is_not_understood_never_gets_the_old_result(ask):
    ask("3억 4% 30년 원리금균등 월 얼마", thread_id="t")
    answer = ask("아 그럼 84제곱이면?", thread_id="t")
    assert (answer["status"], answer["calculations"]) == ("needs_info", [])


def test_both_notices_are_given_until_the_wish_to_stay_or_leave_is_known(ask):
    stay, leave = "계속 살려면 보낼 문자", "나가려면 보낼 문자"
    unknown = ask("계약이 2027년 6월 30일에 끝나는데 언제까지 말해야 해요?")["text"]
    assert stay in unknown and leave in unknown and "나가겠다는 통지도 기한이 같습니다" in unknown
    leaving = ask("만기가 2027년 6월 30일이고 나가고 싶어요. 언제까지 말해야 해요?")["text"]
    assert leave in leaving and stay not in leaving


def test_a_date_question_ends_in_a_calendar(ask):
    answer = ask("계약이 2027년 6월 30일에 끝나는데 갱신 요구는 언제까지 해야 해요?")
    data, media_type = render(Download(**answer["downloads"][0]))
    events = {str(e["dtstart"].dt): str(e["summary"]) for e in Calendar.from_ical(data).walk("VEVENT")}
    assert media_type.startswith("text/calendar")
    assert list(events) == ["2026-12-30", "2027-04-22", "2027-04-29", "2027-06-30"]
    assert "마지막 날" in events["2027-04-29"]


@pytest.mark.parametrize(
    ("question", "binding", "won"),
    [
        ("서울 10억 아파트 연봉 2억 금리 4% 대출 한도 얼마", "ltv", 400_000_000),
        ("서울 20억 아파트 연봉 2억 금리 4% 대출 한도 얼마", "cap", 400_000_000),
        ("서울 10억 아파트 연봉 5천 금리 3.5% 대출 한도 얼마", "dsr", 263_684_698),
    ],
)
def test_the_binding_limit_is_named(ask, question, binding, won):
    found = results(ask(question))
    assert found["binding"] == binding
    assert found["max_loan"] == pytest.approx(won, abs=1)


@pytest.mark.xfail(strict=True, reason="The router offers choices when a budget question names no loan.")
def test_a_remembered_area_is_used_and_owned_up_to(graph, ask):
    ask("마포구에서 집을 알아보고 있어요", user_id="u")
    answer = ask("연봉 6천, 현금 2억이면 얼마짜리 사요?", user_id="u")
    assert "지역 서울 마포구" in answer["text"]
    assert 198_000_000 < results(answer)["cash_needed"] <= 200_000_000


def test_severance_belongs_to_the_profile_that_offers_it(ask):
    question = "2023.1.1 입사 2025.12.31 퇴사 월급 360만원 퇴직금 얼마예요?"
    assert results(ask(question, profile="analyst"))["days"] == 1096
    assert ask(question)["calculations"] == []


def test_a_model_draft_with_another_sum_is_rejected(model, ask_model):
    draft = "## 핵심 요약\n중개보수 상한은 {}입니다."
    model.on("classify", routed(("calc_brokerage", {"deposit": 10_000_000, "monthly_rent": 500_000})))
    model.on("compose", draft.format("30만 원"), draft.format("24만 원")).on("judge", PASS, PASS)
    answer = ask_model("1000에 50인데 복비 얼마예요?")
    assert (answer["status"], answer["reasoner"]) == ("answered", "model")
    assert "24만 원" in answer["text"]
    assert "30만 원" not in answer["text"]
    assert model.steps.count("compose") == 2


def test_each_tool_asks_for_a_fact_when_given_none_and_its_schema_stays_small(turn):
    tools = registry.expand(["calc_*", "calc_severance", "draft_letter"])
    assert [tool.name for tool in tools if not registry.invoke(tool, {}, turn).missing] == []
    assert len(json.dumps([tool.args.model_json_schema() for tool in tools], ensure_ascii=False)) < 20_000


@pytest.mark.parametrize(
    "args", [{"deposit": -1}, {"monthly_rent": 50}, {"deposit": "많이"}, {"price": 10**15}]
)
def test_implausible_arguments_are_refused(turn, args):
    assert not registry.invoke(registry.find("calc_brokerage", ["calc_*"]), args, turn).ok


FRAGMENTS = """
복비 갱신 최우선변제 허그 취득세 원리금 대출한도 가점 대항력 월세로 전월세신고 묵시적 해지 얼마 언제까지 전세
보증금 월세 근저당 만기 이사 전입 공시가 연봉 현금 금리 통장 무주택 미혼 서울 인천 올려 아니고 에서 으로
2억 5천 1000/50 0원 0 99999억 4% 0% 900% 30년 0개월 13월 2월30일 27.3.15
1950년 내년 말 0월 그날 3일뒤 금요일 35살 2명 2099.12.31 1900.1.1 거치 없어요
"""
messages = st.lists(st.sampled_from(FRAGMENTS.split()), min_size=2, max_size=9).map(" ".join)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(messages, min_size=1, max_size=3))
def test_any_jumble_ends_in_a_result_a_question_or_a_refusal(ask, conversation):
    thread = uuid.uuid4().hex
    for question in conversation:
        answer = ask(question, thread_id=thread)
        sums = [step for step in answer["steps"] if step.get("tool", "").startswith("calc_")]
        assert not sums or answer["calculations"] or answer["status"] in ("needs_info", "unverified")
