from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.figures import find_figures
from checks.sentences import split


def read(text):
    return [(figure.kind, figure.value) for figure in find_figures(text)]


@pytest.mark.parametrize(
    ("notations", "kind", "value"),
    [
        (
            ["5%", "5퍼센트", "5프로", "오 퍼센트", "20분의 1", "1/20", "100분의 5", "1천분의 50", "**5**%"],
            "percent",
            5,
        ),
        (["1억 6천500만원", "1억 6,500만 원", "165,000,000원", "1.65억"], "won", 165_000_000),
        (["3개월", "3월", "석 달", "세 달", "삼 개월", "3기분"], "months", 3),
        (["1년 6개월", "18개월", "1.5년"], "months", 18),
        (["2회", "두 번까지"], "count", 2),
        (["14일", "2주", "십사 일", "두 주 안에"], "days", 14),
        (["2027-02-28", "2027년 2월 28일", "2027. 2. 28.", "27.2.28"], "date", (2027, 2, 28)),
    ],
)
def test_notations_agree(notations, kind, value):
    assert [read(text) for text in notations] == [[(kind, value)]] * len(notations)


def test_names_are_not_figures():
    assert (
        read("제6조의3 제1항 제8호, 2023다258672, 1566-9009, 297쪽, 1세대 1주택, https://x.kr/2024-01-02")
        == []
    )


def test_a_range_has_two_figures():
    assert read("1~3%") == [("percent", Decimal(1)), ("percent", Decimal(3))]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("0123456789,./-%~ 년월일개달주억만천원분의제조", max_size=30))
def test_figures_are_in_order_and_never_overlap(text):
    figures = find_figures(text, bare=True)
    edges = [edge for figure in figures for edge in (figure.start, figure.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


def test_a_sentence_of_many_numbers_is_read_whole():
    (sentence,) = split("20같은 " * 1500, bare=True)
    assert len(sentence.mentions) == 1500 and all(len(mention.near) < 20 for mention in sentence.mentions)
