"""Each format gives its text, and tables keep their headings."""

import io
import json
import unicodedata
from datetime import datetime

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from ingest.readers import read, read_bytes
from ingest.readers.junk import is_junk
from tests.ingest import samples
from tests.ingest.samples import INCOME, THREE_PERSONS, pdf, shown

DEALS = '단지명,계약일,거래금액(만원)\n한빛,2026-03-14,"82,500"\n새솔,2026-04-21,"21,000"\n'
FIRST_DEAL = "단지명: 한빛 | 계약일: 2026-03-14 | 거래금액(만원): 82,500 (8억 2,500만원)"


def text_of(name, data):
    return "\n".join(page.text for page in read_bytes(name, data))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949"])
def test_a_csv_in_any_korean_encoding_gives_the_amount_in_won(encoding):
    assert text_of("실거래가.csv", DEALS.encode(encoding)).splitlines()[0] == FIRST_DEAL


@pytest.mark.parametrize(
    "text",
    [
        "□ 참고용 자료입니다\n검색조건,서울\n\n"
        + DEALS.replace("(만원)", "(만원),층,동").replace('0"', '0",3,1'),
        "sep=;\r\n" + "단지명;계약일;거래금액(만원)\r\n한빛;2026-03-14;82,500\r\n",
        "단지명\t계약일\t거래금액\n\t\t(만원)\n한빛\t2026-03-14\t82,500\n",
        '실거래 내역 (단위: 만원)\n단지명,계약일,거래금액\n한빛,2026-03-14,"82,500"\n',
        "기본,,가격\n" + DEALS,
    ],
)
def test_notes_units_and_other_delimiters_do_not_move_the_headings(text):
    assert FIRST_DEAL.replace(" ", "") in text_of("a.csv", text.encode()).replace(" ", "")


def test_form_feeds_make_pages_and_blank_ones_keep_their_number(tmp_path):
    path = samples.write(tmp_path, "a.txt", unicodedata.normalize("NFD", "첫째\r\n줄\f\f셋째\f"))
    assert [(page.number, page.text) for page in read(path)] == [(1, "첫째\n줄"), (2, ""), (3, "셋째")]


def workbook(fill):
    fill((book := openpyxl.Workbook()).active)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_each_row_of_a_faq_is_a_page():
    rows = [("배송은 언제 오나요?", "3일 안에\n보냅니다."), ("반품이 되나요?", "7일 안에 됩니다.")]
    files = {
        "a.jsonl": "\n".join(json.dumps({"id": 1, "Question": q, "Answer": a}) for q, a in rows).encode(),
        "a.csv": ("답변,질문\n" + "".join(f'"{a}",{q}\n' for q, a in rows)).encode("cp949"),
        "a.xlsx": workbook(
            lambda sheet: [sheet.append(row) for row in [("고객 안내",), ("질문", "답변"), *rows]]
        ),
    }
    for name, data in files.items():
        found = [(page.number, page.question, page.text) for page in read_bytes(name, data)]
        assert found == [(n, q, f"{q}\n{a}") for n, (q, a) in enumerate(rows, 1)], name


def income_xlsx():
    def fill(sheet):
        for row, column, text, rows, columns in INCOME:
            sheet.cell(row + 1, column + 1, text)
            if rows * columns > 1:
                sheet.merge_cells(None, row + 1, column + 1, row + rows, column + columns)

    return workbook(fill)


def income_docx():
    table = (document := docx.Document()).add_table(4, 7)
    for row, column, text, rows, columns in INCOME:
        table.cell(row, column).merge(table.cell(row + rows - 1, column + columns - 1)).text = text
    document.add_paragraph("소득은 세전 금액입니다. Income is before tax.")
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def income_html():
    cells = [(row, f'<td rowspan="{r}" colspan="{c}">{text}</td>') for row, _, text, r, c in INCOME]
    rows = "".join(f"<tr>{''.join(html for row, html in cells if row == n)}</tr>" for n in range(4))
    return f"<html><body><form><table>{rows}</table></form></body></html>".encode("cp949")


def income_pdf():
    content = ""
    for row, column, text, rows, columns in INCOME:
        left, top = 10 + 82 * column, 700 - 30 * row
        content += f"{left} {top - 30 * rows} {82 * columns} {30 * rows} re S\n" + shown(
            text, left + 4, top - 18
        )
    return pdf([content])


@pytest.mark.parametrize(
    ("suffix", "make"),
    [
        ("hwpx", samples.hwpx),
        ("hwp", samples.hwp),
        ("xlsx", income_xlsx),
        ("docx", income_docx),
        ("html", income_html),
        ("pdf", income_pdf),
    ],
)
def test_a_wide_table_with_merged_cells_keeps_each_value_under_its_heading(suffix, make):
    (row,) = [line for line in text_of(f"공고.{suffix}", make()).splitlines() if "일반공급" in line]
    assert THREE_PERSONS in row
    assert "2인 가구: 5,550,000원" in row
    assert row.endswith("6인 가구: 9,670,000원")


def test_hwp_text_goes_on_after_a_tab_whatever_the_suffix():
    assert text_of("공고.hwp", samples.hwpx()).startswith("입주자 모집공고 소득 기준\n")
    assert text_of("공고", samples.hwp()).startswith("소득 기준\n")


def test_a_worksheet_reads_as_excel_shows_it():
    def fill(sheet):
        sheet.append(["호수", "금리", "보증금", "만기"])
        sheet.append(["007", 0.035, 120000000, datetime(2027, 3, 1)])
        sheet["B2"].number_format, sheet["C2"].number_format = "0.0%", '#,##0"원"'

    expected = "호수: 007 | 금리: 3.5% | 보증금: 120,000,000원 | 만기: 2027-03-01"
    assert text_of("a.xlsx", workbook(fill)) == expected


def test_html_keeps_folded_answers_and_drops_scripts():
    html = "<script>track()</script><details><summary>환불은요?</summary><p>7일 안에 됩니다.</p></details>"
    assert text_of("a.html", html.encode()).split() == ["환불은요?", "7일", "안에", "됩니다."]


def test_real_hwp_and_hwpx_files(shared):
    form = read(shared / "documents" / "housing_lease_standard_2023.hwp")[0].text
    assert "일반관리비 금 원정" in form
    assert "소지품" in read(shared / "documents" / "ftc_gym_terms.hwpx")[0].text


@pytest.mark.parametrize(
    ("text", "junk"),
    [
        (samples.RULES, False),
        ("The tenant pays the rent on the 25th of each month (see p. 3).", False),
        ("2026.01.05 120,000,000 84.97 (3.5%) 02-123-4567", False),
        ("목차 ················ 3\n계약 ················ 7", False),
        ("(cid:12)(cid:45)(cid:7) " * 8, True),
        ("µî±â»çÇ×ÀüºÎÁõ¸í¼ ±ÙÀú´ç±Ç¼³Á¤", True),
        ("뷁쉛뚫꿻 똠뿳쒧 햏퓗긂 뉋뢡쫣 쀍", True),
        ('!"#$% &\'()*+ ,-./0# $1&2%3 4!5"6', True),
    ],
)
def test_garbled_text_is_told_from_writing(text, junk):
    assert is_junk(text) is junk


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(["hwp", "hwpx", "csv", "jsonl"]), st.integers(0, 1500), st.binary(max_size=12))
def test_a_corrupted_file_is_read_or_refused_clearly(suffix, position, noise):
    makers = {
        "hwp": samples.hwp,
        "hwpx": samples.hwpx,
        "csv": DEALS.encode,
        "jsonl": lambda: b'{"a": [1]}\n' * 9,
    }
    data = makers[suffix]()
    position %= len(data)
    try:
        assert text_of(f"a.{suffix}", data[:position] + noise + data[position + len(noise) :])
    except InputError as error:
        assert str(error).endswith("주세요.")
