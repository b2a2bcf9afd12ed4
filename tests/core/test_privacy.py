import re
import sqlite3
import uuid
from contextlib import closing

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from analytics import adding, connection
from core.privacy import mask
from graph import desk
from housing.files.attach import attach
from ingest import documents


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("900101-1234567입니다", "[주민등록번호]입니다"),
        ("번호9001011234567요", "번호[주민등록번호]요"),
        ("900101 - 1234567", "[주민등록번호]"),
        ("９００１０１－１２３４５６７", "[주민등록번호]"),
        ("900101-1234567 원래 이거예요", "[주민등록번호] 원래 이거예요"),
        ("19900101-1234567", "[주민등록번호]"),
        ("900101/1234567", "[주민등록번호]"),
        ("앞자리 900101 뒷자리 1234567", "앞자리 [주민등록번호]"),
        ("농협 302 1234 5678 91", "농협 [계좌번호]"),
        ("계좌번호:\n110123456789, 예금주", "계좌번호:\n[계좌번호], 예금주"),
        ("4111 1111 1111 1111", "[카드번호]"),
        ("국민 123456-78-901234로", "국민 [계좌번호]로"),
        ("계좌번호는 1002987654321 입니다", "계좌번호는 [계좌번호] 입니다"),
        ("3333-01-1234567 카뱅", "[계좌번호] 카뱅"),
        ("110234567890 신한", "[계좌번호] 신한"),
    ],
)
def test_identifiers_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "고유번호 1146-2015-003217",
        "대법원 2023다258672",
        "HUG 1566-9009, 서울 02-2133-1200",
        "채권최고액 1,200,000,000원, 우리 집은 1200000000원",
        "2025-03-01~2027-02-28",
        "국민은행에서 1000000000 대출",
        "우리 집 매매가 1250000000인데",
        "계약 20240101-20260101",
        "월세 1000 2000 3000 5000",
        "2011 2012 2013 2014",
        "평균 0.1201011234567",
    ],
)
def test_other_numbers_are_left_alone(text):
    assert mask(text) == text


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.dates(),
    st.integers(1_000_000, 8_999_999),
    st.sampled_from(["-", "", " "]),
    st.text("가 .(", max_size=3),
)
def test_any_resident_number_is_masked_once(born, serial, gap, around):
    masked = mask(f"{around}{born:%y%m%d}{gap}{serial}{around}")
    assert str(serial) not in masked and mask(masked) == masked


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.uuids())
def test_ids_are_never_masked(value: uuid.UUID):
    assert mask(str(value)) == str(value) and mask(f"web:{value.hex}") == f"web:{value.hex}"


def test_a_uuid_of_digit_groups_inside_a_text_is_left_alone():
    text = "anonymous:ab12cd34-1234-4321-8123-abcdef123456"
    assert mask(f"{text} 900101-1234567") == f"{text} [주민등록번호]"


def stored_bytes(graph):
    return b"".join(path.read_bytes() for path in graph.settings.home.glob("jipsabu.sqlite*"))


SEPARATORS = ["", "-", "--", " ", "\u00a0", "\u3000", ",", ", ", "\n", "-\n", " | ", " | - | ", "_", "+", "."]
SEPARATORS += ["\u200b", "\t", " 뒷자리 ", "이고 뒤는 ", " | 주민번호 뒤: ", "\n[민아] [오전 9:42] "]
SEPARATORS += ["\n2026년 11월 20일 오전 9:42, 민아 : "]
WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


@st.composite
def spellings(draw):
    born, serial = draw(st.dates()), str(draw(st.integers(1_000_000, 8_999_999).filter(lambda n: n % 1000)))
    birth = born.strftime(draw(st.sampled_from(["%y%m%d", "%y.%m.%d", "%y-%m-%d"])))
    whole = f"{born:%y%m%d}{serial}"
    text = draw(
        st.sampled_from(
            [
                *(birth + gap + serial for gap in SEPARATORS if gap or birth.isdigit()),
                f"{born:%y%m%d}-{serial}".translate(WIDE),
                f"{born:%y%m%d}-{serial[:3]}\n{serial[3:]}",
                f"주민번호: {int(whole):010}",
                f"뒷자리 {serial}",
                " | ".join(whole),
            ]
        )
    )
    return draw(st.sampled_from(["{}", "제 번호는 {}입니다", "1.{}.pdf", "({})"])).format(text), serial


@settings(derandomize=True, max_examples=600, deadline=None)
@given(spellings())
def test_no_spelling_keeps_the_serial(spelled):
    text, serial = spelled
    assume(not re.fullmatch(r"1\.\d{13}\.pdf|1\.\d( \| \d)+\.pdf", text))  # A decimal, and 14 digits.
    masked = mask(text)
    assert serial not in "".join(str(int(c)) for c in masked if c.isdecimal()) and mask(masked) == masked


def test_no_spelling_reaches_the_stored_bytes(graph, ask):
    texts = [f"900101{gap}23456{n:02}" for n, gap in enumerate(SEPARATORS, start=11)]
    file = attach(graph.settings, graph.store, "u", "900101 2345601.txt", "\n메모\n".join(texts).encode())
    ask(" 그리고 ".join(texts), [file.id], user_id="u", thread_id="t")
    for message in ("900101", "2345602", "국민은행이요", "12345678901234"):
        ask(message, user_id="u", thread_id="t")
    assert not re.search(rb"(?<![0-9a-f])(23456\d\d|12345678901234)(?![0-9a-f])", stored_bytes(graph))


@pytest.mark.parametrize(
    "text",
    [
        "주문번호 2026122512345678",
        "주문번호는 4821-3392-1184-0057입니다",
        "운송장 번호 6012-3456-7890",
        "등기번호 1101011234567",
        "주문번호 20261225-1234567",
        "입금했는데 주문번호 4412345678",
        "계약일 250301, 보증금 5000000",
        "250301 잔금 1234560",
        "주민번호 대신 01012345678",
    ],
)
def test_orders_parcels_and_sums_survive(text):
    assert mask(text) == text


def test_the_operators_and_the_manuals_account_arrive_but_not_the_customers(graph, ask, tmp_path):
    manual = tmp_path / "faq.md"
    manual.write_text(
        "Q. 무통장 입금 계좌가 어디인가요?\nA. 신한은행 140-012-345678로 보내 주세요.\n", "utf-8"
    )
    documents.ingest(graph.settings, [manual], "support")
    who = {"user_id": "u", "thread_id": "t", "profile": "support"}
    assert "140-012-345678" in ask("무통장 입금 계좌가 어디인가요?", **who)["text"]
    ask("제 계좌는 국민 123456-78-901234예요. 상담원 연결해 주세요", **who)
    said = "기업은행 010-123456-01-011, 택배는 6012-3456-7890입니다."
    ticket = desk.reply(graph, desk.inbox(graph)[0].id, f"{said} 900101-1234567")
    assert desk.close(graph, ticket.id).transcript[-1].text == f"{said} [주민등록번호]"
    assert said.encode() in stored_bytes(graph) and b"901234" not in stored_bytes(graph)


def test_identifier_columns_are_masked_in_a_table_file_and_in_a_database(graph, tmp_path):
    path = tmp_path / "세입자.csv"
    path.write_text(
        "이름,입금 계좌번호,보증금\n가,110123456783,1234567891\n나,110123456784,50000000\n", "utf-8"
    )
    table = connection.run(adding.add(graph.settings, "t", str(path)), "SELECT * FROM t")
    assert table.rows == [["가", "[계좌번호] #1", 1234567891], ["나", "[계좌번호] #2", 50000000]]
    with closing(sqlite3.connect(tmp_path / "own.db")) as db, db:
        db.execute("CREATE TABLE t AS SELECT 110123456783 AS account_no, 50000000 AS deposit")
    own = adding.add(graph.settings, "own", str(tmp_path / "own.db"))
    for sql in ("SELECT * FROM t", "SELECT account_no AS x, deposit FROM t"):
        assert connection.run(own, sql).rows == [["[계좌번호]", 50000000]]
