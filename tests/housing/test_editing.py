from datetime import date

import pytest
from langgraph.store.memory import InMemoryStore

from core import records
from core.case import Case, Value
from core.errors import InputError
from housing.case import editing, memory
from housing.case.facts import declared

TODAY = date(2026, 12, 25)
SAMPLES = {
    "money": 123_456_700,
    "percent": 4.25,
    "date": "2025-03-09",
    "months": 18,
    "area": 59.9,
    "count": 2,
    "age": 24,
    "place": "서울 관악구",
    "address": "서울 관악구 봉천로 12, 301호",
    "name": "남궁민수",
    "phone": "010-1234-5678",
}


@pytest.fixture
def store():
    return InMemoryStore()


def put(store, key, value):
    return editing.set_fact(store, "u", key, value, TODAY)


def keys(store):
    return [one.key for one in editing.entries(store, "u")]


@pytest.mark.parametrize(
    ("key", "typed", "raw"),
    [
        ("now.deposit", "1억5천", 150_000_000),
        ("now.deposit", "3000", 30_000_000),
        ("now.deposit", "삼천만 원", 30_000_000),
        ("now.deposit", "150,000,000", 150_000_000),
        ("now.deposit", "모름", "unknown"),
        ("now.monthly_rent", "0", 0),
        ("now.maintenance_fee", 70000, 70_000),
        ("now.lease_end", "3월 15일", "2027-03-15"),
        ("now.lease_end", "2027.3.15", "2027-03-15"),
        ("now.lease_end", "2027-3", "2027-03"),
        ("now.lease_end", "2027년", "2027"),
        ("now.lease_end", "내년 2월 말", "2027-02-28"),
        ("now.contract_date", "3월 15일", "2026-03-15"),
        ("now.term_months", "1년 반", 18),
        ("now.arrears_months", "두 달", 2),
        ("next.area_m2", "전용 10평", 33.06),
        ("age", "만 24세", 24),
        ("children", "2명", 2),
        ("married", True, "yes"),
        ("areas", "관악구, 동작구", "서울 관악구, 서울 동작구"),
    ],
)
def test_a_typed_value_is_read_for_its_kind(store, key, typed, raw):
    put(store, key, typed)
    (kept,) = editing.entries(store, "u")
    assert (kept.key, kept.raw, kept.source, kept.said_on) == (key, raw, "edited", "2026-12-25")


def test_every_fact_takes_back_its_own_words_and_its_raw_value(store):
    for fact in (one for one in declared().values() if one.scope in ("home", "person")):
        for raw in fact.choices or [SAMPLES[fact.kind]]:
            for given in (raw, fact.show(raw)):
                assert put(store, fact.slot("next"), given).raw == raw, (fact.key, given)


@pytest.mark.parametrize(
    ("key", "typed", "advice"),
    [
        *(("now.deposit", bad, "단위와 함께") for bad in ("", "많이", "2억 아니고 3억", "-5만 원", -5, True)),
        *(("now.maintenance_fee", bad, "단위와 함께") for bad in ("70000", "7.5", 1e30, float("nan"))),
        ("now.lease_end", "2027년 2월 30일", "달력에 없는"),
        ("now.lease_end", "2027-02-30", "달력에 없는"),
        ("now.lease_end", 3, "2027년 3월 15일"),
        ("now.term_months", "2", "6개월"),
        ("next.area_m2", "24평", "전용 18평"),
        ("age", "240", "만 나이"),
        ("now.region", "관악구, 동작구", "시·군·구"),
        ("now.deal", "아무거나", "전세"),
        ("now.tenant_name", "김민지 900101-1234567", "주민등록번호"),
        ("now.tenant_name", "김\x1b[2J", "이름"),
        ("now.address", "가" * 201, "200자"),
        ("deposit", "1억", "now.deposit 또는 next.deposit"),
        ("now.budget", "1억", "이름은 budget"),
        ("months_left", "2개월", "그 대화에서만"),
        ("colour", "1억", "그런 항목은 없습니다"),
    ],
)
def test_what_cannot_be_read_is_refused_with_advice(store, key, typed, advice):
    with pytest.raises(InputError, match=advice):
        put(store, key, typed)
    assert keys(store) == []


def test_an_edit_replaces_what_it_outdates_and_settles_a_difference_with_a_paper(store):
    differing = [Value(value=90_000_000, source="paper"), Value(value=80_000_000)]
    slots = {"now.deposit": differing, "areas": [Value(value="서울 관악구")], "age": [Value(value=30)]}
    memory.save(store, "u", Case(), Case(slots=slots))
    assert editing.entries(store, "u")[0].on_paper == "9,000만 원"
    assert put(store, "now.deposit", "8천").source == "edited"
    assert put(store, "areas", "동작구").value == "서울 동작구"
    put(store, "birth_date", "2002-01-05")
    assert keys(store) == ["now.deposit", "areas", "birth_date"]


def test_erasing_takes_one_fact_one_home_or_all(store):
    note = {"key": "budget", "label": "예산", "value": "1억~2억"}
    records.write(store, records.user_space("u", "memory"), "budget", note)
    for key in ("cash", "next.price", "next.deposit", "now.deposit", "now.monthly_rent"):
        put(store, key, "1억")
    assert editing.erase(store, "u", "now.monthly_rent") and editing.erase(store, "u", "next")
    assert not editing.erase(store, "u", "next") and not editing.erase(store, "other")
    assert keys(store) == ["now.deposit", "cash", "note:budget"]
    assert editing.erase(store, "u") and not [*records.scan(store)]
