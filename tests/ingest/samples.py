"""Small made-up files of each format."""

import io
import struct
import zipfile
import zlib
from pathlib import Path

import docx
from PIL import Image, ImageDraw, ImageFont

from tests import needs

RULES = """한빛마을 관리규약
제1조(목적) 이 규약은 입주민이 함께 지킬 사항을 정합니다.
제2조(관리비) 관리비는 매월 25일까지 납부합니다. 연체하면 연 6%의 연체료를 더합니다.\f
제3조(반려동물) 반려동물은 세대당 2마리까지 사육할 수 있습니다. 다만, 맹견은 사육할 수 없습니다.
제4조(주차) 방문 차량은 4시간까지 무료로 주차할 수 있습니다."""

INCOME = [
    # Row, column, text, rows and columns covered.
    (0, 0, "공급유형", 2, 1),
    (0, 1, "월평균소득 기준", 1, 6),
    *((1, n, f"{n}인 가구", 1, 1) for n in range(1, 7)),
    (2, 0, "우선공급", 1, 1),
    *((2, n, f"{n},{n}10,000원", 1, 1) for n in range(1, 7)),
    (3, 0, "일반공급", 1, 1),
    (3, 1, "5,550,000원", 1, 2),
    *((3, n, f"{n + 3},{n}70,000원", 1, 1) for n in range(3, 7)),
]
THREE_PERSONS = "월평균소득 기준 3인 가구: 6,370,000원"


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def hwpx(cells=INCOME, text="입주자 모집공고<tab/>소득 기준"):
    def cell(row, column, content, rows, columns):
        place = (
            f'<cellAddr colAddr="{column}" rowAddr="{row}"/><cellSpan colSpan="{columns}" rowSpan="{rows}"/>'
        )
        return f"<tc><subList><p><run><t>{content}</t></run></p></subList>{place}</tc>"

    table = "".join(f"<tr>{''.join(cell(*c) for c in cells if c[0] == row)}</tr>" for row in range(4))
    body = f"<p><run><t>{text}</t><tbl>{table}</tbl></run></p>"
    section = f'<sec xmlns="http://www.hancom.co.kr/hwpml/2011/paragraph">{body}</sec>'
    return zipped({"mimetype": "application/hwp+zip", "Contents/section0.xml": section})


def hwp(section=None, flags=1):
    """An HWP 5 compound file with a header stream and one section, by default a line and the income table."""

    def record(tag, level, body):
        return struct.pack("<I", tag | level << 10 | len(body) << 20) + body

    def paragraph(level, text):
        return record(66, level, bytes(22)) + record(67, level + 1, f"{text}\r".encode("utf-16-le"))

    if section is None:
        section = paragraph(0, "소득\t\u0abc\0\u0100   \t기준") + record(71, 1, b" lbt" + bytes(40))
        counts = [sum(cell[0] == row for cell in INCOME) for row in range(4)]
        section += record(77, 2, struct.pack("<4x2H10x4H", 4, 7, *counts))
        for row, column, text, rows, columns in INCOME:
            section += record(72, 2, struct.pack("<8x4H", column, row, columns, rows)) + paragraph(2, text)
    header = (b"HWP Document File".ljust(36, b"\0") + bytes([flags])).ljust(4096, b"\0")
    body = zlib.compress(section, wbits=-15)
    sectors = max(8, len(body) // 512 + 1)
    none, end = 0xFFFFFFFF, 0xFFFFFFFE

    def entry(name, kind, right=none, child=none, start=end, size=0):
        raw = name.encode("utf-16-le")
        return struct.pack("<64sHBB3I36xIQ", raw, len(raw) + 2, kind, 1, none, right, child, start, size)

    directory = entry("Root Entry", 5, child=1) + entry("BodyText", 1, right=2, child=3, start=0)
    directory += entry("FileHeader", 2, start=2, size=4096) + entry(
        "Section0", 2, start=10, size=sectors * 512
    )
    chains = [0xFFFFFFFD, end, *range(3, 10), end, *range(11, 10 + sectors), end]
    table = struct.pack(f"<{len(chains)}I", *chains).ljust(512, b"\xff")
    top = struct.pack(
        "<8s16x5H10x9I",
        bytes.fromhex("d0cf11e0a1b11ae1"),
        62,
        3,
        0xFFFE,
        9,
        6,
        1,
        1,
        0,
        4096,
        end,
        0,
        end,
        0,
        0,
    )
    return top.ljust(512, b"\xff") + table + directory + header + body.ljust(sectors * 512, b"\0")


def picture(lines, *, ruled=False):
    """Lines of text, or with `ruled` rows of cells, as a scan would show them."""
    fonts = sorted(Path("/usr/share/fonts").rglob("NanumGothic.ttf")) or needs.missing("needs a Nanum font")
    image = Image.new("L", (1500, 120 + 110 * len(lines)), 255)
    pen, font, edges = ImageDraw.Draw(image), ImageFont.truetype(fonts[0], 38), (40, 260, 660, 1460)
    for row, line in enumerate(lines):
        for column, text in enumerate(line if ruled else [line]):
            pen.text((edges[column] + 25, 90 + 110 * row), text, font=font, fill=0)
            if ruled:
                pen.rectangle((edges[column], 60 + 110 * row, edges[column + 1], 170 + 110 * row), None, 0, 3)
    return image


def saved(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def shown(text, x=50, y=700):
    """The PDF operators that write a line."""
    return f"BT /F 10 Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET\n"


def pdf(pages, image=None, *, shift=0, trailer=""):
    """A PDF of these content streams. `/I Do` draws the image; `shift` breaks the font's map to Unicode."""

    def stream(data, more=""):
        packed = zlib.compress(data)
        return (
            f"<</Filter/FlateDecode/Length {len(packed)}{more}>>stream\n".encode() + packed + b"\nendstream"
        )

    blocks = [(0, 0), *((block, block + shift) for block in range(0xAC, 0xD8))]
    ranges = "".join(f"<{a:02x}00><{a:02x}ff><{b:02x}00>\n" for a, b in blocks)
    picture = image or Image.new("L", (1, 1))
    size = f"/Subtype/Image/Width {picture.width}/Height {picture.height}"
    size += "/ColorSpace/DeviceGray/BitsPerComponent 8"
    kids = " ".join(f"{6 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 600 800]"
        "/Resources<</Font<</F 3 0 R>>/XObject<</I 5 0 R>>>>>>".encode(),
        b"<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/ToUnicode 4 0 R/DescendantFonts"
        b"[<</Type/Font/Subtype/CIDFontType2/BaseFont/X/DW 600>>]>>",
        stream(f"begincmap {len(blocks)} beginbfrange\n{ranges}endbfrange endcmap".encode()),
        stream(picture.tobytes(), size),
    ]
    for content in pages:
        objects += [f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>".encode()]
        objects += [stream(content if isinstance(content, bytes) else content.encode())]
    data, table = bytearray(b"%PDF-1.4\n"), "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n".encode() + body + b"\nendobj\n"
    count = len(objects) + 1
    ending = (
        f"xref\n0 {count}\n{table}trailer<</Size {count}/Root 1 0 R{trailer}>>\nstartxref\n{len(data)}\n%%EOF"
    )
    return bytes(data) + ending.encode()


def write(folder, name, content):
    (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


GUIDANCE = (
    "품질관리 안내서\n"
    "이번 안내서는 ‘반제품 시험을 완제품 시험으로 대체하는 방안’을 반영하고 그 방안을 폐지합니다.\f"
    "2) 출하 승인에 쓰는 반제품 평가는 아래의 내용을 참고한다.\n반제품 시험으로 완제품 시험 대체 조건\n"
    " ○ 포장 공정 검증\n - 포장 전후 비교 자료\f ○ 검체 채취 지점 기재\n3) 기록은 보존한다."
)


def pottery_manual():
    """A manual as Word makes it: heading styles, bullets, numbers and a table."""
    document = docx.Document()
    document.add_heading("흙손 공방 이용 안내", 0)
    for title, style, lines in [
        ("여는 시간", "Normal", ["매일 10시부터 19시까지 운영합니다."]),
        ("준비물", "List Bullet", ["앞치마", "개인 수건"]),
        ("작품 수령", "List Number", ["문자 확인", "공방 방문"]),
        ("수강료", "Normal", []),
    ]:
        document.add_heading(title, 1)
        if style == "List Bullet":
            document.add_paragraph("다음을 준비해 주세요.")
        for line in lines:
            document.add_paragraph(line, style)
    fees = [("과정", "기간", "금액"), ("손빚기", "4주", "120,000원"), ("물레", "4주", "180,000원")]
    for row, texts in zip(document.add_table(3, 3).rows, fees, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.add_heading("반려동물", 1)
    document.add_paragraph("안내견 외에는 동반할 수 없습니다.")
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()
