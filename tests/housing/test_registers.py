import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.house import as_truth
from bench.synthetic_registers import History, Printer
from core.privacy import mask
from housing.files.reading import read_file, read_pasted
from housing.register.model import Cell, Line
from housing.register.reader import read_lines, read_text
from housing.register.spelling import respell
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


@pytest.mark.parametrize("seed", [0, 5012])
def test_other_geometry_and_contents(seed):
    history = History(seed)
    printer = Printer(history, seed)
    facts = read_file("a.pdf", printer.pdf())[1]
    assert (facts.read, as_truth(facts.registers[0])) == ("complete", history.truth)
    assert read_file("a.pdf", printer.pdf(without=len(printer.pages)))[1].read != "complete"


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 10**6), st.booleans(), st.data())
def test_a_paste_is_right_or_not_complete(seed, by_cell, data):
    history = History(seed)
    printer = Printer(history, seed)
    register = read_text(mask(printer.paste(by_cell=by_cell)))[0]
    assert register.read != "complete" or as_truth(register) == history.truth
    page = data.draw(st.integers(1, len(printer.pages)))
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
