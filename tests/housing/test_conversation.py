import json
import unicodedata
from dataclasses import replace

import pytest
from click.testing import CliRunner

from analytics.charts import to_svg
from bench.register_printer import Printer
from bench.synthetic_registers import History
from core import attachments
from core.errors import InputError
from core.settings import MAX_UPLOAD_BYTES
from housing.files.attach import attach
from jipsabu.commands import prices
from jipsabu.commands.check import command
from jipsabu.web.report import render_report
from reasoners.embedded.skills import house_check
from tests import needs
from tests.scripted import PASS, routed
from tools import registry
from tools.check_house import check_house

SALES = """등기사항전부증명서(말소사항 포함)
고유번호 1942-2009-000417
[건물] 경상남도 창원시 성산구 달빛동 41-7
【 표 제 부 】 ( 건물의 표시 )
1 2009년1월5일 다가구주택
【 갑 구 】 ( 소유권에 관한 사항 )
1 소유권보존 2009년1월5일 소유자 문해든 770315-1234567
제101호
2 소유권이전 2026년9월1일 2026년8월1일 공유자 지분 2분의 1
제102호 매매 배은솔 810920-*******
지분 2분의 1
길도하 820101-*******
【 을 구 】 ( 소유권 이외의 권리에 관한 사항 )
{rights}
-- 이 하 여 백 --
열람일시 : {day} 09시15분40초
"""
CLEAR = SALES.format(rights="기록사항 없음", day="2026년10월1일")
MORTGAGED = SALES.format(
    rights="1 근저당권설정 2026년12월1일 2026년12월1일 채권최고액 금240,000,000원\n"
    "제103호 설정계약 근저당권자 달빛은행",
    day="2026년12월24일",
)
LEASE = """주택 임대차 계약서
임대인: 문해든  임차인: 표하늬
소재지: 경상남도 창원시 성산구 달빛동 41-7
보증금: 금 오천만원정 (₩50,000,000)
기간: 2027.1.10 ~ 2029.1.9
[특약사항]
1. <img src=x onerror=alert(1)> [눌러](http://localhost/) 임차인은 무조건 전입신고를 하지 않는다.
"""


@pytest.fixture
def say(graph, ask):
    def turn(question, *files):
        named = [(f"{n}.txt", f.encode()) if isinstance(f, str) else f for n, f in enumerate(files)]
        ids = [attach(graph.settings, graph.store, "u", *file).id for file in named]
        return ask(question, ids, user_id="u", thread_id="t")

    return turn


@pytest.fixture
def specimen(shared):
    return lambda name: (name, (shared / "specimens" / "registers" / name).read_bytes())


def summary(answer):
    return answer["text"].split("\n\n## ")[0]


def test_a_register_and_its_follow_ups(say, specimen):
    first = say("이 등기부 안전해요?", specimen("03.pdf"))
    assert first["status"] == "answered" and len(first["report"]["rights"]) == 3
    assert "안전합니다" not in first["text"] and first["chart"] is None
    assert "4억 1,700만 원" in summary(say("근저당 얼마예요?"))
    assert "5억 2,756만 원 이상" in summary(say("보증금은 1억이에요"))
    priced = say("6억이요")
    assert priced["report"]["points"][0]["id"] == "overloaded"
    assert "5,340만 원을 배당받고" in summary(priced) and "<svg" in to_svg(priced["chart"])
    assert priced["calculations"][0]["results"]["rows"][2]["tenant"] == 53_400_000
    assert "3,400만 원까지" in summary(say("최우선변제 받을 수 있어요?"))
    assert "선순위 채권" in summary(say("보증보험 가입 돼요?"))


def test_a_clear_register_is_not_called_safe(say, specimen):
    answer = say("보증금 1억, 시세 9억이에요", specimen("01.pdf"))
    assert "의심 포인트를 찾지 못했습니다" in summary(answer) and "안전" not in answer["text"]


def test_a_missing_page_never_gives_no_mortgage(say, specimen):
    for answer in (say("", specimen("03_missing.pdf")), say("근저당 없죠?")):
        assert answer["status"] == "needs_info" and "근저당은 없" not in answer["text"]
        assert "2쪽이 빠져" in answer["text"]


def test_an_unreadable_register_is_said_to_be_so(say):
    answer = say("이 등기부에 근저당 있어요?", ("등기부.txt", b"nothing of use here"))
    assert answer["status"] == "needs_info" and "판단할 수 없습니다" in answer["text"]


def test_a_former_owner_as_landlord(say):
    points = {point["id"]: point for point in say("봐 주세요", CLEAR, LEASE)["report"]["points"]}
    assert "배은솔(지분 1/2), 길도하(지분 1/2)" in points["landlord"]["detail"]
    assert "예전 소유자" in points["landlord"]["detail"]
    assert {"new_owner", "old", "shared_house", "void"} <= points.keys() and "address" not in points


def test_two_copies_are_compared_by_their_dates(say):
    answer = say("달라진 점 있어요?", MORTGAGED, CLEAR)
    assert "새로 생겼습니다: 을구 1번 근저당권 2억 4,000만 원" in summary(answer)


def test_a_paste_is_remembered_without_its_identifiers(say, graph):
    assert say("보증금 5천인데 이 집 안전한가요?")["status"] == "needs_info"
    assert "보증금 5,000만 원" in summary(say(MORTGAGED + "봐 주세요"))
    assert "배은솔" in summary(say("소유자가 누구예요?"))
    assert "1234567" not in str(attachments.list_all(graph.store, "u"))


def test_another_house_does_not_inherit_the_price(say, specimen):
    assert say("보증금 5천, 시세 6억", MORTGAGED)["chart"]
    assert say("이 집은요?", specimen("04_paste.txt"))["chart"] is None


def test_pages_sent_one_by_one_are_put_together(say):
    printer = Printer(History(2, steps=7), 2)
    assert len(printer.pages) == 2
    assert say("", printer.paste(by_cell=False, without=1))["status"] == "needs_info"
    answer = say("나머지 쪽이에요", ("b.txt", printer.paste(by_cell=False, without=2).encode()))
    assert answer["status"] == "answered" and answer["report"]["doubts"] == []


def test_a_photo_is_corrected_and_confirmed(say, specimen):
    needs.program("tesseract")
    read = summary(say("", specimen("12_photo.png")))
    assert "소유자는 고여울" in read and "1건, 채권최고액 합계 5억 4,000만 원으로 읽었습니다" in read
    assert say("아니요")["status"] == "needs_info"
    assert "4억 5,000만 원으로" in summary(say("을구 3번은 5억 4천이 아니라 4억 5천이에요"))
    assert say("네, 맞아요")["report"]["doubts"] == []
    assert "4억 5,000만 원입니다" in summary(say("근저당 얼마예요?"))


def test_a_complete_register_cannot_be_talked_out_of_a_mortgage(turn):
    args = {"text": MORTGAGED, "corrections": [{"rank": "1", "cancelled": True}]}
    assert len(registry.invoke(check_house, args, turn).report["rights"]) == 1


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ('이 특약 괜찮아요? "임차인은 갱신을 요구하지 않는다"', "효력이 없는"),
        ("특약에 퇴거 시 청소비 20만원을 낸다. 이거 괜찮아요?", "불리합니다"),
        ("특약: 임대인은 잔금 다음 날까지 근저당을 설정하지 않는다. 문제 없나요?", "불리한 점을 찾지 못"),
        ("이 조항 어때요?\n임차인은 매주 화단에 물을 준다.", "판단하지 못했습니다"),
    ],
)
def test_a_pasted_clause(say, question, verdict):
    assert verdict in summary(say(question))


@pytest.mark.parametrize(
    "question",
    [
        "등기부등본 보는 법 알려줘",
        "근저당이 뭐예요?",
        "우리 집 보일러가 고장인데 괜찮을까요?",
        "전세 보증금을 안전하게 지키는 방법은?",
        "특약에 뭘 넣어야 해요?",
    ],
)
def test_general_questions_are_left_to_the_guides(turn, question):
    for case in ({}, {"house": {"files": ["a"], "has_lease": False}}):
        assert not house_check.sees(replace(turn, question=question, case=case))


def test_a_files_words_stay_text(say):
    answer = say("", LEASE)
    html = render_report(answer["report"])
    assert "<img" not in html and "&lt;img" in html
    assert "[눌러]\\(" in answer["text"] and "무조건 전입신고" in answer["text"]
    assert ("주택임대차보호법", "제10조") in [(s.get("law"), s.get("article")) for s in answer["sources"]]


def test_attach_names_and_limits(graph):
    def add(name, data):
        return attach(graph.settings, graph.store, "u", name, data)

    kept = add(unicodedata.normalize("NFD", "C:\\문서\\메모(최종).txt"), "주민번호 770315-1234567".encode())
    assert (kept.name, kept.pages, kept.facts) == ("메모(최종).txt", ["주민번호 [주민등록번호]"], None)
    for data in (b"", b"%PDF-1.4 broken", b"x" * (MAX_UPLOAD_BYTES + 1)):
        with pytest.raises(InputError):
            add("a.pdf", data)


def test_the_command(tmp_path):
    (tmp_path / "a.txt").write_bytes(MORTGAGED.replace("\n", "\r\n").encode("cp949"))
    (tmp_path / "b.txt").write_text("장보기 목록", encoding="utf-8")

    def run(*args):
        return CliRunner().invoke(command, args)

    one = json.loads(run("a.txt", "--json", "--deposit", "5천", "--price", "4억").output)
    assert (one["kind"], one["read"], one["mortgage_total"]) == ("register", "complete", 240_000_000)
    assert len(one["report"]["auction"]["rows"]) == 5
    both = json.loads(run("a.txt", "b.txt", "--json").output)
    assert (both[1]["kind"], both[1]["read"]) == ("unknown", "unreadable")
    assert "## 핵심 요약" in run("a.txt", "--html", "a.html").output
    assert "달빛은행" in (tmp_path / "a.html").read_text("utf-8")
    assert run("a.txt", "--deposit", "50").exit_code == 2


def test_the_price_comes_from_the_buildings_sales(say, specimen, tmp_path):
    heading = "NO,시군구,번지,본번,부번,단지명,전용면적(㎡),계약년월,계약일,거래금액(만원),층,해제사유발생일"
    rows = [
        f'{n},경기도 수원시 권선구 상상동,629-40,0629,0040,예시마을,64.59,202610,{n},"{price}",{n},-'
        for n, price in enumerate(("58,000", "60,000", "65,000"), 1)
    ]
    (tmp_path / "아파트(매매).csv").write_text("\n".join([heading, *rows]), "cp949")
    assert CliRunner().invoke(prices.command, ["add", str(tmp_path / "아파트(매매).csv")]).exit_code == 0
    answer = say("보증금 1억이에요", specimen("03_paste.txt"))
    assert answer["calculations"][0]["inputs"]["price"] == 600_000_000
    assert "같은 건물 실거래 3건" in answer["text"]
    assert "시세를 확인하지 못했습니다" in say("보증금 1억이에요", specimen("04_paste.txt"))["text"]


def test_a_model_checks_a_paste_without_repeating_it(model, ask_model):
    model.on("classify", routed(("check_house", {}))).on("judge", PASS)
    model.on("compose", "## 핵심 요약\n근저당권의 채권최고액은 2억 4천만 원입니다.")
    answer = ask_model(MORTGAGED)
    assert (answer["status"], answer["reasoner"]) == ("answered", "model") and answer["report"]["rights"]
    assert "다음에 할 일" in model.prompts("compose")[0] and "1234567" not in str(model.prompts())
