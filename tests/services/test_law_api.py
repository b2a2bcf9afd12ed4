"""Texts and XML lists are recordings. JSON lists and errors are built from the service's documentation."""

import json
from datetime import date

import pytest
from click.testing import CliRunner

from ingest import laws
from ingest.laws import api_json, manifest, syncing
from jipsabu.cli import cli
from services.law_api import replies
from services.law_api import syncing as api_syncing
from services.law_api.client import Client
from tests.conftest import asker
from tests.services.stand_in import configured, graph_with, stored_bytes

KEY = "my-secret-oc"
LEASE_ACT = "주택임대차보호법"
FAILURES = {
    "html": "<html>안내</html>",
    "empty": "",
    "empty object": "{}",
    "wrong key": {"result": "사용자 정보 검증에 실패하였습니다.", "msg": KEY},
    "wrong key, xml": "<Response><result>사용자 정보 검증에 실패하였습니다.</result><msg/></Response>",
    "missing parameter": {"result": "필수입력요소 검증에 실패하였습니다."},
    "unknown id": {"Law": "일치하는 법령이 없습니다.  법령명을 확인하여 주십시오."},
    "no count": {"LawSearch": {}},
    "bad rows": {"LawSearch": {"totalCnt": "1", "law": ["?"]}},
    "503": (503, "busy"),
}


def row(name, serial, effective, state="현행", short=""):
    return {
        "법령명한글": name,
        "법령약칭명": short,
        "법령ID": name,
        "법령일련번호": serial,
        "시행일자": effective,
        "공포일자": effective,
        "현행연혁코드": state,
        "법령상세링크": f"/DRF/lawService.do?OC={KEY}&target=eflaw&MST={serial}",
    }


def text(name, words):
    facts = {"법령명_한글": name, "시행일자": "20200101", "공포일자": "20200101"}
    unit = {"조문여부": "조문", "조문번호": "623", "조문제목": "의무", "조문내용": f"제623조(의무) {words}"}
    return {"법령": {"기본정보": facts, "조문": {"조문단위": unit}}}


@pytest.fixture
def lease_act(shared):
    return json.loads((shared / f"recorded/law_go_kr/eflaw_json/{LEASE_ACT}.json").read_text("utf-8"))["본문"]


@pytest.fixture
def law_service(service, shared, lease_act):
    rows = [
        *(row(f"가{n}민법", f"9{n}", "20200101") for n in range(100)),
        row("난민법", "1", "20161220"),
        row("민법", "4", "20280101", "시행예정"),
        row("민법", "2", "20260317"),
        row("민법", "3", "20180201", "연혁"),
        row(LEASE_ACT, "5", "20260102", short="주택임대차법"),
    ]
    texts = {
        ("1", "20161220"): text("난민법", "난민에 관한 글"),
        ("2", "20260317"): text("민법", "지금의 글"),
        ("3", "20180201"): text("민법", "예전의 글"),
        ("4", "20280101"): text("민법", "앞날의 글"),
        ("5", "20260102"): lease_act,
    }

    def reply(request):
        query, is_list = request.query, request.path.endswith("lawSearch.do")
        if query.get("OC") != KEY or "Referer" not in request.headers:
            return FAILURES["wrong key"]
        if query["target"] != "eflaw":
            name = f"{query['target']}_{'search' if is_list else 'detail'}.xml"
            return (shared / "recorded/law_go_kr/xml" / name).read_text("utf-8").replace("TESTKEY", KEY)
        if not is_list:
            return texts.get((query.get("MST"), query.get("efYd")), FAILURES["html"])
        found = [r for r in rows if query["query"] in r["법령명한글"] + r["법령약칭명"]]
        found = [r for r in found if query.get("nw") != "3" or r["현행연혁코드"] == "현행"]
        page = found[(int(query["page"]) - 1) * 100 :][:100]
        listed = {"law": page[0] if len(page) == 1 else page} if page else {}
        return {"LawSearch": {"totalCnt": str(len(found)), "resultCode": "00", **listed}}

    service.reply = reply
    return service


@pytest.fixture
def live(settings, service):
    return configured(settings, law_api_key=KEY, law_api_url=service.url)


@pytest.fixture
def ask_live(live):
    with graph_with(live) as graph:
        yield asker(graph)


def test_a_branch_article_comes_whole_with_its_effective_date(law_service, ask_live, settings, logged):
    answer = ask_live(f"{LEASE_ACT} 제6조의3 보여줘")
    assert (answer["sources"][0]["article"], answer["sources"][0]["effective"]) == ("제6조의3", "2026-01-02")
    assert "2기의 차임액" in answer["text"] and "그 밖에 임차인이 임차인으로서의 의무를" in answer["text"]
    assert KEY not in json.dumps(answer) + logged() and KEY.encode() not in stored_bytes(settings)
    calls = len(law_service.requests)
    assert "제99조 조문은 없습니다" in ask_live(f"{LEASE_ACT} 제99조 보여줘")["text"]
    assert len(law_service.requests) == calls


@pytest.mark.parametrize(
    ("day", "words", "effective"),
    [
        (date(2026, 12, 25), "지금의 글", "2026-03-17"),
        (date(2019, 5, 1), "예전의 글", "2018-02-01"),
        (date(2028, 6, 1), "앞날의 글", "2028-01-01"),
    ],
)
def test_the_exact_name_is_found_on_a_later_page_in_the_version_of_the_day(
    law_service, live, day, words, effective
):
    statute = Client(live, 60).statute("민법", day)
    assert (statute.name, statute.articles[0].text, statute.effective) == ("민법", words, effective)


def test_a_name_matches_whole_or_by_its_official_abbreviation(law_service, live):
    client, today = Client(live, 60), live.today
    assert client.statute("임대차보호법", today) is None
    assert client.statute("없는법", today) is None
    assert client.statute("주택임대차법", today).name == LEASE_ACT


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_is_an_outage_and_the_dated_copy_is_used(
    service, ask_live, settings, lease_act, logged, failure
):
    syncing.install(settings, [api_json.parse(lease_act)])
    service.reply = lambda request: FAILURES[failure]
    answer = ask_live(f"{LEASE_ACT} 제7조 보여줘")
    assert answer["status"] == "answered" and "20분의 1" in answer["text"]
    assert "국가법령정보센터에서 자료를 받지 못했습니다" in answer["text"]
    assert f"저장된 사본({LEASE_ACT} 2026년 1월 2일 시행)" in answer["text"]
    assert ("JIPSABU_LAW_API_KEY" in answer["text"]) == failure.startswith("wrong key")
    assert "service_failed" in logged() and KEY not in json.dumps(answer) + logged()


def test_a_stalled_service_never_makes_an_article_missing_and_calculators_answer(service, live, logged):
    service.reply = service.stall
    with graph_with(live, service_timeout=0.2) as graph:
        answer = asker(graph)(f"{LEASE_ACT} 제99조 보여줘")
        assert "시간 초과" in answer["text"] and "조문은 없습니다" not in answer["text"]
        assert answer["status"] == "unverified" and "Timeout" in logged()
        assert asker(graph)("보증금 3000에 월세 70이면 중개보수 얼마예요?")["calculations"]


def test_a_passing_404_is_retried(law_service, live):
    proper, first = law_service.reply, iter([(404, "")])
    law_service.reply = lambda request: next(first, None) or proper(request)
    assert Client(live, 60).statute("난민법", live.today).name == "난민법"


def test_rulings_are_found_by_number_and_html_only_ones_are_passed_over(law_service, live, ask_live):
    client = Client(live, 60)
    assert client.ruling("20-0359").decided == "2020-09-28"
    assert client.ruling("2025두3061") is None
    assert "622257" in (found := client.find_rulings("prec", "상속세")) and "622625" not in found
    answer = ask_live("대법원 2025두30615 판결 보여줘")
    assert answer["sources"][0]["url"] == "https://www.law.go.kr/LSW/precInfoP.do?precSeq=622257"
    assert "<br" not in answer["text"]


def test_a_search_asks_the_service_only_for_rulings_and_in_their_full_text(law_service, live):
    from tools.registry import invoke
    from tools.search_korean_law import search_korean_law

    with graph_with(live) as graph:
        invoke(search_korean_law, {"query": "보증금을 못 받았어요"}, graph.turn())
        assert not law_service.requests
        result = invoke(search_korean_law, {"query": "상속세 해석례 찾아줘"}, graph.turn())
    assert "20-0359" in [item.number for item in result.evidence]
    assert {"query": "상속세", "search": "2"}.items() <= law_service.requests[0].query.items()


def test_links_lose_the_key_as_they_are_read():
    reply = replies.decode(json.dumps({"LawSearch": {"law": row("민법", "2", "20260317")}}).encode())
    assert reply["LawSearch"]["law"]["법령일련번호"] == "2" and KEY not in str(reply)


def test_sync_uses_the_api_and_a_failure_leaves_the_store_whole(law_service, settings, monkeypatch):
    monkeypatch.setenv("JIPSABU_LAW_API_KEY", KEY)
    monkeypatch.setenv("JIPSABU_LAW_API_URL", law_service.url)
    monkeypatch.setattr(api_syncing, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(
        manifest, "cases", lambda: {"2025두30615": ["대법원", "2026-05-20", "?precSeq=622257"]}
    )
    done = CliRunner().invoke(cli, ["laws", "sync"])
    assert done.exit_code == 1 and "받지 못한 법령" in done.output  # The stand-in has only a few.
    assert "판례 1건, 법령해석례 1건" in done.output
    assert "건너뜀: 공인중개사법:" in done.output
    before = stored_bytes(settings)
    law_service.reply = lambda request: FAILURES["html"]
    failed = CliRunner().invoke(cli, ["laws", "sync"])
    assert failed.exit_code == 1 and "--mirror" in failed.output
    assert "20분의 1" in laws.cite(settings, LEASE_ACT, "제7조").text
    assert KEY.encode() not in before and KEY not in done.output + failed.output
