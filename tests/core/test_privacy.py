import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.privacy import mask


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
