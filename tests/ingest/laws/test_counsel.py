import pytest

from ingest import documents
from tools.search_korean_law import SYNC_HINT

THREAD = {"user_id": "u", "thread_id": "t"}
HOUSE_RULES = """달빛마을아파트 입주 안내

이삿짐 사다리차 예약은 입주지원센터에서 받습니다.
\f커뮤니티 수영장은 매주 월요일에 휴장합니다.
확정일자는 단지 앞 달빛동 주민센터 2층 창구에서 받을 수 있습니다."""


def guide_of(answer):
    return next((source["guide"] for source in answer["sources"] if source["kind"] == "guide"), None)


def summary_of(answer):
    return answer["text"].split("\n## ")[0]


@pytest.mark.parametrize(
    ("question", "guide", "fact"),
    [
        (
            "말없이 연장된 전세인데 지방 내려가게 됐어요 언제 빠질 수 있어요",
            "leave-after-implied-renewal",
            "3개월",
        ),
        ("보증금 못 받았어요", "deposit-not-returned", "임차권등기"),
        ("고깃집 6년째인데 건물주가 그만 나가래요", "commercial-renewal-ten-years", "10년"),
        ("전세", "term-jeonse-wolse", "보증금"),
    ],
)
def test_the_summary_answers_the_question(ask, question, guide, fact):
    answer = ask(question)
    assert (answer["status"], guide_of(answer)) == ("answered", guide) and fact in summary_of(answer)


def test_before_a_sync_articles_are_linked_and_the_hint_comes_once(ask):
    first, second = ask("대항력이 뭔가요", **THREAD), ask("우선변제권은 뭔가요", **THREAD)
    assert "https://www.law.go.kr/법령/주택임대차보호법/제3조" in first["text"]
    assert SYNC_HINT in first["text"] and SYNC_HINT not in second["text"]


def test_follow_ups_keep_the_topic(ask_synced):
    ask_synced("월세는 얼마까지 올릴 수 있나요", **THREAD)
    shop = ask_synced("그럼 상가는요?", **THREAD)
    easier = ask_synced("좀 더 쉽게 설명해 주세요", **THREAD)
    ask_synced("고마워요", **THREAD)
    fuller = ask_synced("근거가 뭐예요?", **THREAD)

    assert {guide_of(answer) for answer in (shop, easier, fuller)} == {"commercial-rent-increase"}
    assert "제11조" not in summary_of(easier) and "증감을 청구할 수 있다" in fuller["text"]
    assert guide_of(ask_synced("월세 밀리면 쫓겨나나요", **THREAD)) == "commercial-rent-arrears"
    assert ask_synced("그럼 저녁은 뭐 먹지", **THREAD)["status"] == "out_of_scope"


def test_a_fragment_moves_to_the_neighbouring_guide(ask):
    ask("임차권등기명령이 뭐예요", **THREAD)
    assert guide_of(ask("비용은요?", **THREAD)) == "lease-registration-cost"


@pytest.mark.parametrize(
    ("first", "then", "guide"),
    [
        ("만기가 지났는데 보증금을 안 돌려줘요", "그럼 이사 가도 돼요?", "move-before-deposit-return"),
        ("만기가 지났는데 보증금을 안 돌려줘요", "그동안 월세는 내야 돼요?", "rent-after-lease-ends"),
        ("전세보증보험이 뭐예요", "얼마예요?", "hug-guarantee-fee"),
        ("전월세 신고 대상이 뭐예요", "안 하면요?", "lease-report"),
    ],
)
def test_a_follow_up_is_read_in_the_light_of_the_last_answer(ask, first, then, guide):
    ask(first, **THREAD)
    assert guide_of(ask(then, **THREAD)) == guide


def test_small_talk_after_an_answer_is_no_follow_up(ask):
    ask("확정일자가 뭐예요", **THREAD)
    assert ask("오늘 뭐 하지?", **THREAD)["status"] == "out_of_scope"


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("내후년에는 전셋값이 떨어질까요", "미리 알 수 없어"),
        ("우리 집주인 신용점수 알려줘", "조회할 수도 없어"),
        ("프랑스에서는 월세 보증금을 언제 돌려줘요", "다른 나라"),
        pytest.param(
            "재개발 조합 총회 의결 정족수",
            "근거를 찾지 못했습니다",
            marks=pytest.mark.xfail(
                strict=True, reason="The router takes 재개발 조합 for the guide on 입주권."
            ),
        ),
    ],
)
def test_it_says_when_it_cannot_know(ask, question, words):
    answer = ask(question)
    assert (answer["status"], answer["sources"]) == ("unverified", []) and words in answer["text"]


@pytest.mark.parametrize(
    "question",
    [
        "집주인이 미국에 사는데 대리인이랑 계약해도 되나요",
        pytest.param(
            "집값 떨어지면 전세 보증금은 어떻게 될까요",
            marks=pytest.mark.xfail(strict=True, reason="The router takes the supposition for a forecast."),
        ),
        "집주인 세금 체납 확인하는 법",
    ],
)
def test_a_place_a_supposition_or_a_person_alone_is_no_reason_to_refuse(ask, question):
    assert ask(question)["status"] == "answered"


@pytest.mark.parametrize(
    "question",
    ["텀블러 보증금 어디서 돌려받아", "회원권 갱신 언제까지야", "지갑 잃어버렸어", "퇴직금 언제 나와요"],
)
def test_borrowed_words_and_other_subjects_are_declined(ask, question):
    assert ask(question)["status"] == "out_of_scope"


def test_an_article_is_quoted_when_no_guide_fits(ask_synced):
    answer = ask_synced("전세권의 목적물이 불가항력으로 멸실되면?")
    assert [source.get("article") for source in answer["sources"]] == ["제314조"]
    assert "소멸한다" in summary_of(answer)


def test_documents_answer_or_add_with_file_and_page(settings, ask, tmp_path):
    (tmp_path / "안내.txt").write_text(HOUSE_RULES, "utf-8")
    documents.ingest(settings, [str(tmp_path / "안내.txt")], "housing")

    alone = ask("커뮤니티 수영장 휴장은 언제예요?")
    assert "월요일" in summary_of(alone) and "안내.txt 2쪽" in alone["text"]
    assert {"statute", "guide", "document"} <= {
        source["kind"] for source in ask("확정일자 주민센터에서 받나요")["sources"]
    }
    assert ask("수영 배우고 싶다")["status"] == "out_of_scope"


def test_real_documents_are_cited_by_page(settings, ask, shared):
    folder = shared / "documents"
    documents.ingest(settings, [str(folder / "seoul_legal_procedures.pdf")], "housing")
    documents.ingest(settings, [str(folder / "mfds_gmp_guidance_2021.txt")], "regulations")

    assert "seoul_legal_procedures.pdf 1쪽" in ask("내용증명을 인터넷으로 보낼 수 있나요")["text"]
    for question in (
        "반제품 시험으로 완제품 시험을 대체하는 조건은?",
        "완제품 시험 대신 반제품 시험 결과를 써도 되나요",
    ):
        assert "297쪽" in ask(question, profile="analyst")["text"]


def test_a_form_or_another_procedure_s_cost_is_not_quoted_as_the_answer(settings, ask, shared):
    documents.ingest(settings, [str(path) for path in shared.glob("documents/seoul_*.pdf")], "housing")
    summary = summary_of(ask("안내문에서 임차권등기명령 신청 비용은 얼마라고 하나요?"))
    assert "임차권등기" in summary and "000,000" not in summary and "저렴하다" not in summary


def test_a_profile_s_collections_decide_the_subject(ask):
    answer = ask("여섯 달 일하고 그만두면 퇴직금이 있나요", profile="analyst")
    assert "1년" in summary_of(answer) and (answer["sources"][0]["law"], answer["sources"][0]["article"]) == (
        "근로자퇴직급여 보장법",
        "제4조",
    )
    assert ask("확정일자가 뭐예요", profile="analyst")["status"] == "out_of_scope"
