import shutil

from playwright.sync_api import expect

from tests.jipsabu.web.browser.acts import PHONE, attach, button, confirm, fits, say, sign_in, text_file
from tests.jipsabu.web.serving import OPERATOR, PERSON, PETS, RULES


def test_a_whole_hand_off_across_a_restart(server, visit, monkeypatch):
    monkeypatch.setattr("jipsabu.web.streams.LOOK_SECONDS", 600)  # The reply must be pushed, not found.
    page = visit(server, "/?profile=support", **PHONE)
    server.client("joon-token").ask(PERSON, profile="support")
    expect(say(page, "계정이 해킹됐어요 <b>급함</b>")).to_contain_text("담당자")
    expect(page.locator("#desk")).to_be_visible()
    server.stop()
    server.start()
    say(page, "이용 요금이 있나요?")
    expect(page.locator(".answer")).to_have_count(1)

    operator = sign_in(visit(server, "/operator"))
    expect(operator.locator("#tickets .badge")).to_have_text(["긴급", "보통"])
    operator.get_by_role("link", name="<b>급함</b>").click()
    expect(operator.locator("#transcript")).to_contain_text("이용 요금이 있나요?")
    operator.get_by_label("답변").fill("<i>비밀번호</i>를 바꿔 드렸습니다.")
    button(operator, "답변 보내기").dblclick()
    expect(page.locator(".message.operator .bubble")).to_have_text(["<i>비밀번호</i>를 바꿔 드렸습니다."])
    expect(operator.locator(".message.operator")).to_have_count(1)

    operator.wait_for_load_state()
    button(operator, "문의 종료").click()
    confirm(operator)
    expect(operator.locator("#tickets .badge")).to_have_text(["보통"])
    expect(page.locator("#desk")).to_be_hidden()
    expect(say(page, "안녕하세요")).to_have_attribute("data-status", "answered")
    page.reload()
    expect(page.locator(".message")).to_have_count(6)
    assert fits(page)


def test_the_operator_signs_in_and_manages_documents(server, visit):
    operator = sign_in(visit(server, "/operator/documents", **PHONE), "wrong")
    expect(operator.locator("#toast")).to_contain_text("토큰이 올바르지 않습니다")
    manuals = sign_in(operator).get_by_role("region", name="support")
    manuals.get_by_label("support에 올릴 파일").set_input_files(text_file("관리규약.txt", RULES))
    button(manuals, "올리기").click()
    expect(manuals.get_by_role("list")).to_contain_text("관리규약.txt")
    assert fits(operator) and OPERATOR not in str(operator.context.storage_state())
    mina = server.client("mina-token")
    assert "두 마리" in mina.ask(PETS, profile="support")["answer"]["text"]

    button(manuals, "관리규약.txt 삭제").click()
    confirm(operator)
    expect(manuals).to_contain_text("올린 문서가 없습니다")
    assert mina.ask(PETS, profile="support")["answer"]["status"] == "handed_off"
    operator.get_by_role("link", name="상태 점검").click()
    expect(operator.locator("#findings li", has_text="SQLite")).to_contain_text("정상")
    button(operator, "로그아웃").click()
    expect(operator.get_by_role("heading", name="운영자 로그인")).to_be_visible()


def test_once_the_operator_loads_the_statutes_a_source_opens_to_its_text(server, visit, shared, tmp_path):
    page = visit(server)
    answer = say(page, "전세 계약 갱신은 언제까지 요구해야 하나요?")
    article = answer.locator(".source", has_text="주택임대차보호법 제6조의3(")
    article.locator("summary").click()
    expect(article).to_contain_text("아직 본문이 저장되어 있지 않습니다")
    assert "law.go.kr" in article.get_by_role("link", name="원문 보기").get_attribute("href")
    guide = answer.locator(".source", has=page.locator(".kind", has_text="안내")).first
    guide.locator("summary").click()
    expect(guide.locator(".source-text")).to_contain_text("핵심 요약")

    shutil.copytree(shared / "statutes/kr/주택임대차보호법", tmp_path / "statutes/주택임대차보호법")
    operator = sign_in(visit(server, "/operator/laws"))
    for folder, said in (("nowhere", "nowhere"), ("statutes", "법령을 불러왔습니다")):
        operator.wait_for_load_state()
        operator.get_by_label("서버의 폴더 경로").fill(str(tmp_path / folder))
        button(operator, "법령 불러오기").click()
        expect(operator.locator("#laws")).to_contain_text(said)

    page.reload()
    article.locator("summary").click()
    expect(article).to_contain_text("정당한 사유 없이 거절하지 못한다")
    expect(article.locator("summary")).to_contain_text("2026. 1. 2. 시행")


def test_a_cancelled_file_is_erased_and_an_unhelpful_answer_is_sent_in(server, visit):
    page = visit(server)
    attach(page, text_file("규약.txt", RULES))
    expect(page.locator("#files small")).to_have_text("1쪽")
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.locator("#files button").click()
    assert page.request.get("/api/uploads").json() == []

    button(say(page, "확정일자는 어디서 받나요?"), "도움이 안 됐어요").click()
    confirm(page)
    expect(page.locator("#toast")).to_contain_text("보냈습니다")
    operator = sign_in(visit(server, "/operator/unanswered"))
    expect(operator.locator(".rows b")).to_have_text(["확정일자는 어디서 받나요?"])
