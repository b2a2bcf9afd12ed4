from datetime import date

import pytest

from housing.files.reading import Facts, read_pasted
from housing.records.reader import named_record
from housing.report.build import build_report
from housing.report.facts import read_from
from housing.report.houses import Paper, houses
from housing.report.markdown import to_markdown
from jipsabu.web.report import render_report
from tests.housing.test_conversation import CLEAR

LEDGER = """일반건축물대장(갑) {stamp}
고유번호 4812310100-1-00410007 호수/가구수/세대수 0호/6가구/0세대
대지위치 경상남도 창원시 성산구 달빛동 지번 {lot}
주용도 단독주택(다가구주택)
주1 1층 철근콘크리트구조 제1종근린생활시설(소매점) 80.2
주1 2층 철근콘크리트구조 다가구주택(3가구) 95.4
변동사항
2019.5.2. 고시원에서 용도변경
{history}
"""
FIXED_DATES = """확정일자 부여현황
소재지: 경상남도 창원시 성산구 달빛동 41-7
요청기간: 2016.12.24 ~ 2026.12.24
순번 | 호수 | 부여일 | 부여번호 | 임대차기간 | 보증금 | 차임
1 | 201호 | 2022.03.02 | 2022-0311 | 2022.03.10 ~ 2024.03.09 | 80,000,000 | 0
2 | 201호 | 2024.03.04 | 2024-0290 | 2024.03.10 ~ 2026.03.09 | 84,000,000 | 0
3 | 202호 | 2025.06.02 | 2025-0712 | 2025.06.10 ~
2027.06.09 | 20,000,000 | 450,000
4 | 301호 | 2026.08.03 | 2026-0904 | 2026.08.10 ~ 2028.08.09 | 1억 2,000만원 | 0
발급일 2026년 12월 24일
"""
HOUSEHOLDS = """전입세대확인서
발급일자: 2026년 12월 24일
신청주소: 경상남도 창원시 성산구 달빛동 41-7
순번 세대주 성명 전입일자 등록구분 최초전입자 전입일자 동거인 수
{rows}
"""
NOTICE = """달빛지방법원
통 지 서
사건 2026타경7710 부동산강제경매
임차인은 배당요구의 종기인 {day}까지 권리신고 및 배당요구를 하여야 합니다.
"""
SPECIFICATION = """달 빛 지 방 법 원
매각물건명세서
사건 | 2026타경7710 부동산강제경매 | 작성일자 | 2026.11.02
최선순위 설정 | 2021.4.5. 근저당권 | 배당요구종기 | 2026.10.19
점유자 성명 | 점유부분 | 점유의 권원 | 임대차기간 | 보증금 | 전입신고일자 | 확정일자
배은솔 | 201호 | 주거 임차인 | 2022.03.10~2024.03.09 | 80,000,000 | 2022.03.10 | 2022.03.11
<비고> 배은솔: 2024.3.4. 보증금 4,000,000원 증액
"""


def ledger(stamp="", history="", lot="41-7"):
    return LEDGER.format(stamp=stamp, history=history, lot=lot)


def checked(*texts, **facts):
    (house,) = houses(
        [Paper(f"{n}.txt", read_pasted(text)) for n, text in enumerate(texts)], date(2026, 12, 25)
    )
    vars(house).update(facts)
    report = build_report(house)
    return house, report, {point.id: point for point in report.points}


@pytest.mark.parametrize(
    ("stamp", "history", "violation"),
    [
        ("위반건축물", "", True),
        ("", "2023.1.9. 위반건축물 표기(옥상 증축)", True),
        ("", "2023.1.9. 위반건축물 표기(옥상 증축)\n2024.2.1. 위반건축물 표기 해제", False),
        ("", "", False),
    ],
)
def test_a_ledger_gives_its_present_state(stamp, history, violation):
    house, report, points = checked(ledger(stamp, history))
    assert set(points) == {"ledger_mixed", "shared_house", *["위반건축물"] * violation}
    assert "건축물대장" in report.headline[0] and "등기부" in report.questions[0]
    assert read_from(house) == {"property": "multi_household"}


def test_a_unit_is_judged_by_its_own_part():
    unit = "집합건축물대장(전유부, 갑)\n대지위치 경상남도 창원시 성산구 달빛동 지번 41-7\n"
    unit += "전유부분\n층별 용도\n주 2층 {} 41.5\n"
    rest = "공용부분\n주 1층 근린생활시설 계단실 4.1\n발급일 2026년 12월 24일"
    assert set(checked(unit.format("다세대주택") + rest)[2]) == set()
    assert set(checked(unit.format("제2종근린생활시설") + rest)[2]) == {"ledger_shop"}


def test_a_violation_fails_the_guarantee_unless_the_ledger_is_another_houses():
    assert "위반건축물" in checked(CLEAR, ledger("위반건축물"))[1].guarantee.summary
    _, report, points = checked(CLEAR, ledger("위반건축물", lot="99"))
    assert "elsewhere" in points and "위반건축물" not in {*points, *report.guarantee.summary.split()}


@pytest.mark.parametrize(("moved_in", "ahead"), [(None, 224_000_000), (date(2026, 1, 5), 104_000_000)])
def test_earlier_deposits_are_paid_first(moved_in, ahead):
    house, report, _ = checked(CLEAR, FIXED_DATES, deposit=200_000_000, price=400_000_000, moved_in=moved_in)
    assert read_from(house)["other_deposits"] == report.auction.rows[0].others == ahead
    for shown in (to_markdown(report, house), render_report(report.model_dump())):
        assert "202호, 보증금 2,000만 원" in shown and "원본과 같은지" in shown


def test_a_lower_stated_sum_of_deposits_is_a_point():
    said = {"other_deposits": 50_000_000}
    _, report, points = checked(CLEAR, FIXED_DATES, deposit=200_000_000, price=400_000_000, said=said, **said)
    assert "2억 2,400만" in points["said_other_deposits"].detail
    assert report.auction.rows[0].others == 224_000_000


def test_a_list_with_an_unread_amount_gives_no_total():
    house, _, points = checked(FIXED_DATES.replace("1억 2,000만원", "###"))
    assert "other_deposits" not in read_from(house) and "이상" in points["earlier_tenants"].detail


def test_households():
    rows = "1 배** 2022-03-10 거주자 배** 2022-03-10 1\n2 길** 2025-06-10 거주자 표** 2021-01-04 0"
    house, _, points = checked(HOUSEHOLDS.format(rows=rows))
    assert "2곳" in points["households"].title and house.records[0].tenancies[1].since == date(2021, 1, 4)
    assert checked(HOUSEHOLDS.format(rows="해당주소의 세대주가 존재하지 않음"))[0].records[0].tenancies == []


def test_the_deadline_of_an_auction_leads():
    house, report, _ = checked(NOTICE.format(day="2027. 1. 4."))
    assert read_from(house) == {"auction": "yes", "demand_deadline": "2027-01-04"}
    assert "10일 남았습니다" in " ".join(report.headline) and "배당요구" in report.next_steps[0]


def test_a_sale_specification():
    house, _, points = checked(SPECIFICATION)
    (record,) = house.records
    assert {"경매개시결정", "deadline_passed"} <= set(points)
    assert (record.first_security, [row.deposit for row in record.tenancies]) == (
        date(2021, 4, 5),
        [80_000_000],
    )
    assert "배은솔" not in record.model_dump_json()


def test_a_paper_that_is_not_read_is_named_with_what_to_look_for():
    _, report, points = checked("신탁원부 제2024-7호\n위탁자 문해든\n수탁자 한들신탁\n2024년 1월 2일")
    assert not points and "읽지 못했습니다" in report.headline[0] and "우선수익자" in report.records[0].note
    assert Facts(record=named_record("건축물대장 (2)")).read == "unreadable"


@pytest.mark.parametrize(
    "text",
    [
        "매각물건명세서 받았는데 2026타경7710 배당요구 종기가 2027.1.4.래요",
        "건축물대장 보는 법\n대지위치와 주용도, 변동사항을 봅니다.\n2026.1.2. 작성",
        "입주 안내문\n2026.1.2.부터 입주합니다.",
    ],
)
def test_talk_about_a_paper_is_not_one(text):
    assert read_pasted(text).kind == "unknown"
