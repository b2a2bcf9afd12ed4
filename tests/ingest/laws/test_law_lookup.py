import re

import pytest

from ingest import law_search, laws
from tools import registry
from tools.search_korean_law import SYNC_HINT, search_korean_law

HOME = "주택임대차보호법"


def cited(answer):
    return [(source["law"], source["article"]) for source in answer["sources"] if source["kind"] == "statute"]


def test_a_branch_article_comes_whole_with_its_date(ask_synced):
    answer = ask_synced("주임법 6조의3 보여줘")
    assert cited(answer)[0] == (HOME, "제6조의3") and answer["sources"][0]["effective"] == "2026-01-02"
    assert re.findall(r"(?m)^(\d)\. ", answer["text"])[:9] == list("123456789")


def test_the_text_in_force_is_cited_and_not_the_newest(synced):
    assert laws.cite(synced, "민사집행법", "제88조").effective == "2026-02-01"
    assert laws.cite(synced, "근기법", "제60조").effective == "2026-08-20"


def test_an_earlier_day_gets_the_text_of_that_day(ask_synced):
    answer = ask_synced("2019년 5월 1일 기준 주임법 시행령 제10조")
    assert answer["sources"][0]["effective"] == "2018-09-18" and "3천700만원" in answer["text"]


@pytest.mark.parametrize(
    ("question", "number", "words"),
    [
        ("대법원 2021다266631 요지 알려줘", "2021다266631", "갱신"),
        ("법제처 해석례 23-0227", "23-0227", "임차인대표회의"),
    ],
)
def test_a_ruling_is_shown_by_its_number(ask_synced, question, number, words):
    answer = ask_synced(question)
    assert [source["number"] for source in answer["sources"]] == [number] and words in answer["text"]


def test_an_annex_is_shown_where_the_source_has_it(ask_synced):
    assert "1천분의 6" in ask_synced("공인중개사법 시행규칙 별표 1")["text"]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("상임법 제77조의2 알려줘", "조문은 없습니다"),
        ("난민법 제623조", "목록에 없어"),
        ("월세동결보장법에 따르면 못 올린다던데요", "목록에 없어"),
        ("2033다4321 판결 알려줘", "자료에 없어"),
    ],
)
def test_what_is_not_found_is_not_invented(ask, question, words):
    answer = ask(question)
    assert answer["status"] == "unverified" and words in answer["text"] and cited(answer) == []


def test_of_two_citations_only_the_real_one_is_a_source(ask_synced):
    answer = ask_synced("「주택임대차보호법」 제7조 및 같은 법 시행령 제99조")
    assert cited(answer) == [(HOME, "제7조")] and "제99조 조문은 없습니다" in answer["text"]


def test_an_article_without_its_law_is_asked_about_and_then_remembered(ask):
    thread = {"user_id": "u", "thread_id": "t"}
    assert ask("제623조 보여줘", **thread)["status"] == "needs_info"
    assert cited(ask("민법이요", **thread))[0] == ("민법", "제623조")
    assert cited(ask("그럼 제626조는요?", **thread))[0] == ("민법", "제626조")


def test_before_a_sync_the_tool_gives_guides_and_linked_articles(turn):
    result = registry.invoke(search_korean_law, {"query": "집쥔이 보일러를 안 고쳐줘요"}, turn)
    article = next(evidence for evidence in result.evidence if evidence.kind == "statute")
    assert result.evidence[0].kind == "guide" and result.notices == [SYNC_HINT]
    assert (article.article, article.text, article.url) == (
        "제623조",
        "",
        "https://www.law.go.kr/법령/민법/제623조",
    )


@pytest.mark.parametrize(
    ("question", "law", "article"),
    [
        ("방세를 자꾸 올려 달래요", HOME, "제7조"),
        ("빵집 하는데 세를 자꾸 올려 달래요", "상가건물 임대차보호법", "제11조"),
        ("복비를 너무 많이 받아 갔어요", "공인중개사법", "제33조"),
        ("입주자대표회의의 구성", "공동주택관리법", "제14조"),
    ],
)
def test_search_bridges_everyday_words_to_the_governing_article(synced, question, law, article):
    assert (law, article) in [(found.law, found.article) for found in law_search.search(synced, question, 3)]
