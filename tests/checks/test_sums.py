from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench import falsified
from checks import expressions, grounding
from core.evidence import Evidence
from core.reasoning import Draft, Exchange
from reasoners.model import drafts

NAMES = date(2026, 12, 25), {"deposit": "2억 원", "months": "6개월"}
RULE = Evidence(kind="guide", title="안내", text="법정이율은 연 5%입니다. 신고는 60일 이내에 합니다.")


def faults(turn, text, question="보증금은 1억 2천이고 잔금일은 2027년 1월 15일이에요", evidence=RULE):
    turn = replace(turn, question=question)
    report = grounding.check(turn, drafts.answer(turn, text, "answered"), [evidence])
    return [problem.detail for problem in report.problems]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2만 3천 원 × 48개월", "110만 4,000원"),
        ("(4억 원 - 3억 2천만 원) * 5.25% / 12 * 2년", "840만 원"),
        ("2억 원 + 5%", "2억 1,000만 원"),
        ("2억 1천만 원 ÷ 1억 6천만 원", "131.25%"),
        ("min(3,400만 원,1억 원 / 2)", "3,400만 원"),
        ("2027-01-15 + 60일", "2027년 3월 16일"),
        ("2026년 11월 30일 + 3개월", "2027년 2월 28일"),
        ("1월 8일 - today", "14일"),
        ("months(2021-10-02, today)", "5년 2개월"),
        ("1,200,000 - 350,000", "850,000"),
    ],
)
def test_an_expression_is_replaced_by_its_value(expression, value):
    assert expressions.fill_in(f"약 {{{{{expression}}}}}입니다.", *NAMES) == (
        f"약 {value}입니다.",
        [expression],
    )


def test_an_expression_may_name_the_cases_facts():
    assert expressions.fill_in("{{deposit × 6% ÷ 12 × months}}", *NAMES) == (
        "600만 원",
        ["2억 원 × 6% ÷ 12 × 6개월"],
    )


def test_a_unit_written_after_an_expression_is_not_doubled():
    assert expressions.fill_in("{{1만 원 × 2}} 원이고 {{30 × 2}}원", *NAMES)[0] == "2만 원이고 60원"


@pytest.mark.parametrize(
    "expression",
    ["len('a')", "9 ** 9", "1억 원 / 0", "rent × 2", "1억 원 + 3일", "2027-02-30 + 1일", "(", ""],
)
def test_a_bad_expression_is_a_fault(turn, expression):
    assert any(
        "계산하지 못했습니다" in detail for detail in faults(turn, f"값은 {{{{{expression}}}}}입니다.")
    )


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"+-×÷(),.09", "1억 원", "5%", "3개월", "99999년", "today", "max("]), max_size=8
    )
)
def test_no_expression_raises(parts):
    text, sums = expressions.fill_in("{{" + " ".join(parts) + "}}", *NAMES)
    assert ("{{" in text) != bool(sums)


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("한 달 이자는 {{1억 2천만 원 × 5% ÷ 12}}입니다.", True),
        ("한 달 이자는 {{1억 2천만 원 × 7% ÷ 12}}입니다.", False),
        ("한 달 이자는 {{1억 3천만 원 × 5% ÷ 12}}입니다.", False),
        ("**{{2027-01-15 + 60일}}**까지 신고하세요.", True),
        ("**{{2027-01-15 + 90일}}**까지 신고하세요.", False),
        ("이율은 {{5% + 5%}}까지 가능합니다.", False),
        ("{{1억 2천만 원 × 2}}까지 보호받습니다.", False),
        ("1억 2천만 원 × 5% ÷ 12 = 50만 원입니다.", True),
        ("1억 2천만 원 × 5% ÷ 12 = 1억 2천만 원입니다.", False),
        ("잔금일은 2027년 1월 15일(금)입니다.", True),
        ("잔금일은 2027년 1월 15일(토)입니다.", False),
        ("사흘 안에 답이 없으면 다시 연락하세요.", True),
        ("사흘 안에 신고하세요.", False),
        ("On a deposit of 120 million won, 5% a year is 6,000,000 won.", True),
        ("On a deposit of 120 million won, 5% a year is 7,000,000 won.", False),
        ("File within 60 days of January 15, that is by March 16, 2027.", True),
        ("File within 60 days of January 15, that is by March 18, 2027.", False),
    ],
)
def test_a_sum_passes_only_when_it_is_right_and_its_operands_are_known(turn, text, passes):
    question = "Please answer in English: 보증금은 1억 2천이고 잔금일은 2027년 1월 15일이에요"
    assert (faults(turn, text, question) == []) == passes


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("만기까지 약 4개월 남았습니다.", True),
        ("만기까지 약 6개월 남았습니다.", False),
        ("10만 원 인상이면 1년에 {{10만 원 × 12}}을 더 냅니다.", True),
        ("15만 원 인상이면 1년에 {{15만 원 × 12}}을 더 냅니다.", False),
    ],
)
def test_what_the_users_own_figures_imply_may_be_said(turn, text, passes):
    assert (faults(turn, text, "월세 60인데 70으로 올린대요. 만기는 내년 4월 20일") == []) == passes


def test_plainly_written_sums_pass_and_their_slips_do_not(turn):
    counts = falsified.measure_sums(turn)
    assert counts["right"][0] == 0 and counts["wrong"][0] >= 0.95 * counts["wrong"][1] > 60


def test_a_figure_of_an_earlier_answer_may_be_repeated(turn):
    text = "말씀드린 2027년 2월 9일까지 알리세요."
    earlier = Exchange("언제까지요?", "**2027년 2월 9일**까지 알려야 합니다.", {}, {})
    assert faults(turn, text) and not faults(replace(turn, history=[earlier]), text)


def test_a_query_that_ends_before_a_day_covers_its_eve(turn):
    query = Evidence(
        kind="query", title="매출", text="SELECT 1 WHERE day >= '2013-01-01' AND day < '2014-01-01'"
    )
    assert not faults(turn, "2013년 1월 1일부터 12월 31일까지입니다.", "작년 매출", query)
    assert faults(turn, "2013년 1월 1일부터 12월 30일까지입니다.", "작년 매출", query)


def test_counting_by_hand_may_not_move_a_calculated_deadline(turn):
    text = "만기 2027년 3월 9일의 2개월 전까지이므로 **2027년 1월 8일**이 마지막 날입니다."
    result = Evidence(kind="calculation", title="만기", text=text)
    draft = "기한은 **2027년 1월 8일**입니다.\n\n## 상세 설명\n2027년 3월 9일의 2개월 전인 {}까지 알리세요."
    assert not faults(turn, draft.format("1월 8일"), evidence=result)
    assert faults(turn, draft.format("1월 9일"), evidence=result)


def test_only_what_was_checked_is_counted(turn):
    text = "## 핵심 요약\n보증금 1억 2천만 원에 연 5%면 600만 원입니다. 사흘 안에 답이 없으면 연락하세요."
    report = grounding.check(
        replace(turn, question="보증금 1억 2천"), Draft(text=text, author="model"), [RULE]
    )
    assert report.passed == [
        "금액·비율·기간·날짜 1건을 근거와 대조했습니다.",
        "계산한 값 1건을 검산했습니다.",
    ]
