"""The replies are built from the providers' documentation. No recording of them was available."""

import json

import pytest

from tests.conftest import asker
from tests.scripted import PASS, routed
from tests.services.stand_in import graph_with, stored_bytes
from tools.get_news import SHOWN_APART

SECRET, MARK = "s3cret-key", "HEADLINE7731"
QUESTION = {"question": "전세사기 관련 최근 뉴스 알려줘"}
NAVER = {
    "items": [
        {
            "title": f"<b>전세사기</b> &quot;{MARK}&quot;",
            "originallink": f"https://www.paper.example/{MARK}",
            "link": "https://n.news.example/1",
            "description": MARK,
            "pubDate": "Thu, 24 Dec 2026 07:50:00 +0900",
        },
        {
            "title": "묵은 기사",
            "link": "https://n.news.example/2",
            "pubDate": "Mon, 26 Sep 2016 07:50:00 +0900",
        },
    ]
}


def naver(service):
    return {"naver_client_id": "id", "naver_client_secret": SECRET, "naver_url": service.url}


def hub(service):
    return {"naver_hub_key_id": "id", "naver_hub_key": SECRET, "naver_hub_url": service.url}


def newsapi(service):
    return {"newsapi_key": SECRET, "newsapi_url": service.url}


def rss(service):
    return {"news_rss_url": f"{service.url}/feed?token={SECRET}"}


def feed(*items, head=""):
    body = "".join(
        f"<item><title>{title}</title><link>{link}</link>"
        "<pubDate>Wed, 23 Dec 2026 16:00:00 GMT</pubDate></item>"
        for title, link in items
    )
    return f'<rss version="2.0"><channel><title>주거일보</title>{head}{body}</channel></rss>'


@pytest.mark.parametrize(
    ("platform", "path", "header"),
    [
        (naver, "/v1/search/news.json", "X-Naver-Client-Secret"),
        (hub, "/search/v1/news", "X-NCP-APIGW-API-KEY"),
    ],
)
def test_naver_results_are_shown_apart_and_not_stored(service, settings, logged, platform, path, header):
    service.reply = lambda request: NAVER
    with graph_with(settings, **platform(service)) as graph:
        state = graph.invoke(QUESTION)
        assert state["answer"]["status"] == "answered" and MARK not in json.dumps(state["answer"]) + logged()
        stored = stored_bytes(settings)
    link = f"https://www.paper.example/{MARK}"
    assert state["aside"] == [
        {"title": f'전세사기 "{MARK}"', "url": link, "publisher": "paper.example", "date": "2026-12-24"}
    ]
    [request] = service.requests
    assert (request.path, request.headers[header], request.query["query"]) == (path, SECRET, "전세사기")
    assert (
        QUESTION["question"].encode() in stored
        and MARK.encode() not in stored
        and SECRET.encode() not in stored
    )


def test_naver_results_reach_no_prompt_in_this_turn_or_the_next(service, settings, model):
    service.reply = lambda request: NAVER
    model.on(
        "classify", routed(("get_news", {"query": "전세사기"})), {"route": "simple", "reply": "별말씀을요."}
    )
    model.on("compose", f"## 핵심 요약\n{SHOWN_APART}").on("judge", PASS)
    config = {"configurable": {"thread_id": "t"}}
    with graph_with(settings, **naver(service), openai_base_url=model.url) as graph:
        state = graph.invoke(QUESTION, config)
        assert state["answer"]["reasoner"] == "model" and MARK in state["aside"][0]["title"]
        assert "aside" not in graph.invoke({"question": "덕분에 살았네요"}, config)
        assert MARK.encode() not in stored_bytes(settings)
    assert SHOWN_APART in model.prompts("compose")[0] and MARK not in json.dumps(model.requests)


def test_newsapi_stories_carry_date_publisher_and_link(service, settings):
    article = {
        "source": {"name": "집신문"},
        "url": "https://a.example/1",
        "publishedAt": "2026-12-20T16:30:00Z",
    }
    articles = [
        {**article, "title": "[단독] 피해 3,000억 원"},
        {**article, "title": "같은 링크"},
        {"title": None},
    ]
    service.reply = lambda request: {"status": "ok", "articles": articles}
    with graph_with(settings, **newsapi(service)) as graph:
        answer = graph.invoke(QUESTION)["answer"]
    assert answer["status"] == "answered" and "피해 3,000억 원 (집신문, 2026년 12월 21일)" in answer["text"]
    assert [(s["url"], s["effective"]) for s in answer["sources"]] == [("https://a.example/1", "2026-12-21")]
    assert "language" not in service.requests[0].query


def test_a_plain_feed_is_filtered_here_and_only_web_links_pass(service, settings):
    service.reply = lambda request: feed(
        ("전세 사기 대책 발표", "https://b.example/1"),
        ("야구 개막", "https://b.example/2"),
        ("전세사기 눌러 보세요", "javascript:alert(1)"),
    )
    with graph_with(settings, **rss(service)) as graph:
        answer = graph.invoke(QUESTION)["answer"]
    assert [s["title"] for s in answer["sources"]] == ["전세 사기 대책 발표 (주거일보, 2026년 12월 24일)"]
    assert service.requests[0].query == {"token": SECRET}


@pytest.mark.parametrize(
    "head", ["<link>https://news.google.com/search</link>", "<copyright>For personal use only.</copyright>"]
)
def test_a_feed_for_personal_use_is_shown_apart(service, settings, head):
    service.reply = lambda request: feed((MARK, "https://c.example/1"), head=head)
    with graph_with(settings, news_rss_url=service.url + "/rss?q={query}&hl=ko") as graph:
        state = graph.invoke(QUESTION)
    assert state["aside"][0]["title"] == MARK and MARK.encode() not in stored_bytes(settings)
    assert service.requests[0].query == {"q": "전세사기", "hl": "ko"}


@pytest.mark.parametrize(
    ("provider", "reply", "said"),
    [
        (naver, (403, {"errorMessage": SECRET, "errorCode": "024"}), "검색 권한"),
        (hub, (401, {"error": {"errorCode": "200"}}), "JIPSABU_NAVER_HUB_KEY"),
        (hub, "<html>점검</html>", "점검 중"),
        (newsapi, (429, {"status": "error", "code": "rateLimited", "message": SECRET}), "호출 한도"),
        (rss, "<html>점검</html>", "점검 중"),
    ],
)
def test_an_outage_is_said_plainly_without_the_key(service, settings, logged, provider, reply, said):
    service.reply = lambda request: reply
    with graph_with(settings, **provider(service)) as graph:
        answer = graph.invoke(QUESTION)["answer"]
    assert answer["status"] == "unverified" and said in answer["text"] and "찾지 못했" not in answer["text"]
    assert SECRET not in json.dumps(answer) + logged() and SECRET.encode() not in stored_bytes(settings)


def test_one_provider_stands_in_for_another(service, settings):
    service.reply = lambda r: (
        feed(("전세사기 판결", "https://b.example/1")) if r.path == "/feed" else (500, "")
    )
    with graph_with(settings, **rss(service), **naver(service)) as graph:
        answer = asker(graph)(QUESTION["question"])
    assert (
        "전세사기 판결" in answer["text"] and "네이버 뉴스 검색에서 자료를 받지 못했습니다" in answer["text"]
    )


def test_without_a_provider_it_says_how_to_add_one(ask):
    answer = ask("오늘 부동산 뉴스 보여줘")
    assert answer["status"] == "unverified" and "JIPSABU_NEWS_RSS_URL" in answer["text"]


@pytest.mark.parametrize(
    "question",
    [
        "뉴스에서 보니 전세사기가 많던데 어떻게 예방해요?",
        "보일러 기사 출장비는 월세 세입자가 내나요?",
        "오늘 야구 뉴스 알려줘",
    ],
)
def test_other_questions_are_left_alone(ask, question):
    assert "get_news" not in [step.get("tool") for step in ask(question)["steps"]]
