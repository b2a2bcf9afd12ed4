import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.laws import manifest
from ingest.laws.citations import find_case_numbers, find_citations

HOME, SHOP = "주택임대차보호법", "상가건물 임대차보호법"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("주임법 6조의3 보여줘", [(HOME, "제6조의3")]),
        ("민법623조", [("민법", "제623조")]),
        ("난민법 제623조", [("난민법", "제623조")]),
        ("일본 민법 601조", [("일본 민법", "제601조")]),
        (
            "「주택임대차보호법」 제7조 및 같은 법 시행령 제99조",
            [(HOME, "제7조"), (f"{HOME} 시행령", "제99조")],
        ),
        (
            "상가 임대차 보호법 제10조의4①과 동법 시행령 제2조",
            [(SHOP, "제10조의4"), (f"{SHOP} 시행령", "제2조")],
        ),
        ("주임법 시행령 제8조와 법 제7조", [(f"{HOME} 시행령", "제8조"), (HOME, "제7조")]),
        ("(주택임대차보호법 제6조의3 제1항 제8호, 제6조의2)", [(HOME, "제6조의3"), (HOME, "제6조의2")]),
        ("구 상임법(2018. 10. 16. 개정되기 전의 것) 제10조", [(SHOP, "제10조")]),
        ("**민법** 제623조(임대인의 의무), 제626조", [("민법", "제623조"), ("민법", "제626조")]),
        ("민법에 따르면 같은 법 제618조가", [("민법", "제618조")]),
        ("공인중개사법 시행규칙 [별표 1]", [("공인중개사법 시행규칙", "별표 1")]),
        ("보증금보호 특별법 제3조", [("보증금보호 특별법", "제3조")]),
        ("제7조의 5% 상한, 제4조의 2년", [(None, "제7조"), (None, "제4조")]),
        ("계약서 제4조", [(None, "제4조")]),
        ("예산 3조 원으로 1조건을 걸고 27조를 썼다", []),
    ],
)
def test_citations_are_read_as_a_lawyer_would(text, expected):
    assert [(c.law, c.article) for c in find_citations(text)] == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    law=st.sampled_from(sorted(manifest.laws())),
    number=st.integers(1, 1200),
    branch=st.sampled_from(["", "의2", "의13"]),
    shape=st.sampled_from(["{} {}", "「{}」 {}", "{}{}", "『{}』의 {}"]),
    before=st.sampled_from(["", "근거는 ", "(", "보증금 2억 원은 "]),
    after=st.sampled_from(["", "에 따라", " 제2항)", "입니다."]),
)
def test_every_known_law_is_found_with_its_span(law, number, branch, shape, before, after):
    written = shape.format(law, f"제{number}조{branch}")
    [found] = find_citations(text := before + written + after)
    assert (found.law, found.article) == (law, f"제{number}조{branch}")
    assert text[found.start : found.end] == written


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*"제조의13 (「」),법영", "같은 법", "시행령", "민법", "별표"])).map("".join))
def test_spans_never_overlap(text):
    ends = [position for found in find_citations(text) for position in (found.start, found.end)]
    assert ends == sorted(ends)


def test_case_numbers_are_told_from_dates_and_amounts():
    assert find_case_numbers("대법원 2019다296172, 296189 판결과 86다카164") == [
        "2019다296172",
        "2019다296189",
        "86다카164",
    ]
    assert find_case_numbers("법제처 해석례 23-0227") == ["23-0227"]
    assert find_case_numbers("23-0227번지, 월세 50도 60만원도, 보증금 2000나 3000") == []


def test_a_long_run_of_nameless_citations_is_not_searched_again_for_each(monkeypatch):
    from ingest.laws import citations

    searched = []
    monkeypatch.setattr(citations, "named_laws", lambda text: searched.append(len(text)) or [])
    text = "및 같은)법 시행령 제9조의2 제1항" * 400
    assert len(citations.find_citations(text)) == 400 and sum(searched) < 4 * len(text)
