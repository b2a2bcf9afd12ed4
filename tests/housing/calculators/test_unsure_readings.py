"""A message that reads two ways is asked about, and the reply completes the sum."""

import pytest

from korean.places import find_region


@pytest.mark.parametrize(
    ("question", "asked", "reply", "result"),
    [
        ("저 한채 와이프 한채 있고 조정지역 6억 아파트 또 사면 취득세 얼마", "몇 채", "2채요", "7,200만 원"),
        (
            "9월 4일 이사하고 그날 전입신고 했는데 반려돼서 9월 8일에 다시 했어요 대항력 언제부터",
            "전입신고",
            "9월 8일",
            "2026년 9월 9일",
        ),
        ("2억 3.75% 원리금균등 한달 얼마", "몇 년", "25년이요", "1,028,262원"),
    ],
)
def test_an_unsure_reading_is_asked_about(ask, question, asked, reply, result):
    first = ask(question, thread_id="t")
    assert (first["status"], first["calculations"]) == ("needs_info", [])
    assert asked in first["text"].splitlines()[0]
    assert f"**{result}" in ask(reply, thread_id="t")["text"]


@pytest.mark.parametrize(
    ("question", "result"),
    [
        ("2억 30년 금리 4.3에서 우대 0.4 받아서 3.9% 원리금균등 한달 얼마", "943,336원"),
        ("공시가 1.9억에 근저당이 3600 2400 두건 HUG 최대 얼마", "1억 7,940만 원"),
        ("2020년에 2억5천 2022년에 2억9천인데 갱신권 쓰면 최대 얼마", "3억 450만 원"),
        ("오피스텔이랑 빌라 고민하다 전세 1억 계약했는데 복비 얼마", "30만 원"),
    ],
)
def test_rival_values_that_the_message_settles_are_computed(ask, question, result):
    assert f"**{result}" in ask(question)["text"]


@pytest.mark.parametrize(
    ("question", "change", "field", "value"),
    [
        ("3억 4% 30년 원리금균등 월 얼마", "금리 0.5%p 오르면?", "rate_pct", 4.5),
        ("3억 4% 30년 원리금균등 월 얼마", "5천 덜 빌리면?", "principal", 250_000_000),
        ("500/50 복비 얼마", "월세 5만원 올랐대 다시", "monthly_rent", 550_000),
        (
            "공시가 2억 근저당 3천 허그 최대 얼마",
            "2천짜리 근저당이 하나 더 있대요",
            "senior_claims",
            50_000_000,
        ),
    ],
)
def test_a_change_moves_the_known_value(ask, question, change, field, value):
    ask(question, thread_id="t")
    assert ask(change, thread_id="t")["calculations"][0]["inputs"][field] == value


@pytest.mark.parametrize(
    ("request_", "filled"),
    [
        (
            "더 산다고 보낼 문자 하나만 부탁해요 전세 2억3천 내년 4월 10일에 끝나는데",
            ["갱신", "2027년 4월 10일"],
        ),
        ("월세 50에서 60으로 올린다는데 거절하는 카톡 좀 짜줘 보증금은 1000", ["50만 원", "60만 원"]),
        (
            "보증금 5천 안돌려줘서 내용증명 보내고싶어요 12월 1일 만기였어요",
            ["5,000만 원", "2026년 12월 1일"],
        ),
    ],
)
def test_a_loosely_worded_request_gets_its_letter(ask, request_, filled):
    letter = "\n".join(line for line in ask(request_)["text"].splitlines() if line.startswith(">"))
    assert [fact for fact in filled if fact not in letter] == []


def test_jeju_is_both_a_province_and_a_city():
    labels = [find_region(text).label for text in ("제주", "제주시", "제주 제주시", "제주 서귀포시")]
    assert labels == ["제주", "제주 제주시", "제주 제주시", "제주 서귀포시"]
