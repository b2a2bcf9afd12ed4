from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.answer import Answer
from jipsabu.web.prose import split, to_html, with_phone_links

PIECES = [
    *(
        "<img src=x>",
        "<script>",
        "<b onclick=x>",
        "![a](http://127.0.0.1/a)",
        "[a](javascript:x)",
        "[a](/me)",
    ),
    *(
        "<http://127.0.0.1>",
        '[a](http://127.0.0.1 "3억 원")',
        "**",
        "*",
        "`",
        "```",
        "|",
        "\n",
        "> ",
        "3억 원",
        '"',
    ),
]


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_markdown_yields_no_script_image_or_odd_link(text):
    for tag, attributes in Tags(to_html(text)).found:
        assert tag not in ("script", "img", "b")
        assert set(attributes) <= {"href", "rel", "target", "class", "start"}
        assert attributes.get("href", "http://").startswith("http://")


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("상한은 **5%**입니다", "상한은 <strong>5%</strong>입니다"),
        ("**4월 29일(목)**까지", "<strong>4월 29일(목)</strong>까지"),
        ("2~3개월, 5~6년", "2~3개월, 5~6년"),
        ("<b>굵게</b> **<i>**", "&lt;b&gt;굵게&lt;/b&gt; <strong>&lt;i&gt;</strong>"),
        ("1억 280만 원", '<span class="amount-word">1억 280만 원</span>'),
    ],
)
def test_korean_text_is_set_as_meant(text, html):
    assert to_html(text).strip() == f"<p>{html}</p>"


def test_only_what_a_card_repeats_is_dropped():
    card = {
        "name": "x",
        "title": "x",
        "inputs": {},
        "results": {},
        "basis": [],
        "as_of": "",
        "working": ["1 + 1 = 2"],
    }
    text = (
        "## 핵심 요약\n둘입니다.\n\n## 상세 설명\n### 계산\n- **1 + 1 = 2**\n\n"
        "### 표\n| 가 |\n| - |\n| 결과 |\n\n"
        "| 나 |\n| - |\n| 다른 표 |\n\n## 출처\n- 민법 제1조\n\n※ 알림\n\n연결해 드릴까요?"
    )
    table = {"columns": ["가"], "rows": [["결과"]]}
    parts = split(Answer(text=text, status="answered", reasoner="model", calculations=[card], table=table))
    assert parts.is_summary and "둘입니다" in parts.lead and parts.notices == ["알림"]
    assert "다른 표" in parts.rest and "상세 설명" in parts.rest and "연결해 드릴까요?" in parts.closing
    assert not [gone for gone in ("계산", "1 + 1", "결과", "민법") if gone in parts.rest]


def test_a_helpline_can_be_called_but_a_dial_code_cannot():
    assert Tags(to_html("[132](tel:132)")).found[1] == ("a", {"href": "tel:132"})
    assert "href" not in Tags(to_html("[132](tel:*21*132)")).found[1][1]
    assert with_phone_links("<b> [132](tel:132)") == '&lt;b&gt; <a href="tel:132">132</a>'


def test_listed_choices_and_next_steps_are_left_to_their_buttons_and_card():
    answer = Answer(
        text="어느 쪽인가요?\n- 갱신\n- 해지\n\n한 번뿐입니다.\n\n## 다음에 할 일\n- 문자를 **남기세요**.",
        status="needs_info",
        reasoner="embedded",
        choices=[{"label": label, "message": f"{label} 질문"} for label in ("갱신", "해지")],
        actions=[{"date": "2027-04-29", "text": "문자를 남기세요."}],
    )
    parts = split(answer)
    assert parts.lists_choices
    assert (parts.lead.strip(), parts.rest.strip()) == ("<p>어느 쪽인가요?</p>", "<p>한 번뿐입니다.</p>")
