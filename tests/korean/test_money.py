import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from korean.money import EOK, MAN, find_money, format_won, parse_won

seeded = settings(derandomize=True, deadline=None, max_examples=200)


@pytest.mark.parametrize(
    ("text", "won"),
    [
        ("2억5천", 250_000_000),
        ("2.3억", 230_000_000),
        ("2억5", 250_000_000),
        ("1억5600", 156_000_000),
        ("6억 8천 5백", 685_000_000),
        ("1억 6천500만원", 165_000_000),
        ("이억오천만원", 250_000_000),
        ("금 일억이천만원정", 120_000_000),
        ("금120,000,000원", 120_000_000),
        ("₩1,000,000", 1_000_000),
        ("2만3천원", 23_000),
        ("5천", 50_000_000),
        ("5천원", 5_000),
    ],
)
def test_amounts_as_people_write_them(text, won):
    assert parse_won(text) == won
    assert [money.won for money in find_money(f"보증금은 {text}입니다")] == [won]


@pytest.mark.parametrize(
    "text", ["제5조", "27.3.15 만기", "3만 명", "5천만 명", "천만에요", "사원", "이만 갈게요", ""]
)
def test_what_is_not_an_amount(text):
    assert find_money(text) == []
    assert parse_won(text) is None


@pytest.mark.parametrize(
    "text", ["3억 30년", "3억 4.2프로", "3억 2027.3.1", "3억 이자", "3억 천안", "3억 만기"]
)
def test_an_amount_does_not_swallow_what_follows(text):
    assert [money.won for money in find_money(text)] == [3 * EOK]


@seeded
@given(st.integers(0, 9999), st.integers(0, 9999), st.integers(0, 9999))
def test_a_formatted_amount_reads_back(eok, man, rest):
    won = eok * EOK + man * MAN + rest
    assert [money.won for money in find_money(f"모두 {format_won(won)}입니다")] == [won]


@seeded
@given(st.integers(1, 99), st.integers(1, 9999))
def test_hangul_numerals_read_as_their_digits(eok, man):
    def spell(number):
        places = zip(f"{number:04}", ("천", "백", "십", ""), strict=True)
        return "".join("일이삼사오육칠팔구"[int(digit) - 1] + unit for digit, unit in places if digit != "0")

    assert parse_won(f"{spell(eok)}억{spell(man)}만원") == eok * EOK + man * MAN


@seeded
@given(st.text("0123456789,. 억천백십만원조일이오₩", max_size=30))
def test_any_text_gives_ordered_spans(text):
    edges = [edge for money in find_money(text) for edge in (money.start, money.end)]
    assert edges == sorted(edges)
