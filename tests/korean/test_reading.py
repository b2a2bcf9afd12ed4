import pytest

from korean.mentions import find_mentions
from korean.morphemes import analyse
from korean.particles import settle
from korean.polarity import polarity
from korean.quantities import normalise
from korean.spoken_dates import complete
from tests.conftest import TODAY


@pytest.mark.parametrize(
    ("words", "tense", "day"),
    [
        ("내년 3월 말", None, "2027-03-31"),
        ("27.3.15", None, "2027-03-15"),
        ("2027-03-15", None, "2027-03-15"),
        ("담달 10일", None, "2027-01-10"),
        ("3월 2일", "past", "2026-03-02"),
        ("3월 2일", "future", "2027-03-02"),
        ("어제", None, "2026-12-24"),
        ("두 달 전에", None, "2026-10"),
        ("2019년 5월", None, "2019-05"),
    ],
)
def test_a_date_keeps_its_precision(words, tense, day):
    (mention,) = find_mentions(normalise(words), TODAY)
    assert complete(mention.value, TODAY, tense=tense) == day


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("천에 오십", [("number", 1000), ("number", 50)]),
        ("석 달 밀렸어요", [("months", 3)]),
        ("서른두 살이고 애 둘", [("age", 32), ("count", 2)]),
        ("전용 59 3층", [("area", 59)]),
        ("104동 1502호는 3억8천", [("money", 380_000_000)]),
    ],
)
def test_quantities_are_told_apart(words, found):
    assert [(m.kind, m.value) for m in find_mentions(normalise(words), TODAY) if m.kind != "name"] == found


def test_a_run_on_is_split_and_each_clause_has_its_polarity():
    analysis = analyse("전입은 했는데 확정일자는 안받았어요 지금 받으면 보호되나요")
    assert len(analysis.sentences) == 2
    assert [polarity(clause).code for clause in analysis.clauses] == ["P", "DP", "S", "A"]


def test_particles_follow_the_last_sound():
    assert (
        settle("월세은(는) 3억 원(으)로, 서울(으)로, ‘보증금’을(를)")
        == "월세는 3억 원으로, 서울로, ‘보증금’을"
    )
