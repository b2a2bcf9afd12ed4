"""Spreadsheets as offices keep them."""

import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from analytics import adding, registry
from analytics.sheets import tables
from bench import analyst_sheets
from bench.analyst import Case, verdict
from core.errors import InputError
from core.settings import Settings
from jipsabu import build_graph
from tests.analytics.conftest import talk
from tests.analytics.test_registering import db, saved
from tests.conftest import TODAY

EAST, WEST = "동부,임대,120\n동부,관리,30\n", "서부,임대,70\n서부,관리,45\n"
ROWS = [("동부", "임대", 120), ("동부", "관리", 30), ("서부", "임대", 70), ("서부", "관리", 45)]


def read(text):
    [sheet] = tables.read(saved(text)).values()
    return sheet


@pytest.mark.parametrize(
    ("body", "skipped"),
    [
        (f"{EAST}동부,소계,150\n{WEST}서부,소 계,115\n", "4, 7행"),
        (f"{EAST}{WEST},계,265\n", "6행"),
        (f"{EAST}동부 요약,,150\n{WEST}서부 요약,,115\n총합계,,265\n", "4, 7, 8행"),
        (f"{EAST}동부,계,150\n{WEST}서부,[소계(2건)],115\n", "4, 7행"),
        (f"전체,전체,265\n{EAST}{WEST}", "2행"),
        (f"{EAST},,150\n{WEST},,115\n,,265\n", "4, 7, 8행"),
        (f"{EAST}{WEST}2개 지사,,265\n평균,,66.25\n", "6, 7행"),
        ("동부,임대,120\n,관리,30\n,소계,150\n서부,임대,70\n,관리,45\n", "4행"),
    ],
)
def test_rows_of_totals_are_skipped_and_named(body, skipped):
    sheet = read(f"지사,항목,금액\n{body}")
    assert sheet.rows == ROWS
    assert f"합계·소계로 보고 건너뛰었습니다: {skipped}" in sheet.notes


def test_data_that_only_sounds_like_a_total_stays():
    sheet = read("팀,업무,시간\n가,설계,1\n가,회계,2\n나,기계,2\n나,회의 요약,7\n다,전체,8\n")
    assert len(sheet.rows) == 5
    assert sheet.notes[0].startswith("합계처럼 보이지만") and sheet.notes[0].endswith("6행")


@pytest.mark.parametrize(
    ("text", "values", "units"),
    [
        ('팀,예산\n가,1억\n나,"5,000만원"\n다,2억 5천\n', [10**8, 5 * 10**7, 25 * 10**7], {"예산": "원"}),
        ("팀,예산(만원)\n가,1.5억\n나,300\n", [15_000, 300], {"예산(만원)": "만원"}),
        ("(단위 : 천 원),,\n팀,인원,예산\n가,3,20\n", [20], {"예산": "천원"}),
        ("팀,인원,예산\n가,3명,20\n※ 단위: 백만원,,\n", [20], {"인원": "명", "예산": "백만원"}),
        ("팀,예산\n,(만원)\n가,20\n", [20], {"예산(만원)": "만원"}),
        ("팀,매출,,비용,\n,상반기,하반기,상반기,하반기\n가,1,2,3,4\n", [4], {}),
        ("팀,정산월\n가,2026.01\n나,2026.10\n", ["2026-01", "2026-10"], {}),
        ("팀,지급일\n가,26.01.05\n나,2026-02-03 (화)\n", ["2026-01-05", "2026-02-03"], {}),
    ],
)
def test_amounts_and_dates_keep_their_meaning(text, values, units):
    sheet = read(text)
    assert ([row[-1] for row in sheet.rows], sheet.units) == (values, units)


@pytest.mark.parametrize("cells", [("1억", "5000"), ("3개", "2박스"), ("$5", "300원"), ("500", "12.000")])
def test_a_column_of_unlike_units_is_refused(cells):
    with pytest.raises(InputError, match="단위"):
        read("팀,값\n가,{}\n나,{}\n".format(*cells))


def test_merged_headers_years_and_amounts():
    book = openpyxl.Workbook()
    page = book.active
    for row in [
        ("연도", "팀", "실적", None, "달성률"),
        (None, None, "계획", "결과"),
        (2026, "가", "1억", 4, 0.15),
        (None, "나", None, 6, 0.5),
    ]:
        page.append(row)
    for merged in ("A1:A2", "B1:B2", "C1:D1", "E1:E2", "A3:A4", "C3:C4"):
        page.merge_cells(merged)
    page["E3"].number_format = page["E4"].number_format = "0%"
    book.save("book.xlsx")
    [sheet] = tables.read(Path("book.xlsx")).values()
    assert sheet.columns == ["연도", "팀", "실적 계획", "실적 결과", "달성률"]
    assert sheet.rows == [(2026, "가", 10**8, 4, 15), (2026, "나", None, 6, 50)]


def test_a_column_for_each_month_becomes_rows():
    sheet = read("2026년 매출 (단위: 만원),,,,\n지사,1월,2월,3월,합계\n동부,1,2,4,7\n합계,1,2,4,7\n")
    assert (sheet.columns, sheet.units) == (["지사", "월", "매출"], {"매출": "만원"})
    assert sheet.rows == [("동부", "2026-01", 1), ("동부", "2026-02", 2), ("동부", "2026-03", 4)]


def test_a_roster_and_a_budget_are_not_misread(settings, graph):
    people = [
        ("김하나", "과장", "2026-01-05", "퇴사"),
        ("이두리", "사원", "2020-03-02", "재직"),
        ("박세찬", "과장", "2021-03-02", "재직"),
    ]
    adding.add_rows(
        settings,
        "명부",
        "t",
        ["성명", "부서", "직급", "입사일", "상태"],
        [(name, "개발팀", *rest) for name, *rest in people],
    )
    assert "**2명**" in talk(graph, "개발팀 과장 몇 명이야")["text"]
    assert "**3명**" in talk(graph, "개발팀 몇 명이야")["text"]
    assert "**1명**" in talk(graph, "사원 몇 명이야")["text"]
    assert talk(graph, "올해 퇴사한 사람 몇 명")["status"] == "needs_info"
    budget = [("가", 900, 90, 10.0), ("나", 50, 50, 100.0), ("다", 50, 10, 20.0)]
    adding.add_rows(settings, "사업비", "t", ["과제", "예산액", "집행액", "집행률"], budget)
    assert "**15%**" in talk(graph, "전체 집행률")["text"]


def test_db_add_says_what_it_did_and_the_answer_has_the_unit(graph):
    said = db("add", "지사", str(saved(f"(단위: 만원),,\n지사,항목,금액\n{EAST}{WEST},계,265\n"))).output
    assert "4행, 3열" in said and "건너뛰었습니다: 7행" in said and "만원" in said
    assert "**265만원**" in talk(graph, "금액 합계")["text"]


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    settings = Settings(home=folder, data_folder=folder, today=TODAY)
    with closing(sqlite3.connect(":memory:")) as plain:
        for name in registry.SAMPLES:
            registry.remove(settings, name)
        for file in analyst_sheets.write(folder, plain):
            adding.add(settings, file.stem, str(file))
        graph = build_graph(settings)
        yield graph, plain
        graph.storage.close()


@pytest.mark.parametrize(
    ("turns", "sql"),
    [
        ("팀별로 얼마 썼어?", "SELECT sum(amt) FROM x GROUP BY team"),
        ("현금으로 쓴 건수", "SELECT count(*) FROM x WHERE pay='현금'"),
        ("50만원 넘는 지출 몇 건", "SELECT count(*) FROM x WHERE amt>500"),
        (
            "회의비 상위 2명",
            "SELECT sum(amt) a FROM x WHERE item='회의비' GROUP BY who ORDER BY a DESC LIMIT 2",
        ),
        (
            "11월 출장비 >> 개발팀 회의비 얼마야",
            "SELECT sum(amt) FROM x WHERE team='개발팀' AND item='회의비'",
        ),
        ("1억 넘는 계약 지역별 건수", "SELECT count(*) FROM c WHERE amt>1e8 GROUP BY region"),
        ("계약금액 25억 넘는 고객사 몇 곳", "SELECT sum(amt) a FROM c GROUP BY client HAVING a>25e8"),
        ("현재 취소 안 된 계약은 몇 대야", "SELECT sum(qty) FROM c WHERE state<>'취소'"),
        ("하루 최대 지출", "SELECT sum(amt) a FROM x GROUP BY d ORDER BY a DESC LIMIT 1"),
        ("서울에서 계약한 건 몇 건", "SELECT count(*) FROM c WHERE region='서울'"),
        ("접대비 몇 건이고 얼마야", "SELECT count(*), sum(amt) FROM x WHERE item='접대비'"),
        ("대전 거래처 몇 곳", "SELECT count(DISTINCT client) FROM c WHERE region='대전'"),
    ],
)
def test_questions_on_a_ledger(office, turns, sql):
    graph, plain = office
    answer = talk(graph, *turns.split(" >> "))
    assert verdict(Case("", [], "any", sql), answer, plain) == "right", answer["text"]
