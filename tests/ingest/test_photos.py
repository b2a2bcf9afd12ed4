import io

import pytest
from PIL import Image

from core.attachments import Attachment
from core.errors import InputError
from housing.files.reading import read_file
from ingest.documents import attached
from ingest.readers import Budget, images, ocr, read_bytes
from korean import passages
from tests.ingest.samples import zipped

HEIC = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(64)


def photo(width):
    Image.new("L", (width, 1300), 255).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize("read", [read_bytes, read_file])
@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("IMG_7.HEIC", HEIC, "높은 호환성"),
        ("IMG_7.jpg", HEIC, "HEIC"),
        ("사진.zip", zipped({"1.heic": HEIC}), "HEIC"),
        ("서류.zip", zipped({"1.png": b"", "a.pdf": b""}), "압축을 풀고"),
    ],
    ids=["heic", "heic-as-jpg", "zipped-heic", "mixed-zip"],
)
def test_what_is_not_read_gets_its_own_advice(read, name, data, advice):
    with pytest.raises(InputError, match=advice):
        read(name, data)


def test_a_zip_of_photos_is_one_document_in_the_order_of_its_numbers():
    archive = zipped({"쪽10.png": photo(910), "__MACOSX/._쪽2.png": b"x", "쪽2.png": photo(902)})
    assert [page.width for page in images.open_pages(archive)] == [902, 910]


def test_a_legible_page_is_not_turned(monkeypatch):
    calls = []
    word = ocr.Word("보증금을 돌려준다", 0, 0, 9, 9, 60, (1, 1, 1))
    monkeypatch.setattr(ocr, "_run", lambda *args: calls.append(args) or (word.text, [word]))
    assert images.read_image(photo(900), Budget())[0].text == word.text and len(calls) == 2


def test_a_quotation_from_a_scan_says_so():
    file = Attachment(
        id="a", name="a.pdf", added="", pages=["주차는 한 대입니다.", "택배는 경비실입니다."], scanned=[2]
    )
    assert attached.search([file], "주차", 1)[0].warning is None
    assert "OCR" in attached.search([file], "택배", 1)[0].warning


@pytest.mark.parametrize(
    "sent", ["[{}] [오후 3:05] ", "2026년 9월 3일 오후 3:05, {} : ", "2026. 9. 3. 15:05, {} : "]
)
def test_a_chat_export_keeps_one_message_a_line(sent):
    lines = [
        sent.format("세입자") + "보일러가 또 멈췄어요. 오늘 봐 주실 수 있나요",
        sent.format("집주인") + "내일 기사 보낼게요",
    ]
    assert [sentence.text for sentence in passages.split("\n".join(lines))] == lines
