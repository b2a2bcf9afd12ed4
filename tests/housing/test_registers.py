import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.house import as_truth
from bench.register_printer import Printer
from bench.synthetic_registers import History
from core.privacy import mask
from housing.files.reading import read_file, read_pasted
from housing.register.model import Cell, Line
from housing.register.reader import read_lines, read_text
from housing.register.spelling import respell
from housing.report.build import build_report
from housing.report.model import House
from tests import needs

TYPED = [*(f"{n:02}.pdf" for n in range(1, 13)), "03_paste.txt", "04_paste.txt"]
OWNER = ("1", "소유권보존", "2010년1월4일\n제11호", "", "소유자 문해든 770315-*******")
MORTGAGE = ("1", "근저당권설정", "2015년3월2일\n제52호", "", "채권최고액 금60,000,000원\n근저당권자 달빛은행")


def specimen(shared, name):
    path = shared / "specimens" / "registers" / name
    return path.read_bytes(), json.loads(path.with_suffix(".json").read_text("utf-8"))


def assert_matches(register, truth):
    owners = {owner["name"]: owner["share"] for owner in truth["owners"]}
    assert as_truth(register) == {"owners": owners, "live": truth["live"]}
    assert [r.model_dump(include={"section", "rank", "kind"}) for r in register.cancelled] == truth[
        "cancelled"
    ]
    assert register.mortgage_total == truth["mortgage_total"]


def ruled(first=(OWNER,), second=(), struck=()):
    def rows(entries):
        return [
            Line(cells=[Cell(text=text, kept="" if entry in struck else text) for text in entry])
            for entry in entries
        ]

    def loose(*texts):
        return [Line(cells=[Cell.of(text)]) for text in texts]

    top = loose("등기사항전부증명서(말소사항 포함)", "【 표 제 부 】", "【 갑 구 】")
    rights = rows(second) or loose("기록사항 없음")
    return read_lines([*top, *rows(first), *loose("【 을 구 】"), *rights, *loose("-- 이 하 여 백 --")])


def entry(rank, purpose, details=""):
    return rank, purpose, "2020년5월6일\n제77호", "", details


@pytest.mark.parametrize("name", TYPED)
def test_specimens_match_their_truth(shared, name):
    data, truth = specimen(shared, name)
    facts = read_file(name, data)[1]
    assert facts.read == "complete"
    assert_matches(facts.registers[0], truth)


def test_a_skewed_scan_is_read_and_shown_for_confirmation(shared):
    needs.program("tesseract")
    data, truth = specimen(shared, "06_scanbw.pdf")
    facts = read_file("a.pdf", data)[1]
    assert facts.read == "needs_confirmation"
    assert_matches(facts.registers[0], truth)


def test_a_missing_page_gives_no_total(shared):
    register = read_file("a.pdf", specimen(shared, "03_missing.pdf")[0])[1].registers[0]
    assert register.read != "complete" and register.mortgage_total is None
    assert "3쪽 중 2쪽" in register.doubts[0]


def test_a_broken_font_map_is_read_by_ocr(shared):
    needs.program("tesseract")
    data, truth = specimen(shared, "12.pdf")
    facts = read_file("a.pdf", data.replace(b"/ToUnicode", b"/ToUnicodX"))[1]
    assert facts.read == "needs_confirmation"
    assert as_truth(facts.registers[0])["live"] == truth["live"]


def test_spaced_out_ocr_keeps_the_amount_with_its_rank():
    cells = ["2.", "근 저 당 권 설 정", "2015 년 3 월 2 일", "", "체 권 최 고 액 금120.000,000 인"]
    row = respell(Line(cells=[Cell.of(text) for text in cells], ocr=True))
    register = read_lines([Line(cells=[Cell.of("【 을 구 】")]), row])
    assert [(right.rank, right.amount) for right in register.live] == [("2", 120_000_000)]
    assert register.read == "needs_confirmation"


@pytest.mark.parametrize(("seed", "pictured"), [(20128, False), (5012, True)])
def test_other_geometry_and_contents(seed, pictured):
    history = History(seed)
    printer = Printer(history, seed)
    facts = read_file("a.pdf", printer.pdf(pictured=pictured))[1]
    assert (facts.read, as_truth(facts.registers[0])) == ("complete", history.truth)
    assert read_file("a.pdf", printer.pdf(without=printer.numbered))[1].read != "complete"


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 10**6), st.booleans(), st.data())
def test_a_paste_is_right_and_a_missing_page_noticed(seed, by_cell, data):
    history = History(seed)
    printer = Printer(history, seed)
    register = read_text(mask(printer.paste(by_cell=by_cell)))[0]
    assert (register.read, as_truth(register)) == ("complete", history.truth)
    page = data.draw(st.integers(1, printer.numbered))
    assert read_pasted(printer.paste(by_cell=by_cell, without=page)).read != "complete"


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(st.text("0123-()번 \n금원,근저당권설정말소년월일제호【갑을구】", max_size=30), max_size=6),
    st.data(),
)
def test_debris_in_a_paste_never_crashes(debris, data):
    lines = Printer(History(1), 1).paste(by_cell=False).split("\n")
    for piece in debris:
        lines.insert(data.draw(st.integers(0, len(lines))), piece)
    register = read_text("\n".join(lines))[0]
    assert bool(register.doubts) == (register.read != "complete")


@pytest.mark.parametrize(
    ("later", "amount"),
    [
        (entry("1-1", "1번근저당권변경", "채권최고액 금일억이천만원정"), 120_000_000),
        (entry("2", "1번근저당권변경", "채권최고액 금90,000,000원"), 90_000_000),
        (entry("1-1", "1번근저당권부질권", "채권최고액 금10,000,000원\n채권자 한들캐피탈"), 60_000_000),
        (entry("1-1", "1번근저당권일부이전", "양도액 금5,000,000원\n근저당권자 한들캐피탈"), 60_000_000),
    ],
)
def test_only_a_change_moves_the_amount(later, amount):
    register = ruled(second=[MORTGAGE, later])
    assert (register.read, register.mortgage_total, len(register.live)) == ("complete", amount, 1)


@pytest.mark.parametrize(
    "second",
    [
        [MORTGAGE, entry("2", "1번근저당권설정등기일부말소")],
        [MORTGAGE, entry("2", "1번전세권설정등기말소")],
        [MORTGAGE, entry("2", "1번근저당권부질권등기말소")],
        [MORTGAGE, entry("2", "1번근저당권설정등기말소"), entry("3", "1번근저당권설정등기회복")],
        [MORTGAGE, entry("3", "전세권설정", "전세금 금1,000,000원")],
        [entry("1", "근저당권설정", "채권최고액 미화 금50,000달러")],
        [entry("1", "처음보는권리설정", "권리자 한들캐피탈")],
    ],
)
def test_what_is_unclear_stays_live_and_is_not_complete(second):
    register = ruled(second=second)
    assert register.read == "needs_confirmation" and register.live[0].rank == "1"


def test_a_strike_without_a_cancelling_row_is_queried():
    register = ruled(second=[MORTGAGE], struck=[MORTGAGE])
    assert (register.read, register.mortgage_total) == ("needs_confirmation", None)


def test_a_summary_that_disagrees_is_noticed(shared):
    text = specimen(shared, "03_paste.txt")[0].decode()
    register = read_text(text.replace("금72,000,000원", "금27,000,000원", 1))[0]
    assert register.read == "needs_confirmation" and "요약과 다릅니다" in register.doubts[0]


def test_owners_follow_a_cancelled_sale_and_a_new_name():
    sale = entry("2", "소유권이전", "소유자 배은솔 810920-*******")
    renamed = entry("1-1", "1번등기명의인표시변경", "문해든의 성명(명칭) 문새봄")
    register = ruled(first=[OWNER, renamed, sale, entry("3", "2번소유권이전등기말소")], struck=[sale])
    assert (register.read, [owner.name for owner in register.owners]) == ("complete", ["문새봄"])


def test_two_certificates_in_one_file_are_kept_apart(shared):
    text = "\n".join(specimen(shared, name)[0].decode() for name in TYPED[-2:])
    facts = read_pasted(text)
    assert [register.mortgage_total for register in facts.registers] == [417_000_000, 138_000_000]
    assert facts.read != "complete"


def pasted(first, second="기록사항 없음"):
    top = "등기사항전부증명서(말소사항 포함)\n【 표 제 부 】\n【 갑 구 】 ( 소유권에 관한 사항 )"
    owner = "1 소유권보존 2010년1월4일 소유자 문해든 770315-*******\n제11호 경상남도 김해시 물결로 7"
    rights = f"【 을 구 】 ( 소유권 이외의 권리에 관한 사항 )\n{second}"
    return read_text(f"{top}\n{owner}\n{first}\n{rights}\n-- 이 하 여 백 --")[0]


def test_a_purpose_that_wraps_inside_a_share():
    register = pasted(
        "2 소유권일부이전 2012년2월6일 2012년2월1일 공유자 지분 2분의 1\n제21호 증여 배은솔 810920-*******\n"
        "3 1번문해든 2014년3월7일 2014년3월1일 공유자 지분 4분의 1\n"
        "지분2분의 제31호 협의분할에 의한 길도하 900101-*******\n"
        "1 중 일부(4분의 상속 경상남도 김해시 물결로\n1)이전 9"
    )
    assert register.read == "complete"
    assert as_truth(register)["owners"] == {"문해든": "1/4", "배은솔": "1/2", "길도하": "1/4"}


def test_a_pledge_four_levels_deep_is_cancelled_without_the_mortgage():
    pledge = "채권액 금1,000,000원\n채권자 한들캐피탈"
    pledges = [entry("1-1", "1번근저당권부질권", pledge), entry("1-1-1", "1-1번질권일부이전", pledge)]
    deepest = entry("1-1-1-1", "1-1-1번질권일부이전", pledge)
    register = ruled(second=[MORTGAGE, *pledges, deepest, entry("2", "1-1-1-1번질권일부이전등기말소")])
    assert (register.read, register.mortgage_total) == ("complete", 60_000_000)


def test_a_share_is_not_the_holders_name():
    claim = entry("2", "소유권일부이전청구권가등기", "가등기권자 지분 2분의 1\n배은솔 810920-*******")
    assert [(right.kind, right.holder) for right in ruled(first=[OWNER, claim]).live] == [
        ("가등기", "배은솔")
    ]


@pytest.mark.parametrize(
    ("rows", "live"),
    [
        ([entry("1-1", "환매특약", "환매권자 배은솔")], ["환매특약"]),
        ([entry("1-1", "권리소멸약정")], ["권리소멸약정"]),
        ([entry("1-1", "1번소유권변경", "약정 5년간 공유물분할 금지")], []),
        ([entry("2", "압류", "권리자 국"), entry("2-1", "공매공고")], ["압류", "공매공고"]),
        ([entry("2", "압류", "권리자 국"), entry("2-1", "공매공고"), entry("3", "2번압류등기말소")], []),
        (
            [entry("2", "소유권이전청구권가등기"), entry("2-1", "2번가등기된소유권이전청구권가처분")],
            ["가등기"],
        ),
        ([entry("1-1", "금지사항등기"), entry("2", "1-1번금지사항등기말소")], []),
    ],
)
def test_each_kind_of_addition(rows, live):
    register = ruled(first=[OWNER, *rows])
    assert (register.read, [right.kind for right in register.live]) == ("complete", live)


def test_a_new_trustee_is_not_a_second_trust():
    trust = entry("2", "소유권이전\n신탁", "수탁자 한들신탁 110111-0000002\n신탁원부 제2020-1호")
    heir = (
        "3",
        "소유권이전",
        "2021년5월6일\n제9호",
        "2021년5월6일\n수탁자경질",
        "수탁자 달빛신탁 110111-0000003",
    )
    ended = entry("4", "소유권이전\n2번 신탁등기말소", "소유자 배은솔 810920-*******")
    assert [right.rank for right in ruled(first=[OWNER, trust, heir]).live] == ["2"]
    register = ruled(first=[OWNER, trust, heir, ended])
    assert (register.read, register.live, register.owners[0].name) == ("complete", [], "배은솔")


def test_a_deposit_written_as_several_sums_is_queried():
    lease = entry("1", "주택임차권", "임차보증금 금90,000,000원(1차), 금95,000,000원(2차)\n임차권자 배은솔")
    assert ruled(second=[lease]).read == "needs_confirmation"


def test_a_pending_entry_and_a_closed_record_are_noticed():
    text = Printer(History(6, steps=2), 6).paste(by_cell=False)
    assert "처리중" in read_text(f"신청사건 처리중\n{text}")[0].marks
    assert not read_text(text.replace("말소사항 포함", "폐쇄사항"))[0].whole


def test_a_summary_alone_reports_what_it_lists():
    text = (
        "주요 등기사항 요약 (참고용)\n고유번호 1942-2009-000417\n1. 소유지분현황 ( 갑구 )\n"
        "문해든 (소유자) 770315-******* 단독소유 김해시 1\n"
        "2. 소유지분을 제외한 소유권에 관한 사항 ( 갑구 )\n"
        "순위번호 등기목적 접수정보 주요등기사항 대상소유자\n"
        "4 압류 2025년1월2일 권리자 김해시 문해든\n제8호\n"
        "3. (근)저당권 및 전세권 등 ( 을구 )\n2 전세권설정 2020년1월2일 전세금 금9,000,000원 문해든\n제5호\n"
        "2-1 전세권변경 2022년1월3일 전세금 금9,400,000원 문해든\n제6호"
    )
    register = read_pasted(text).registers[0]
    assert [(r.kind, r.amount, r.holder) for r in register.live] == [
        ("압류", None, "김해시"),
        ("전세권", 9_400_000, None),
    ]
    headline = build_report(House(date(2026, 12, 25), register=register)).headline
    assert "압류" in headline[0] and "요약 쪽만" in headline[1]


def test_struck_rows_of_a_picture_keep_their_places():
    rows = [
        OWNER,
        ("그", "금기싸항등기", "", "", "양도할 수 없음"),
        ("?", "1-1번금지사항등기\n말소", "", "", "2019년6월7일 등기"),
        ("31", "근지당권설정", "2020년5월6잉", "", "재권최고역금5.000.000원"),
    ]
    lines = [respell(Line(cells=[Cell.of(text) for text in row], ocr=True)) for row in rows]
    register = read_lines([Line(cells=[Cell.of("【 갑 구 】")]), *lines])
    assert [(right.rank, right.kind) for right in register.cancelled] == [("1-1", "금지사항")]
    assert [(r.rank, r.kind, r.amount, r.date.day) for r in register.live] == [
        ("3", "근저당권", 5_000_000, 6)
    ]


def test_a_trust_entered_under_a_rank_of_its_own():
    deed = entry("2", "소유권이전", "수탁자 한들신탁 110111-0000002")
    trust = entry("3", "신탁", "신탁원부 제7호")
    sale = ("4", "소유권이전", "2022년1월3일\n제9호", "", "소유자 배은솔 810920-*******")
    assert [right.rank for right in ruled(first=[OWNER, deed]).live] == ["2"]
    assert [right.rank for right in ruled(first=[OWNER, deed, trust]).live] == ["3"]
    assert ruled(first=[OWNER, deed, trust, sale]).read == "needs_confirmation"
    register = ruled(first=[OWNER, deed, trust, sale, entry("5", "3번신탁등기말소")])
    assert (register.read, register.live) == ("complete", [])


def test_a_creditors_new_name_is_not_the_owners():
    seizure = entry("2", "가압류", "청구금액 금1,000,000원\n채권자 달빛은행")
    register = ruled(
        first=[OWNER, seizure, entry("2-1", "2번등기명의인표시변경", "달빛은행의 성명(명칭) 한들은행")]
    )
    assert (register.read, register.owners[0].name) == ("complete", "문해든")


def test_a_cancelling_row_that_lost_a_line_is_noticed():
    rows = "1 근저당권설정 2015년3월2일 2015년3월2일 채권최고액 금6,000,000원\n제52호 설정계약\n"
    assert pasted("", f"{rows}2 1번근저당권설정등기말 2016년1월4일 2016년1월4일").read == "needs_confirmation"
