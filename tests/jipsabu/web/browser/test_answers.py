import csv
import sqlite3
from contextlib import closing

import docx
import pypdfium2
from playwright.sync_api import expect

from analytics.adding import add
from prompts.loader import load_profile
from tests.jipsabu.web.browser.acts import PHONE, attach, button, download, fits, say, stored
from tests.jipsabu.web.serving import CHART, DEADLINE, LETTER
from tests.services.stand_in import stored_bytes
from tests.services.test_news import MARK, NAVER, naver


def test_a_calculation_card_a_calendar_and_a_letter(server, visit):
    page = visit(server, **PHONE, permissions=["clipboard-read", "clipboard-write"])
    answer = say(page, DEADLINE)
    expect(answer.locator(".calculation")).to_contain_text("2027년 4월 29일")
    expect(answer.locator(".calculation footer")).to_contain_text("제6조의3")
    expect(answer.get_by_text("이날까지는 보내 두기")).to_have_count(1)
    expect(answer).not_to_contain_text("**")
    expect(answer.get_by_text("이해한 내용")).to_have_count(1)
    name, file = download(page, answer.get_by_role("link", name="캘린더에 일정 추가"))
    assert name.endswith(".ics") and "DTSTART;VALUE=DATE:20270429" in file.read_text("utf-8")

    answer = say(page, LETTER)
    expect(answer.locator("mark").first).to_have_text("[임대인 이름]")
    button(answer, "복사").click()
    expect(page.locator("#toast")).to_have_text("복사했습니다.")
    copied = page.evaluate("navigator.clipboard.readText()")
    name, file = download(page, answer.get_by_role("link", name="DOCX 내려받기"))
    assert "내용증명" in name and "2027년 6월 30일" in copied and fits(page)
    assert copied == "\n".join(paragraph.text for paragraph in docx.Document(str(file)).paragraphs)


def test_the_daily_run_its_charts_and_its_queries(server, visit):
    daily = load_profile(server.settings, "analyst").daily_questions
    page = visit(server, "/?profile=analyst")
    button(page, "자동실행").dblclick()
    stored(page, 12)
    expect(page.locator(".bubble")).to_have_text(daily)
    expect(page.locator(".answer[data-status=answered]")).to_have_count(12)

    answer = page.locator(".answer").nth(daily.index(CHART))
    answer.scroll_into_view_if_needed()
    expect(answer.locator(".chart svg")).to_contain_text("재고 동기화")
    colours = answer.locator(".chart .mark-rect path").evaluate_all(
        "all => all.map(bar => bar.getAttribute('fill'))"
    )
    assert len(set(colours)) == answer.locator("tbody tr").count() > 1

    button(answer, "쿼리 보기").click()
    panel = page.get_by_role("complementary", name="실행한 쿼리")
    expect(panel.locator("h3")).to_have_text(daily)
    expect(panel.locator("[aria-current=true] pre")).to_contain_text("FROM interface_log")
    page.keyboard.press("Escape")
    expect(panel).to_be_hidden()

    page.reload()
    expect(button(page, "자동실행")).to_be_visible()
    say(page, "오류율이 가장 높은 인터페이스는?")
    expect(button(page, "자동실행")).to_have_count(0)
    page.reload()
    expect(button(page, "자동실행")).to_have_count(0)


def test_a_table_of_awkward_cells_is_text_on_the_page_and_in_the_csv(settings, serve, visit, tmp_path):
    file = tmp_path / "shop.sqlite"
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("CREATE TABLE 판매 (지점 TEXT, 수량 INTEGER)")
        connection.executemany("INSERT INTO 판매 VALUES (?, ?)", [("=1+1", 1200), ("<b>강남</b>", 5)] * 2)
    add(settings, "shop", str(file))
    page = visit(serve(visitor_databases="shop"), "/?profile=analyst", **PHONE)
    answer = say(page, "지점별 수량을 막대그래프로 보여줘")
    expect(answer.locator("td")).to_have_text(["=1+1", "2,400", "<b>강남</b>", "10"])
    expect(answer.locator(".chart svg")).to_contain_text("<b>강남</b>")
    raw = download(page, answer.get_by_role("link", name="CSV 내려받기"))[1].read_bytes()
    name, amount = list(csv.reader(raw.decode().splitlines()))[1]
    assert raw.startswith(b"\xef\xbb\xbf") and (name, float(amount)) == ("'=1+1", 2400)
    button(answer, "쿼리 보기").click()
    with closing(sqlite3.connect(file)) as connection:
        assert connection.execute(page.locator("#queries pre").inner_text()).fetchone() == ("=1+1", 2400)
    assert fits(page)


def test_from_upload_to_a_report_that_prints_on_one_page(server, visit, shared):
    page = visit(server, **PHONE, color_scheme="dark")
    register = shared / "specimens/registers/04.pdf"
    attach(page, register)
    expect(page.locator("#files")).to_contain_text("등기부")
    expect(say(page, "이 집 어때요?").get_by_role("heading", name="추가 확인")).to_be_visible()
    page.goto("/")
    attach(page, register)
    answer = say(page, "보증금 2억, 시세 3억인데 괜찮을까요?")
    expect(answer.locator(".summary")).to_contain_text("1억 3,800만 원")
    expect(answer.locator(".report .payout svg").first).to_be_visible()
    assert fits(page)
    with page.context.expect_page() as opened:
        answer.get_by_role("link", name="인쇄").click()
    expect(opened.value.locator(".report")).to_contain_text("의심 포인트")
    with closing(pypdfium2.PdfDocument(opened.value.pdf(prefer_css_page_size=True))) as printed:
        text = printed[0].get_textpage().get_text_range()
        assert len(printed) == 1 and "다음에 할 일" in text and "인쇄" not in text


def test_news_is_shown_apart_and_is_gone_after_a_reload(service, serve, visit):
    service.reply = lambda request: NAVER
    server = serve(**naver(service))
    page = visit(server)
    say(page, "전세사기 관련 최근 뉴스 알려줘")
    headline = page.get_by_role("complementary", name="뉴스 검색 결과").get_by_role("link")
    expect(headline).to_have_attribute("href", f"https://www.paper.example/{MARK}")
    page.reload()
    expect(page.locator(".answer")).not_to_contain_text(MARK)
    assert MARK.encode() not in stored_bytes(server.settings)
