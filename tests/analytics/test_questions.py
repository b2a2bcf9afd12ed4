"""Questions through the whole graph with no model, against independent SQL."""

import uuid
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import given
from hypothesis import settings as tuning
from hypothesis import strategies as st

from analytics import adding
from bench import analyst as bench
from ingest import documents
from tests.analytics.conftest import plain, talk
from tests.conftest import asker
from tools import registry as tools
from tools.ask_database import ask_database


@pytest.fixture(scope="module")
def reference(samples):
    with closing(bench.reference(samples)) as db:
        yield db


@pytest.mark.parametrize(
    ("turns", "form", "sql"),
    [
        ("2012년 3분기 온라인 매출은?", "sentence", "SELECT sum(amt) FROM f WHERE y=2012 AND q=3 AND ch='I'"),
        ("2011년 세금 두 채널 합쳐서", "sentence", "SELECT sum(tax) FROM f WHERE y=2011"),
        ("독일 연도별 매출 표 >> 국가 조건 풀고", "table", "SELECT sum(amt) FROM f GROUP BY y"),
        ("국가별 채널별 수량 피벗", "pivot", "SELECT sum(qty) FROM f GROUP BY country, ch"),
        (
            "의류 빼고 카테고리 이익 파이",
            "pie",
            "SELECT sum(amt-cost) FROM f WHERE cat<>'Clothing' GROUP BY cat",
        ),
        ("연도별 매출 차트", "line", "SELECT sum(amt) FROM f GROUP BY y"),
        ("대륙별 매출 차트", "bar", "SELECT sum(amt) FROM f GROUP BY grp"),
        ("매출 중 헬멧 비중", "sentence", "SELECT 100*sum(amt*(sub='Helmets'))/sum(amt) FROM f"),
        (
            "2013년 분기별 매출 전년 대비",
            "table",
            "SELECT sum(amt*(y=2013))-sum(amt*(y=2012)) FROM f GROUP BY q",
        ),
        (
            "채널별 매출 1위 국가",
            "table",
            "SELECT max(a) FROM (SELECT ch, sum(amt) a FROM f GROUP BY ch, country) GROUP BY ch",
        ),
        ("Sample Shop 7 매출", "sentence", "SELECT sum(amt) FROM f WHERE reseller='Sample Shop 7'"),
        (
            "모델별 매출 막대 >> 호주만 >> 2개만",
            "bar",
            "SELECT sum(amt) a FROM f WHERE country='Australia' GROUP BY model ORDER BY a DESC LIMIT 2",
        ),
        (
            "미국과 영국 매출 비중 표",
            "table",
            "SELECT 100*sum(amt)/(SELECT sum(amt) FROM f) FROM f "
            "WHERE country LIKE 'United%' GROUP BY country",
        ),
        (
            "2011년과 2012년 매출 1위 모델",
            "table",
            "SELECT max(a) FROM (SELECT y, sum(amt) a FROM f WHERE y IN (2011, 2012) "
            "GROUP BY y, model) GROUP BY y",
        ),
        (
            "2011~2013 분기별 매출",
            "table",
            "SELECT sum(amt) FROM f WHERE y BETWEEN 2011 AND 2013 GROUP BY y, q",
        ),
        ("호주 매출 >> 연도별 판매량 표", "table", "SELECT sum(qty) FROM f GROUP BY y"),
        ("연도별 매출을 빨간색 막대그래프로", "bar", "SELECT sum(amt) FROM f GROUP BY y"),
        ("빨간색 제품 연도별 매출 막대", "bar", "SELECT sum(amt) FROM f WHERE color='Red' GROUP BY y"),
        ("대륙별 연도별 매출 >> 대륙마다 선 따로", "line", "SELECT sum(amt) FROM f GROUP BY grp, y"),
        (
            "CPU 80% 넘은 서버 있어?",
            "table",
            "SELECT count(*), max(cpu_pct) FROM s WHERE cpu_pct>80 GROUP BY server_name",
        ),
        ("평균 CPU 35% 넘는 서버", "table", "SELECT avg(cpu_pct) a FROM s GROUP BY server_name HAVING a>35"),
        (
            "어제 오후 2시부터 5시까지 호출 건수",
            "sentence",
            "SELECT count(*) FROM i WHERE d='2026-12-24' AND h IN ('14','15','16')",
        ),
        ("지난 금요일 오류 건수", "sentence", "SELECT sum(bad) FROM i WHERE d='2026-12-18'"),
        ("어제 결산 보고해야 하는데 오류 건수", "sentence", "SELECT sum(bad) FROM i WHERE d='2026-12-24'"),
        ("주말 매출 비중", "sentence", "SELECT 100*sum(amt*(dow LIKE 'S%'))/sum(amt) FROM f"),
        (
            "오류 100건 이상 난 인터페이스",
            "table",
            "SELECT sum(bad) a FROM i GROUP BY interface_id HAVING a>=100",
        ),
        (
            "가장 자주 실패하는 인터페이스는?",
            "sentence",
            "SELECT sum(bad) a FROM i GROUP BY interface_id ORDER BY a DESC LIMIT 1",
        ),
        ("5월 매출 >> 2011년", "sentence", "SELECT sum(amt) FROM f WHERE y=2011 AND m=5"),
        ("2011년 칠레 매출 >> 빼고 조회", "sentence", "SELECT sum(amt) FROM f WHERE y=2011"),
        (
            "어제 에러 인터페이스별로",
            "table",
            "SELECT sum(bad) FROM i WHERE d='2026-12-24' GROUP BY interface_id",
        ),
        (
            "app-02 그제 최대 CPU",
            "sentence",
            "SELECT max(cpu_pct) FROM s WHERE d='2026-12-23' AND server_name='app-02'",
        ),
    ],
)
def test_each_kind_of_question(sample_graph, reference, turns, form, sql):
    answer = talk(sample_graph, *turns.split(" >> "))
    assert bench.verdict(bench.Case("", [], form, sql), answer, reference) == "right", answer["text"]
    assert "샘플" in answer["text"]
    assert answer["table"]["rows"] and (form == "sentence") == ("| ---" not in answer["text"])


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("2013년 스페인 매출", "스페인"),
        ("무료로 배송된 주문의 매출", "무료로"),
        ("회의가 있는데 중고 자전거 매출 알려줘", "중고"),
        ("5월 매출", "몇 년도"),
        ("2013년 주문 건수 중에 늦었어?", "늦었어"),
        ("출장 가서 판 매출", "출장"),
        ("CPU 80% 넘거나 메모리 80% 넘은 횟수", "또는"),
        ("어제 밤 10시부터 새벽 2시까지 오류 건수", "시간대"),
        ("실패 안 한 인터페이스", "없는 항목"),
        ("가장 느린 인터페이스 >> 가장 수상한 인터페이스는? >> 그 인터페이스 오류율", "이름을"),
        ("2020년 매출", "2014년 1월"),
        ("2013년 2월 30일 매출", "달력"),
        ("매출 1억 원 이상인 국가", "달러"),
        ("업태별 여성 매출", "함께 조회할 수 없"),
        ("의류 매출과 영국 매출", "하나씩"),
        ("의류랑 부품 둘 다 산 고객 수", "동시에"),
        ("2011년 매출 1위 제품의 2013년 매출", "한 기간"),
        ("2013년 시간대별 매출", "자세하지"),
        ("2013년 매출 데이터 삭제해줘", "읽기 전용"),
        ("국가별 매출 " + "그리고 " * 120 + "미국만", "400자"),
    ],
)
def test_it_asks_rather_than_drop_a_condition(sample_graph, question, named):
    answer = talk(sample_graph, *question.split(" >> "))
    assert (answer["status"], answer["sql"]) == ("needs_info", None)
    assert named in answer["text"]


@pytest.mark.parametrize(
    ("turns", "label", "form", "sql"),
    [
        ("5월 매출", "2012년", "sentence", "SELECT sum(amt) FROM f WHERE y=2012 AND m=5"),
        ("2011년 칠레 매출", "빼고 조회", "sentence", "SELECT sum(amt) FROM f WHERE y=2011"),
        ("2020년 매출", "전체 기간", "sentence", "SELECT sum(amt) FROM f"),
        (
            "연도별 대륙별 매출 피벗 >> 파이로",
            "연도별로만 원그래프",
            "pie",
            "SELECT sum(amt) FROM f GROUP BY y",
        ),
        (
            "2시부터 5시까지 호출 건수",
            "오전 2시부터 5시까지",
            "sentence",
            "SELECT count(*) FROM i WHERE h IN ('02','03','04')",
        ),
        ("ERP 호출 건수", "송신 시스템 erp", "sentence", "SELECT count(*) FROM i WHERE source_system='ERP'"),
        (
            "그 인터페이스 오류 건수",
            "출고 지시",
            "sentence",
            "SELECT sum(bad) FROM i WHERE interface_id='IF-003'",
        ),
        ("어제 응답 시간", "서버 로그", "sentence", "SELECT avg(response_ms) FROM s WHERE d='2026-12-24'"),
    ],
)
def test_a_choice_completes_the_question(sample_graph, reference, turns, label, form, sql):
    ask = partial(asker(sample_graph), profile="analyst", user_id="u", thread_id=uuid.uuid4().hex)
    asked = [ask(question) for question in turns.split(" >> ")][-1]
    answer = ask({choice["label"]: choice["message"] for choice in asked["choices"]}[label])
    assert bench.verdict(bench.Case("", [], form, sql), answer, reference) == "right", answer["text"]


def test_a_pivot_gets_its_totals(sample_graph, reference):
    table = talk(sample_graph, "연도별 채널별 매출 피벗", "피벗에 합계도 넣어줘")["table"]
    sums = "SELECT sum(amt*(ch='R')), sum(amt*(ch='I')), sum(amt) FROM f"
    wanted = reference.execute(f"{sums} GROUP BY y UNION ALL {sums}").fetchall()
    assert table["columns"] == ["연도", "리셀러", "인터넷", "합계"] and table["rows"][-1][0] == "합계"
    assert [cell or 0 for row in table["rows"] for cell in row[1:]] == pytest.approx(
        [cell for row in wanted for cell in row], abs=0.006
    )


def test_an_unfinished_day_or_week_gets_no_verdict(sample_graph):
    trend = talk(sample_graph, "최근 3일 일별 오류율")["text"]
    assert "오늘을 빼면" in trend and "집계 중" in trend
    weeks = talk(sample_graph, "오류 건수 지난주보다 나아졌어?")["text"]
    assert "끝나지 않은 기간" in weeks and "나아졌습니다" not in weeks


def test_an_aside_is_named_and_its_numbers_are_not_conditions(sample_graph):
    answer = talk(sample_graph, "오늘 2시 미팅에 5장 들고 가야 해서 그런데 국가별 매출 보여줘")
    assert len(answer["table"]["rows"]) == 6
    assert "2시 미팅" in answer["text"]


def test_the_worst_interface_and_whether_it_improved(sample_graph, samples):
    rate = "100.0 * SUM(status = 'ERROR') / COUNT(*)"
    joined = "FROM interface_log JOIN interfaces USING (interface_id)"
    [(worst, overall)] = plain(
        samples, "interface_log", f"SELECT interface_name, {rate} {joined} GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
    )
    days = f"SELECT date(occurred_at), {rate} {joined} WHERE interface_name = '{worst}' GROUP BY 1"
    by_day = dict(plain(samples, "interface_log", days))
    before, after = by_day["2026-12-23"], by_day["2026-12-24"]

    question = "오류율이 가장 높은 인터페이스는?"
    first = talk(sample_graph, question)["text"]
    assert worst in first and f"{overall:.2f}%" in first
    answer = talk(sample_graph, question, "그 인터페이스, 어제랑 그저께를 비교하면 나아졌나요?")
    assert plain(samples, "interface_log", answer["sql"])[0][:2] == pytest.approx((before, after), abs=0.01)
    assert worst in answer["text"]
    assert ("나아졌습니다" if after < before else "나빠졌습니다") in answer["text"]


def test_the_real_adventureworks_swaps_in(settings, graph, shared):
    adding.add(settings, "sales", str(shared / "databases" / "adventureworks.sqlite"))
    with closing(bench.reference(settings, views=False)) as db:
        for case in (case for case in bench.cases(shared) if case.set == "dev"):
            answer = talk(graph, *case.turns)
            assert bench.verdict(case, answer, db) == "right", case.turns
            assert "샘플" not in answer["text"]


WORDS = (
    "매출 수량 이익률 주문 오류율 국가별 제품 리셀러 월별 연도별 요일 미국 독일 자전거 인터넷 2012년 2013년 "
    "1분기 어제 랑 빼고 말고 부터 까지 대비 전년 비교 증감률 비중 누적 평균 월평균 최대 합계 가장 낮은 "
    "3월 상위 3개 2위 100 이상 피벗 막대 파이 선그래프 추이 "
    "오전 주말 멀티시리즈 누적막대 합계도 빨간색 "
    "내역 그 그중 전체 중 별 당 인터페이스 서버 CPU"
)
PHRASES = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=5).map(" ".join)


@given(first=PHRASES, second=PHRASES)
@tuning(derandomize=True, max_examples=40, deadline=None)
def test_any_mix_of_known_words_gives_valid_sql_or_a_question(sample_graph, first, second):
    turn = sample_graph.turn(profile="analyst")
    for question in (f"매출 {first}", second):
        result = tools.invoke(ask_database, {"question": question}, turn)
        assert result.sql or result.missing or "찾지 못했습니다" in result.summary, (question, result.summary)
        turn = replace(turn, last_query=result.carry.last_query, pending=result.carry.pending)


@pytest.mark.parametrize("question", ["오늘 점심 뭐 먹을까?", "파이썬으로 정렬 코드 짜줘", "내일 환율 어때?"])
def test_what_fits_neither_is_declined(sample_graph, question):
    assert talk(sample_graph, "국가별 매출", question)["status"] == "out_of_scope"


def test_severance_after_six_months_goes_to_the_documents(sample_graph):
    answer = talk(sample_graph, "국가별 매출", "6개월 일하고 그만두면 퇴직금을 받을 수 있나요?")
    assert "1년" in answer["text"] and answer["sql"] is None
    assert ("근로자퇴직급여 보장법", "제4조") in [(s.get("law"), s.get("article")) for s in answer["sources"]]


def test_an_ingested_regulation_is_cited_by_page(settings, graph, shared):
    documents.ingest(settings, [str(next(shared.rglob("mfds_gmp_guidance_2021.txt")))], "regulations")
    answer = talk(graph, "완제품 시험을 반제품 시험으로 대체할 수 있나요?")
    assert answer["sql"] is None
    assert 297 in [source.get("page") for source in answer["sources"]]
