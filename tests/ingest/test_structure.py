"""Headings, lists and tables come from a file's own styles, and text runs over a page break."""

import io
import re

import docx
import pytest
from docx.shared import Pt

from ingest import documents, manual
from ingest.documents.shelf import Shelf
from ingest.readers import read_bytes
from korean import conjugation
from reasoners.embedded import quoting
from tests.ingest.samples import GUIDANCE, pdf, pottery_manual, shown
from tests.ingest.test_readers import workbook


def entries(settings, name, data):
    documents.add_upload(settings, "support", name, data)
    return {entry.name: entry for entry in manual.load(settings, ["support"])}


def test_a_docx_is_cut_at_its_styles_and_keeps_lists_and_tables(settings):
    found = entries(settings, "공방.docx", pottery_manual())
    assert list(found) == ["여는 시간", "준비물", "작품 수령", "수강료", "반려동물"]
    assert found["준비물"].body.split("\n\n")[1:] == ["• 앞치마", "• 개인 수건"]
    assert found["작품 수령"].body.split("\n\n") == ["1. 문자 확인", "2. 공방 방문"]
    assert "과정: 물레 | 기간: 4주 | 금액: 180,000원" in found["수강료"].body
    assert "#" not in read_bytes("공방.docx", pottery_manual())[0].text


def test_a_docx_without_styles_is_cut_at_its_bold_lines_and_its_faq_table(settings):
    document = docx.Document()
    for title in ("반죽을 집으로 가져가서 이어 만들고 싶은 분을 위한 안내", "가마 사용", "주차"):
        run = document.add_paragraph().add_run(title)
        run.bold, run.font.size = True, Pt(13)
        document.add_paragraph("담당 선생님께 미리 말씀하시면 순서대로 도와 드립니다.")
        document.add_paragraph("평일 한정")
    document.add_page_break()
    for row, texts in zip(
        document.add_table(2, 2).rows, [("질문", "답변"), ("택배 되나요?", "됩니다.")], strict=True
    ):
        row.cells[0].text, row.cells[1].text = texts
    document.save(buffer := io.BytesIO())
    found = entries(settings, "a.docx", buffer.getvalue())
    assert [entry.body.endswith("평일 한정") for entry in found.values()] == [True, True, True, False]
    assert (found["택배 되나요?"].body, found["택배 되나요?"].source.page) == ("됩니다.", 2)


def test_html_headings_and_steps(settings):
    html = (
        "<h1>안내</h1><h2>접수</h2><ol><li>예약</li><li>결제</li></ol><h2>복장</h2><ul><li>긴 바지</li></ul>"
    )
    found = entries(settings, "a.html", html.encode())
    assert (found["접수"].body.split(), found["복장"].body) == (["1.", "예약", "2.", "결제"], "• 긴 바지")


def printed():
    def page(number, *lines):
        body = [
            shown(text, y=700 - 30 * at).replace("/F 10", f"/F {size}")
            for at, (size, text) in enumerate(lines)
        ]
        return shown("흙손 공방 이용 안내서", y=780) + "".join(body) + shown(f"{number} / 3", y=20)

    return pdf(
        [
            page(1, (14, "작품 파손"), (10, "가마에서 깨진 작품은 크기에 따라 보상금으로 1만")),
            page(
                2,
                (10, "원, 3만 원을 드립니다."),
                (14, "흙 구입"),
                (10, "흙은 공방에서 팝니다."),
                (14, "주차"),
            ),
            page(3, (10, "건물 뒤에 두 대를 세울 수 있습니다.")),
        ]
    )


def test_a_pdf_section_runs_past_the_page_number_and_the_running_head(settings, ask):
    found = entries(settings, "a.pdf", printed())
    assert {name: entry.source.page for name, entry in found.items()} == {
        "작품 파손": 1,
        "흙 구입": 2,
        "주차": 3,
    }
    assert "1만 원, 3만 원을 드립니다" in ask("작품이 깨지면 보상해 주나요", profile="support")["text"]


def test_a_passage_of_any_collection_ends_its_sentence_on_the_next_page(settings):
    documents.add_upload(settings, "regulations", "a.pdf", printed())
    best = documents.search(settings, "깨진 작품 보상금", "regulations")[0]
    assert (best.page, best.text.split("\n")[-1]) == (1, "원, 3만 원을 드립니다.")


def merged(sheet):
    for row in [
        ("분류", "질문 내용", "답변 내용"),
        ("시설", "주차 되나요?", "됩니다."),
        ("", "", "단 주말은 안 됩니다."),
    ]:
        sheet.append(row)
    sheet.merge_cells("B2:B3")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.xlsx", workbook(merged)),
        ("a.csv", "질문,답변,비고\n주차 되나요?,됩니다.,팀장 확인함\n,단 주말은 안 됩니다.\n".encode()),
        ("a.csv", "번호;Q. 질문;A. 답변;비고\n1;주차 되나요?;됩니다.;단 주말은 안 됩니다.\n".encode("cp949")),
    ],
)
def test_a_faq_answer_keeps_its_second_row_or_its_remark(name, data):
    assert [page.text for page in read_bytes(name, data)] == ["주차 되나요?\n됩니다.\n단 주말은 안 됩니다."]


def test_faq_rows_that_are_left_out_are_counted(settings, tmp_path):
    (path := tmp_path / "a.csv").write_text("질문,답변\n주차는요?,\n요금은요?,1,000원\n", "utf-8")
    assert "1개 행" in documents.ingest(settings, [str(path)], "support").notices[0]
    assert documents.page_text(settings, "support", "a.csv", 1) == "요금은요?\n1,000원"


def test_ingest_reads_again_what_an_older_reader_stored(settings, tmp_path):
    (path := tmp_path / "a.docx").write_bytes(pottery_manual())
    documents.ingest(settings, [str(path)], "support")
    (stored,) = documents.stored(settings, "support")
    plain = read_bytes("a.docx", pottery_manual())
    Shelf.of(settings, "support").save(stored.model_copy(update={"reader": 1, "pages": plain}))
    assert documents.ingest(settings, [str(path)], "support").updated == ["a.docx"]
    assert documents.ingest(settings, [str(path)], "support").unchanged == ["a.docx"]


@pytest.mark.parametrize("verb", ["대체할 수 있나요", "대신해도 되나요", "갈음할 수 있나요"])
def test_the_conditions_beat_the_preface_and_come_whole(settings, ask, verb):
    documents.add_upload(settings, "regulations", "지침.txt", GUIDANCE.encode())
    summary = ask(f"완제품 시험을 반제품 시험으로 {verb}?", profile="analyst")["text"].split("\n## ")[0]
    assert all(part in summary for part in ("2쪽", "포장 공정 검증", "검체 채취 지점"))
    assert "폐지" not in summary and "기록은 보존" not in summary


def test_a_quotation_includes_what_it_points_to():
    text = "출하 승인의 상세 내용은 아래의 내용을 참고한다.\n"
    text += "승인 요건\n○ 기록 검토\n○ 책임자 서명\n3) 기록은 보존한다."
    assert quoting.best_quotes("출하 승인은요?", [text])[0].text.endswith("○ 기록 검토 ○ 책임자 서명")


def test_a_notice_s_title_does_not_answer_for_its_body(settings, ask):
    notice = "2028년 햇살 매입임대 1순위 입주자 모집 공고\n\n햇살 매입임대는 공사가 사들인 집입니다.\n\n"
    notice += "1. 공급목표 : 전국 2,345호\n\n2. 신청방법\n■ 신청기간 : 2028. 03. 02.(목)\n"
    documents.add_upload(settings, "housing", "공고.txt", notice.encode())
    assert "2,345호" in ask("2028년 햇살 매입임대 1순위 공급목표는 몇 호예요?")["text"].split("\n## ")[0]


def test_a_question_that_an_ingested_file_answers_is_not_out_of_scope(settings, ask):
    questions = {"앞치마 준비해야 하나요?": "앞치마", "물레 수강료 얼마예요?": "180,000원"}
    documents.add_upload(settings, "housing", "공방.docx", pottery_manual())
    for question, words in questions.items():
        assert words in ask(question)["text"]
    assert ask("오늘 점심 메뉴 추천해 줘")["status"] == "out_of_scope"


@pytest.mark.parametrize(
    ("stem", "forms", "other"),
    [
        ("빌리", "빌려요 빌린 빌립니다", "빌딩"),
        ("타", "탈 타도 탑니다", "타이어"),
        ("고르", "골라요", "고리"),
    ],
)
def test_a_verb_is_found_in_its_forms(stem, forms, other):
    assert all(re.search(conjugation.pattern(stem), form) for form in forms.split())
    assert not re.search(conjugation.pattern(stem), other)
