import io

import pytest
from docx import Document

from core.evidence import Download
from jipsabu.downloads import render
from tools import registry
from tools.draft_letter import draft_letter


def letter(answer):
    return answer["downloads"][0]["text"]


@pytest.mark.parametrize(
    ("question", "title", "article"),
    [
        ("갱신 요구 문자 써줘", "계약갱신 요구 통지서", "제6조의3"),
        ("만기에 나간다고 집주인한테 보낼 문자 좀 작성해 주세요", "임대차 종료 통지서", "제6조"),
        ("자동 연장됐는데 나가고 싶어요 통보 문자 만들어줘", "임대차 해지 통지서", "제6조의2"),
        ("전세 10% 올려달라는데 거절하는 답장 써 주세요", "증액 요구에 대한 답변서", "제7조"),
        ("보일러 고장인데 수리 요청 문자 부탁해요", "수선 요청서", "제623조"),
        ("보증금 못받아서 내용증명 보내려구요 써주세요", "임대차보증금 반환 청구서(내용증명)", "제3조의3"),
    ],
)
def test_each_letter_is_in_the_answer_with_its_article_and_blanks(ask, question, title, article):
    answer = ask(question)
    assert answer["status"] == "answered"
    assert letter(answer).splitlines()[0] == title
    assert "[임대인 이름]" in letter(answer)
    assert all(line in answer["text"] for line in letter(answer).splitlines())
    assert article in {source.get("article") for source in answer["sources"]}


def test_a_letter_takes_the_facts_of_the_case(ask):
    ask("전세 2억인데 2억3천으로 올려 달래요. 갱신권 쓰면 최대 얼마예요?", thread_id="t")
    text = letter(ask("거절 문자 써 줘", thread_id="t"))
    assert all(amount in text for amount in ("2억 원", "2억 3,000만 원", "2억 1,000만 원"))


def test_later_messages_fill_the_blanks(ask):
    first = ask("보증금 1억 반환 내용증명 써 주세요", thread_id="t")
    assert "이사하거나 전입을 옮기지 마세요" in first["text"]
    text = letter(
        ask(
            "집주인 이름은 김철수, 주소는 서울 관악구 신림로 12 301호, 만기는 11월 30일이었어요",
            thread_id="t",
        )
    )
    assert all(
        fact in text for fact in ("1억 원", "김철수", "신림로 12 301호", "2026년 11월 30일에 끝났습니다")
    )


def test_an_unclear_request_asks_which_letter(ask):
    assert ask("집주인한테 보낼 문자 써줘", thread_id="t")["status"] == "needs_info"
    assert letter(ask("수리 요청이요", thread_id="t")).startswith("수선 요청서")


def test_a_renewal_request_past_its_deadline_says_so(ask):
    assert "이미 지나" in ask("만기 2027년 1월 31일인데 갱신 요구서 써줘")["text"]


def test_the_docx_holds_the_text_with_blanks_marked_and_names_as_text(turn):
    args = {"kind": "repair_request", "tenant_name": "<b>{today}\n# 홍\x00", "defect": "[곰팡이](x)"}
    download = registry.invoke(draft_letter, args, turn).downloads[0]
    data, media_type = render(Download.model_validate(download.model_dump()))
    paragraphs = Document(io.BytesIO(data)).paragraphs
    marked = {run.text for paragraph in paragraphs for run in paragraph.runs if run.font.highlight_color}
    assert "wordprocessingml" in media_type
    assert paragraphs[-1].text == "임차인 b {today} 홍 (서명)"
    assert "[임대인 이름]" in marked
    assert not any("곰팡이" in text for text in marked)
