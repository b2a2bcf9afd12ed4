import tomllib
from datetime import date
from pathlib import Path

import pytest

import housing.case
from housing.lease.model import Lease
from housing.register.model import Owner, Register, Right
from housing.report.build import build_report
from housing.report.facts import read_from
from housing.report.markdown import to_markdown
from housing.report.model import House

EOK = 100_000_000


def house(*, whole=True, **facts):
    mortgage = Right(section="을구", rank="1", kind="근저당권", amount=EOK, date=date(2019, 5, 2))
    register = Register(
        read="complete" if whole else "needs_confirmation",
        doubts=[] if whole else ["2쪽이 빠져 있습니다."],
        whole=whole,
        address="서울특별시 마포구 달빛동 1",
        use="다세대",
        owners=[Owner(name="문해든", share="1/1")],
        live=[mortgage],
    )
    lease = Lease(landlord="문해든", deposit=230_000_000, monthly_rent=0, end=date(2029, 1, 31))
    facts = {"deposit": lease.deposit, "price": 3 * EOK} | facts
    return House(date(2026, 12, 25), register=register, lease=lease, **facts)


def differing(report):
    return {point.id: point.detail for point in report.points if point.id.startswith("said_")}


@pytest.mark.parametrize("given", [None, EOK, 230_000_000])
def test_a_smaller_stated_deposit_is_not_reported_as_recovered(given):
    checked = house(said={"deposit": EOK}, deposit=given)
    report = build_report(checked)
    assert report.auction.deposit == 230_000_000 and "받지 못하는" in report.auction.summary
    detail = differing(report)["said_deposit"]
    assert "1억" in detail and "2억 3,000만" in detail
    assert detail in to_markdown(report, checked, "auction")


def test_a_what_if_deposit_is_kept():
    report = build_report(house(said={"deposit": 230_000_000}, deposit=EOK))
    assert report.auction.deposit == EOK and not differing(report)


@pytest.mark.parametrize(("said", "ahead"), [(0, EOK), (EOK // 2, EOK), (2 * EOK, 2 * EOK)])
def test_the_larger_mortgage_is_paid_first(said, ahead):
    report = build_report(house(said={"senior_claims": said, "monthly_rent": 300_000}))
    assert report.auction.rows[0].others == ahead
    assert set(differing(report)) == {"said_senior_claims", "said_monthly_rent"}


def test_part_of_a_register_contradicts_only_a_lower_sum():
    assert not differing(build_report(house(whole=False, said={"senior_claims": 2 * EOK})))
    assert differing(build_report(house(whole=False, said={"senior_claims": 0})))


def test_without_a_price_the_tenant_is_told_where_to_look():
    (question,) = build_report(house(price=None)).questions
    assert "안심전세" in question and "실거래가" in question


def test_the_papers_speak_in_the_keys_of_the_case():
    facts = read_from(house(said={"deposit": EOK}, deposit=EOK))
    declared = tomllib.loads((Path(housing.case.__file__).parent / "facts.toml").read_text("utf-8"))
    assert all(value in declared[key].get("choices", [value]) for key, value in facts.items())
    assert (facts["deposit"], facts["senior_claims"], facts["property"]) == (230_000_000, EOK, "villa")
    assert (facts["mortgage_date"], facts["lease_end"]) == ("2019-05-02", "2029-01-31")
    assert not {"senior_claims", "auction"} & set(read_from(house(whole=False)))
