import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from bench import support as bench
from checks import grounding
from core import sessions
from core.errors import SetupError
from core.evidence import Evidence
from core.reasoning import Draft
from graph import desk
from ingest import documents, manual
from prompts.loader import load_profile
from reasoners.embedded.skills import support
from tests.scripted import PASS, calls, routed

FAQ = """질문,답변
배송비는 얼마인가요?,"배송비는 3,000원이고 5만 원 이상 주문하시면 무료입니다. 제주는 4,000원이 추가됩니다."
비밀번호를 분실했습니다.,로그인 화면의 '비밀번호 찾기'에서 다시 설정하실 수 있습니다.
적립금은 언제 소멸되나요?,적립일로부터 2년이 지나면 소멸됩니다.
원두는 어떻게 보관하나요?,<script>x</script> 서늘한 곳에 밀봉해 두세요. ![그림](http://127.0.0.1/a.png)
회원 탈퇴는 어떻게 하나요?,마이페이지의 '회원 탈퇴'를 누르세요.
"""
PROSE = """# 별빛 캠핑장 이용 안내

## 입실과 퇴실
입실은 오후 2시부터이고 퇴실은 오전 11시까지입니다.

## 예약 취소와 환불
이용일 7일 전까지 취소하시면 전액 환불합니다.
다만 당일 취소는 환불하지 않습니다.

반려동물
반려동물은 목줄을 하면 동반하실 수 있습니다.

Q. 장작을 판매하나요?
A. 매점에서 한 망에 12,000원에 판매합니다.
"""


@pytest.fixture
def customer(ask):
    return lambda question, **more: ask(question, profile="support", **more)


@pytest.fixture
def shop(settings):
    documents.add_upload(settings, "support", "faq.csv", FAQ.encode())


def test_the_shipped_manual_answers_until_the_operator_has_one(settings, customer):
    price, erasing, person = load_profile(settings, "support").examples
    assert "무료 프로그램" in customer(price)["text"]
    assert "전부 지우" in customer(erasing)["text"]
    assert customer(person)["status"] == "handed_off"
    assert customer("집사부는 뭐 하는 서비스예요?")["status"] == "answered"
    documents.add_upload(settings, "support", "faq.csv", FAQ.encode())
    assert customer("집사부는 뭐 하는 서비스예요?")["status"] == "handed_off"
    documents.remove(settings, "support", "faq.csv")
    assert customer("취소 수수료가 있나요?")["status"] == "handed_off"


def test_a_faq_row_answers_in_its_own_words(shop, customer):
    for question, words, row in [
        ("택배비 얼마예요", "3,000원", 1),
        ("비번 까먹었어요", "비밀번호 찾기", 2),
        ("포인트 언제 없어져요?", "2년", 3),
    ]:
        answer = customer(question)
        assert words in answer["text"]
        assert [(s["source_file"], s["page"]) for s in answer["sources"]] == [("faq.csv", row)]
        assert f"faq.csv {row}번째 항목" in answer["text"]


def test_a_manual_is_only_text(shop, customer):
    text = customer("원두 보관법")["text"]
    assert "\\<script>" in text and "](http" not in text


def test_a_prose_manual_answers_by_section_with_its_exception(settings, customer):
    documents.add_upload(settings, "support", "camp.md", PROSE.encode())
    refund = customer("예약 취소하면 돈 돌려받나요")["text"]
    assert "전액 환불" in refund and "당일 취소" in refund and "입실" not in refund
    assert "목줄" in customer("반려동물 동반 되나요?")["text"]
    assert "12,000원" in customer("장작 얼마예요")["text"]
    assert customer("수영장 있어요?")["status"] == "handed_off"


def test_a_printed_faq_is_cut_at_its_questions_and_not_at_its_contents(shared, settings, customer):
    name = "loan_rules_faq_2025-10.pdf"
    documents.add_upload(settings, "support", name, (shared / "documents" / name).read_bytes())
    entries = manual.load(settings, ["support"])
    assert not [entry for entry in entries if "·····" in entry.body]
    assert sum(entry.is_row for entry in entries) >= 12
    answer = customer("생활안정자금 주담대도 규제에 포함돼요?")
    assert "적용을 받지 않음" in answer["text"] and answer["sources"][0]["page"] == 9


def test_what_the_manual_lacks_opens_one_ticket(shop, graph, customer):
    for question in ("해외 카드로 결제했는데 환불이 안 돼요", "디카페인도 있나요?"):
        answer = customer(question, thread_id="t")
        assert answer["status"] == "handed_off" and answer["sources"] == [] and "전달" in answer["text"]
    (ticket,) = desk.inbox(graph)
    assert (ticket.reason, ticket.intent, len(ticket.transcript)) == ("no_answer", "취소·환불", 4)


@pytest.mark.parametrize("pick", ["회원 탈퇴는 어떻게 하나요?", "1번"])
def test_when_unsure_it_offers_the_nearest_entries_beside_a_person(shop, graph, customer, pick):
    offer = customer("법인 회원 가입은 어떻게 해요?", thread_id="t")
    messages = [choice["message"] for choice in offer["choices"]]
    assert (offer["status"], offer["sources"], desk.inbox(graph)) == ("needs_info", [], [])
    assert (messages[0], messages[-1]) == ("회원 탈퇴는 어떻게 하나요?", "상담원 연결")
    assert "마이페이지" in customer(pick, thread_id="t")["text"]
    assert customer(messages[-1], thread_id="t")["status"] == "handed_off"


def test_a_forgotten_password_is_no_lost_property(settings, customer):
    text = f"{PROSE}\n## 분실물\n습득물은 관리실에서 보관합니다.\n"
    documents.add_upload(settings, "support", "camp.md", text.encode())
    assert customer("암호를 잊었어요")["status"] != "answered"
    assert "관리실" in customer("물건을 잃어버렸어요")["text"]


def test_an_urgent_matter_goes_to_a_person_without_choices(shop, customer):
    assert customer("해킹을 당해서 법인 회원 가입이 돼 있어요")["status"] == "handed_off"


def test_a_long_ticket_keeps_its_opening_and_a_closing_reply_is_marked_unread(shop, graph, customer):
    for question in ("디카페인도 있나요?", "그라인더도요", "드리퍼도요", "텀블러도요", "머그잔도요"):
        customer(question, thread_id="t", user_id="u")
    (ticket,) = desk.inbox(graph)
    assert ticket.summary == "디카페인도 있나요? / 텀블러도요 / 머그잔도요"
    assert desk.close(graph, ticket.id, "모두 있습니다.").transcript[-1].text == "모두 있습니다."
    assert [session.unread for session in sessions.list_all(graph.store, "u")] == [True]
    customer("고마워요", thread_id="t", user_id="u")
    assert [session.unread for session in sessions.list_all(graph.store, "u")] == [False]


def test_follow_ups(shop, customer):
    customer("배송비 얼마예요?", thread_id="t")
    assert "4,000원" in customer("그럼 제주는요?", thread_id="t")["text"]
    assert customer("그럼 울릉도는요?", thread_id="t")["status"] == "handed_off"
    customer("비밀번호를 분실했어요", thread_id="u")
    assert customer("그래도 비밀번호 분실이에요", thread_id="u")["status"] == "handed_off"


def test_intents_are_editable(settings, graph, customer):
    own = settings.folder("profiles") / "support.toml"
    own.write_text('[[intents]]\nname = "정기 구독"\nwords = ["VIP 구독"]\nurgency = 3\n', "utf-8")
    answer = customer("vip구독 건으로 확인할 게 있어요")
    assert "정기 구독" in str(answer["steps"])
    assert (desk.inbox(graph)[0].intent, desk.inbox(graph)[0].urgency) == ("정기 구독", 3)
    broken = own.with_name("broken.toml")
    broken.write_text('[[intents]]\nname = "x"\nwords = ["("]\n', "utf-8")
    with pytest.raises(SetupError, match=r"intents\.0\.words\.0"):
        load_profile(settings, "broken")


def test_a_model_answers_from_the_manual_or_hands_over(shop, model, model_graph, ask_model):
    search = routed(("search_manual", {"query": "배송비"}), intention="주문·배송")
    model.on("classify", search, search, search)
    model.on("compose", "배송비는 3,000원입니다.").on("judge", PASS)
    answer = ask_model("택배비요", profile="support")
    assert answer["status"] == "answered" and answer["sources"][0]["page"] == 1
    assert "manual alone" in model.prompts("compose")[0]

    model.on("compose", calls(("cannot_answer", {"text": "아마 될 것 같습니다."})))
    answer = ask_model("달나라에도 보내 주나요", profile="support")
    assert answer["status"] == "handed_off" and "아마" not in answer["text"]

    model.on("compose", *["배송비는 2,500원입니다."] * 4).on("judge", *[PASS] * 4)
    answer = ask_model("택배비요", profile="support")
    assert answer["status"] == "handed_off" and "2,500" not in str(answer)
    tickets = desk.inbox(model_graph)
    assert [(t.reason, t.intent) for t in tickets] == [
        ("no_answer", "주문·배송"),
        ("failed_check", "주문·배송"),
    ]
    assert "2,500" not in tickets[1].model_dump_json()


def test_the_reference_faq(shared, settings, graph):
    documents.add_upload(settings, "support", bench.FAQ, (shared / "documents" / bench.FAQ).read_bytes())
    counts = bench.measure(graph, bench.reference_questions(shared))
    assert counts["right"] >= 16 and counts["not answered"] >= 9 and counts["wrong"] <= 1


def test_every_section_of_a_real_manual_passes_the_judge(shared, settings, graph):
    name, turn = "ftc_gym_terms.hwpx", graph.turn(profile="support")
    documents.add_upload(settings, "support", name, (shared / "documents" / name).read_bytes())
    sections = [entry.evidence for entry in manual.load(settings, ["support"])]
    assert len(sections) > 15
    for section in sections:
        draft = Draft(text=support._of_document(section), uses=[section])
        assert grounding.check(turn, draft, [section]).problems == []


@examples(derandomize=True, max_examples=60, deadline=None)
@given(st.text("배송비얼마안요 k5몇은·\\(+%_\n", max_size=30), st.text("환불는 ?가1", max_size=8))
def test_any_question_gets_chances_that_add_up(question, after):
    source = Evidence(kind="document", title="faq", text="")
    rows = [line.split(",", 1) for line in FAQ.splitlines()[1:]]
    entries = [manual.Entry((title,), body, True, source) for title, body in rows]
    scores = [match.score for match in manual.rank(entries, question, 5, after=after)]
    assert scores == sorted(scores, reverse=True) and 0 <= sum(scores) <= 1
