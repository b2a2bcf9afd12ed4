import pytest

from core.phones import linked, unlinked

HELPLINES = ["대한법률구조공단 132: 상담", "센터 1533-8119", "전문가(국세 126)", "1372 소비자상담센터"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("법률구조공단(132)에 물어보세요", "법률구조공단([132](tel:132))에 물어보세요"),
        ("국번 없이 132로 거세요", "국번 없이 [132](tel:132)로 거세요"),
        ("국세청 126.", "국세청 [126](tel:126)."),
        ("1533-8119로", "[1533-8119](tel:15338119)로"),
        ("1372 소비자상담센터", "[1372](tel:1372) 소비자상담센터"),
    ],
)
def test_a_helpline_is_linked_once(text, expected):
    assert linked(text, HELPLINES) == linked(expected, HELPLINES) == expected
    assert unlinked(expected) == text


@pytest.mark.parametrize(
    "text",
    [
        "국세 126만 원, 국세 1,126원, 국세 126 만 원",
        "국세는 공시가격의 126%",
        "국세기본법 제126조",
        "구조공단 앞 132번지 132호",
        "합계는 132",
        "집주인 전화 010-1533-8119, 1588-0000",
        "`구조공단 132` [구조공단 132](https://example.org/1533-8119)",
    ],
)
def test_other_numbers_stay_as_they_are(text):
    assert linked(text, HELPLINES) == text
