"""Rules that changed or lapse on a date, and a place that was renamed."""

from dataclasses import replace
from datetime import date

import pytest

from tools import calc, registry

TODAY_S_RULE = "적용되는 기준으로"
NEW_YEAR = date(2027, 1, 2)
LOAN = {"region": "대구", "price": "7억", "annual_income": "5000만", "rate_pct": 4.5}
SECOND_HOME = {"price": "10억", "homes_after": 2, "temporary": True, "area_m2": 84}


def run(name, turn, day=None, **args):
    return registry.invoke(calc.member(f"calc_{name}"), args, replace(turn, today=day or turn.today))


def summary(result):
    return " ".join(result.data["lines"]["summary"])


@pytest.mark.parametrize("place", [{"region": "서울 마포구"}, {"regulated": True}, {"region": "경기"}, {}])
def test_two_regulated_homes_leave_two_years_to_sell(turn, place):
    result = run("acquisition_tax", turn, **SECOND_HOME, **place)
    assert result.calculations[0].results["total"] == 33_000_000
    assert "모두 조정대상지역에 있으면 기존 집을 새집 취득일부터 **2년**" in summary(result)
    assert "2026년 8월 26일까지 계약" in result.evidence[0].text and "5,000만 원" in result.evidence[0].text
    assert "처분 기한 자료는 원문이 아닌 2차 자료" in result.evidence[0].warning


def test_the_deadline_is_three_years_before_the_change_and_none_outside_the_area(turn):
    before = summary(run("acquisition_tax", turn, date(2026, 9, 30), **SECOND_HOME, region="서울"))
    assert "**3년**" in before and "2년" not in before
    assert "팔지 않아도" in summary(run("acquisition_tax", turn, **SECOND_HOME, region="대전"))


@pytest.mark.parametrize("change", [{"homes_after": 3}, {"company": True}])
def test_a_surcharged_purchase_is_not_called_temporary(turn, change):
    result = run("acquisition_tax", turn, **SECOND_HOME | change, region="서울")
    assert result.calculations[0].results["rate_pct"] == 12
    assert "중과하지 않았습니다" not in result.evidence[0].text


@pytest.mark.parametrize("name", ["전남광주통합특별시", "전남광주", "광주특별시"])
def test_the_city_or_county_decides_under_the_merged_name(turn, name):
    def small(place):
        return run("small_deposit", turn, region=f"{name} {place}", deposit="8000만", no_mortgage=True)

    places = ("순천시", "담양군", "영광", "북구", "광산구")
    protected = [small(place).calculations[0].results["protected"] for place in places]
    assert protected == [0, 0, 0, 28_000_000, 28_000_000]
    assert small("").missing


def test_a_lapsed_stress_rate_gives_both_ceilings(turn):
    last_day = run("loan_limit", turn, date(2026, 12, 31), **LOAN)
    assert last_day.calculations[0].results["max_loan"] == 301_820_987
    assert TODAY_S_RULE in last_day.evidence[0].text
    after = run("loan_limit", turn, NEW_YEAR, **LOAN)
    assert after.calculations[0].results["max_loan"] == 277_986_023
    assert "2026년 12월 31일까지 적용되던" in summary(after) and "301,820,987원" in summary(after)
    assert TODAY_S_RULE not in after.evidence[0].text


@pytest.mark.parametrize(
    "change", [{"region": "서울"}, {"annual_income": None}, {"rate_type": "fixed"}, {"stress_pct": 1}]
)
def test_the_lapse_is_not_mentioned_where_the_rate_is_not_used(turn, change):
    [evidence] = run("loan_limit", turn, NEW_YEAR, **LOAN | change).evidence
    assert "적용되던" not in evidence.text + evidence.warning and TODAY_S_RULE in evidence.text


def test_an_operator_s_newer_row_ends_the_lapse(settings, turn):
    row = '[[lending]]\nstart = 2027-01-01\nchecked = 2027-01-01\nconfidence = "primary"\n'
    (settings.folder("rules") / "local.toml").write_text(row, "utf-8")
    result = run("loan_limit", turn, NEW_YEAR, **LOAN)
    assert result.calculations[0].results["max_loan"] == 301_820_987 and "적용되던" not in summary(result)


def test_a_row_that_lapsed_whole_is_named_in_the_summary(turn):
    result = run("acquisition_tax", turn, date(2029, 1, 1), price="3억", first_home=True)
    assert "생애최초 취득세 감면 기준은 2028년 12월 31일까지" in summary(result)
    assert TODAY_S_RULE not in result.evidence[0].text
