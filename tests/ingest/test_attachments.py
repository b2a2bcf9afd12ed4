"""Questions about an attached file, through the whole graph."""

import pytest

from housing.files.attach import attach
from korean import passages as sentences
from reasoners.embedded import quoting
from tests.ingest import samples
from tools import registry
from tools.search_attachments import search_attachments


@pytest.fixture
def ask_about(settings, graph, ask):
    def run(question, name=None, data=samples.RULES):
        data = data.encode() if isinstance(data, str) else data
        files = [attach(settings, graph.store, "u", name, data).id] if name else []
        return ask(question, files, user_id="u", thread_id="t")

    return run


def summary(answer):
    return answer["text"].split("\n## ")[0]


def test_the_sentence_is_quoted_with_its_exception_file_and_page(ask_about, settings):
    answer = ask_about("강아지 키워도 되나요?", "규약.txt")
    assert answer["status"] == "answered"
    assert all(part in summary(answer) for part in ("규약.txt 2쪽", "2마리까지", "다만, 맹견은"))
    assert "주차" not in answer["text"]
    assert [(source["source_file"], source["page"]) for source in answer["sources"]] == [("규약.txt", 2)]
    assert not (settings.home / "documents").exists()


def test_a_summary_then_a_follow_up_then_another_subject(ask_about):
    answer = ask_about("이 파일 요약해 주세요", "규약.txt")
    assert "2쪽짜리 “한빛마을 관리규약”" in answer["text"]
    assert "- 반려동물" in answer["text"]
    assert "4시간" in summary(ask_about("방문 차량은 몇 시간 무료예요?"))
    assert "규약.txt" not in ask_about("전세 계약 갱신은 언제까지 요구해야 하나요?")["text"]


def test_what_the_file_does_not_say_is_not_answered(ask_about):
    answer = ask_about("이 문서에 수영장 개장 시각이 나와 있나요?", "규약.txt")
    assert (answer["status"], answer["sources"]) == ("unverified", [])


def test_the_cell_that_was_asked_for_is_picked_from_a_wide_table(ask_about):
    answer = ask_about("이 공고에서 일반공급 3인 가구 소득 기준이 얼마예요?", "공고.hwpx", samples.hwpx())
    assert samples.THREE_PERSONS in summary(answer)
    assert "4인 가구" not in summary(answer)


def test_a_files_markup_stays_text(ask_about):
    answer = ask_about(
        "파일에서 택배 보관 찾아줘", "공지.md", "택배 보관은 ![x](http://a.test/x) <b>경비실</b>입니다."
    )
    assert r"![x]\(http://a.test/x) \<b>" in answer["text"]


def test_the_tool_sees_only_the_threads_files(graph, settings):
    attach(settings, graph.store, "u", "규약.txt", samples.RULES.encode())
    result = registry.invoke(search_attachments, {"query": "주차"}, graph.turn(user_id="u"))
    assert not result.ok


def test_wrapped_lines_are_joined_inside_and_between_words():
    text = "세입자는 계약을 맺기 전에 반드시 등기부를 떼어 소유\n"
    text += "자가 누구인지 살펴보고 신분증과 대조하여 본인임을\n확인합니다. 끝입니다."
    first, second = sentences.split(text)
    assert "소유자가" in first.text
    assert first.text.endswith("본인임을 확인합니다.")
    assert second.text == "끝입니다."


def test_a_caption_brings_its_list():
    text = "입주 준비물\n- 신분증\n- 잔금 영수증\n\n주차 등록은 나중에 합니다."
    (quote,) = quoting.best_quotes("입주 준비물이 뭐예요?", [text])
    assert quote.text == "입주 준비물 - 신분증 - 잔금 영수증"
    assert quoting.best_quotes("수영장은요?", [text]) == []
