"""Photos, scans and PDFs whose text layer cannot be trusted."""

import os

import pytest
from PIL import Image

from core.errors import InputError
from ingest.readers import Budget, ocr, read_bytes
from tests import needs
from tests.ingest.samples import pdf, picture, saved, shown, write

ENTRY = "근저당권설정 채권최고액 금120,000,000원"
BLANK_PHOTO = saved(Image.new("L", (60, 60), 255), "PNG")


def broken_font_pdf():
    """It looks right, but its text layer comes out as other letters."""
    hidden = "3 Tr " + shown("근저당권설정 채권최고액 근저당권자 채무자 소유권이전 " * 2)
    return pdf([f"q 500 0 0 77 50 600 cm /I Do Q {hidden}"], picture([ENTRY]), shift=-0xA8)


def test_a_broken_font_map_is_noticed_and_the_page_recognised():
    needs.program("tesseract")
    (page,) = read_bytes("등기부.pdf", broken_font_pdf())
    assert page.ocr
    assert ENTRY.replace(" ", "") in page.text.replace(" ", "")


def test_without_tesseract_garbled_and_scanned_files_are_refused_with_the_way_out(monkeypatch, tmp_path):
    files = {"등기부.pdf": broken_font_pdf(), "등기부 1쪽.png": BLANK_PHOTO}
    monkeypatch.setenv("PATH", str(tmp_path))
    for name, data in files.items():
        with pytest.raises(InputError, match=r"Tesseract.*붙여 넣어"):
            read_bytes(name, data)


def test_without_tesseract_a_book_loses_only_its_cover(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    pages = read_bytes("책.pdf", pdf(["q 600 0 0 800 0 0 cm /I Do Q", shown("첫째 장"), shown("둘째 장")]))
    assert [(page.text, page.unread) for page in pages] == [
        ("", True),
        ("첫째 장", False),
        ("둘째 장", False),
    ]


@pytest.mark.skipif(os.name == "nt", reason="the stand-in program is a shell script")
def test_a_stalled_recognition_ends_at_the_limit(monkeypatch, tmp_path):
    write(tmp_path, "tesseract", "#!/bin/sh\nexec sleep 600\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(InputError, match="제한 시간"):
        read_bytes("등기부 1쪽.png", BLANK_PHOTO, Budget(seconds=0.3))


def test_spaced_out_cells_of_a_scanned_table_stay_on_their_row():
    needs.program("tesseract")
    rows = [
        ("순위번호", "등 기 목 적", "권리자 및 기타사항"),
        ("1", "근저당권설정", "채 권 최 고 액 금120,000,000원"),
        ("2", "전세권설정", "전 세 금 금80,000,000원"),
    ]
    (page,) = read_bytes("등기부.png", saved(picture(rows, ruled=True), "PNG"))
    (row,) = [line for line in page.text.splitlines() if "120,000,000" in line]
    assert row.split()[0] == "1"
    assert "채권최고액" in row


def test_one_image_is_recognised_as_it_is():
    needs.program("tesseract")
    assert "25일까지" in ocr.recognise(picture(["관리비는 매월 25일까지 납부합니다."]))


def test_a_photo_taken_sideways_is_turned():
    needs.program("tesseract")
    photo = picture(["관리비는 매월 25일까지 납부합니다.", "방문 차량은 경비실에 등록합니다."]).rotate(
        90, expand=True
    )
    assert "25일까지" in read_bytes("사진.jpg", saved(photo, "JPEG"))[0].text
