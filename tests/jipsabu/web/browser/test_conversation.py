import re

from playwright.sync_api import expect

from core.settings import MAX_QUESTION_CHARS
from tests.graph.drafts import GOOD, PLAN, QUESTION
from tests.jipsabu.web.browser.acts import (
    PHONE,
    attach,
    box,
    button,
    confirm,
    fits,
    say,
    send,
    stored,
    text_file,
)
from tests.jipsabu.web.serving import ABOUT_ME, DEADLINE, FEE, PERSON, PETS, RULES, Held
from tests.scripted import PASS, Failure


def test_examples_and_the_keyboard(server, visit):
    page = visit(server)
    expect(page.get_by_role("heading", name="무엇을 도와드릴까요?")).to_be_visible()
    button(page, "확정일자가 뭐예요?").press("Enter")
    expect(box(page)).to_have_value("확정일자가 뭐예요?")
    expect(box(page)).to_be_focused()

    box(page).fill("안녕")
    page.keyboard.press("Shift+Enter")
    input_method = page.context.new_cdp_session(page)
    input_method.send("Input.imeSetComposition", {"text": "요", "selectionStart": 1, "selectionEnd": 1})
    input_method.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}
    )
    input_method.send("Input.insertText", {"text": "요"})
    box(page).dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    expect(box(page)).to_have_value("안녕\n요")
    expect(page.locator(".message")).to_have_count(0)
    page.keyboard.press("Enter")
    stored(page, 1)
    assert page.locator(".bubble").inner_text() == "안녕\n요"
    expect(box(page)).to_have_value("")

    send(page, "가" * (MAX_QUESTION_CHARS + 1))
    expect(page.get_by_role("alert")).to_contain_text("8,000자 이내")
    stored(page, 1)


def test_steps_are_live_and_a_double_click_or_reload_asks_once(model, model_server, visit):
    held = Held(GOOD)
    model.on("classify", PLAN).on("compose", held).on("judge", PASS)
    page = visit(model_server)
    expect(page.locator(".fine")).to_contain_text("AI 모델로 전달됩니다")
    box(page).fill(QUESTION)
    button(page, "보내기").dblclick()
    expect(page.locator(".working")).to_contain_text("search_korean_law")
    expect(page.locator(".answer")).to_have_count(0)

    page.reload()
    expect(page.locator(".bubble")).to_have_text(QUESTION)
    held.release.set()
    stored(page, 1)
    answer = page.locator(".answer")
    expect(answer).to_contain_text("작성: AI 모델")
    expect(answer.get_by_role("list", name="코드가 확인한 것")).to_contain_text("조문")
    tool = answer.locator(".step", has=page.locator("dl"))
    expect(tool).to_be_hidden()
    answer.get_by_text("처리 과정").press("Enter")
    expect(tool).to_be_visible()
    expect(tool).to_contain_text(re.compile(r"입력\s*query 주택 월세 인상 5% 상한\s*결과.*조문"))


def test_a_model_outage_and_a_dropped_connection_leave_a_conversation_that_goes_on(
    model, model_server, visit
):
    model.on("classify", Failure(401), Failure(401), Failure(401))
    page = visit(model_server)

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/page/ask*", lose_the_reply, times=1)
    answer = say(page, FEE)
    expect(answer).to_contain_text("30만 원")
    expect(answer).to_contain_text("작성: 내장 엔진")

    page.clock.install()
    page.context.set_offline(True)
    send(page, "고맙습니다")
    while not page.get_by_role("alert").is_visible():
        page.clock.run_for(4000)
    expect(box(page)).to_have_value("고맙습니다")
    page.context.set_offline(False)
    box(page).press("Enter")
    stored(page, 2)
    page.reload()
    expect(page.locator(".answer")).to_have_count(2)
    assert model.steps.count("classify") == 2


def test_conversations_survive_a_restart_and_belong_to_one_browser(server, visit):
    page = visit(server)
    say(page, FEE)
    address, listed = page.url, page.locator("#sessions a")
    server.stop()
    server.start()
    page.get_by_role("link", name="새 대화").click()
    expect(page.locator(".message")).to_have_count(0)
    page.get_by_role("link", name="고객 지원").click()
    expect(button(page, "이용 요금이 있나요?")).to_be_visible()
    say(page, "안녕하세요")
    expect(listed).to_contain_text(["고객 지원", "주거 상담"])
    listed.last.click()
    expect(page.locator(".answer")).to_contain_text("30만 원")

    expect(visit(server, address).locator("main")).to_contain_text("대화를 찾을 수 없습니다")
    button(page, f"대화 삭제: {FEE}").click()
    confirm(page)
    expect(page.get_by_role("heading", name="무엇을 도와드릴까요?")).to_be_visible()
    expect(listed).to_contain_text(["안녕하세요"])
    expect(listed).to_have_count(1)


def test_html_in_a_question_a_name_or_a_document_is_text(server, visit):
    tag = "<img src=x onerror=document.title=1>"
    page = visit(server, **PHONE)
    attach(page, text_file("빈.txt", ""))
    expect(page.get_by_role("alert")).to_contain_text("빈 파일")
    attach(page, text_file(f"{tag}.txt", RULES.replace("두 마리", f"{tag} ![a]({server.url}/a.png) 두 마리")))
    answer = say(page, f"{PETS} {tag}")
    expect(answer.locator(".prose").first).to_contain_text("두 마리")
    answer.locator(".source summary").click()
    expect(answer.locator(".source-text")).to_contain_text(f"한 세대에 {tag}")
    for path in (None, page.url, "/me"):
        if path:
            page.goto(path)
        expect(page.locator("main")).to_contain_text(f"{tag}.txt")
        assert page.locator("img:not([src$='logo.svg'])").count() == 0 and page.title() != "1" and fits(page)


def test_a_fact_that_an_answer_used_is_corrected_on_the_card(server, visit):
    page = visit(server, **PHONE)
    answer = say(page, DEADLINE)
    expect(answer.locator("time[datetime='2027-04-29']")).to_have_text("2027년 4월 29일(목)")
    tag = '"><img src=x>'
    page.request.put("/api/case/next.landlord_name", data={"value": tag})
    button(answer, "만기 2027년 6월 30일").click()
    now, row = page.get_by_role("region", name="지금 집"), page.locator("[data-key='now.lease_end']")
    expect(row).to_be_focused()
    button(now, "만기 고치기").click()
    row.get_by_role("textbox").fill("언젠가")
    page.keyboard.press("Enter")
    expect(row.get_by_role("alert")).to_contain_text("읽지 못했습니다")
    row.get_by_role("textbox").fill("9월 15일")
    page.keyboard.press("Enter")
    expect(row).to_contain_text(re.compile(r"2027년 9월 15일\s*직접 고침"))

    other = page.get_by_role("region", name="알아보는 집")
    expect(other.locator("b")).to_have_text(tag)
    assert fits(page) and other.locator("img").count() == 0
    button(other, "알아보는 집 내용 지우기").click()
    confirm(page)
    expect(other).to_have_count(0)
    expect(now).to_be_visible()
    page.keyboard.press("Escape")
    expect(button(answer, "만기 2027년 6월 30일")).to_be_focused()


def test_a_choice_is_sent_with_one_tap_and_a_helpline_is_a_link(serve, visit):
    page = visit(serve(), **PHONE)
    choices = say(page, "확정일자가 뭐예요?").locator("[data-choice]")
    message = choices.first.get_attribute("data-choice")
    box(page).fill("쓰던 글")
    choices.first.click()
    stored(page, 2)
    expect(page.locator(".bubble").last).to_have_text(message)
    expect(box(page)).to_have_value("쓰던 글")
    expect(page.locator(".answer").first.locator(".choices")).to_be_hidden()
    expect(say(page, PERSON).get_by_role("link", name="1533-8119")).to_have_attribute("href", "tel:15338119")


def test_my_information_is_shown_and_erased_on_a_dark_phone(server, visit):
    page = visit(server, **PHONE, color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 28)"
    say(page, f"{ABOUT_ME} 900101-1234567")
    expect(page.locator(".bubble")).to_contain_text("[주민등록번호]")
    expect(page.locator("#side")).to_be_hidden()
    button(page, "메뉴 열기").click()
    expect(button(page, "메뉴 닫기")).to_be_focused()
    page.keyboard.press("Escape")
    expect(button(page, "메뉴 열기")).to_be_focused()

    button(page.locator(".top"), "내 상황").click()
    page.locator("#case").get_by_role("link", name="내 정보").click()
    page.wait_for_url("**/me")
    facts = page.locator("#facts")
    expect(facts).to_contain_text("2억")
    button(page, "예산 지우기").click()
    expect(facts).not_to_contain_text("2억")
    expect(facts).to_contain_text("관악구")
    button(page, "모두 지우기").click()
    confirm(page)
    expect(facts).to_contain_text("기억하고 있는 정보가 없습니다")
    assert fits(page) and page.request.get("/api/sessions").json() == []
