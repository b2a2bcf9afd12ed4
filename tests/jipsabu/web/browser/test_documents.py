from playwright.sync_api import expect

from tests.ingest.samples import GUIDANCE, pottery_manual
from tests.jipsabu.web.browser.acts import button, confirm, say, sign_in, stored, text_file


def upload(operator, collection, file):
    region = operator.get_by_role("region", name=collection)
    region.get_by_label(f"{collection}에 올릴 파일").set_input_files(file)
    button(region, "올리기").click()
    expect(region.get_by_role("list")).to_contain_text(file["name"])


def test_a_regulation_is_quoted_by_its_conditions_and_not_its_preface(server, visit):
    upload(sign_in(visit(server, "/operator/documents")), "regulations", text_file("지침.txt", GUIDANCE))
    answer = say(visit(server, "/?profile=analyst"), "완제품 시험을 반제품 시험으로 대체할 수 있나요?")
    first = answer.get_by_role("listitem").filter(has_text="지침.txt").first
    for words in ("2쪽", "포장 공정 검증", "검체 채취 지점 기재"):
        expect(first).to_contain_text(words)
    expect(first).not_to_contain_text("폐지")


def test_a_docx_manual_answers_offers_choices_and_hands_over(server, visit):
    operator = sign_in(visit(server, "/operator/documents"))
    upload(operator, "support", {**text_file("공방.docx", ""), "buffer": pottery_manual()})
    page = visit(server, "/?profile=support")
    expect(say(page, "뭐 챙겨 가야 해요?")).to_contain_text("• 앞치마 • 개인 수건")
    button(say(page, "작품 전시회는 언제 해요?"), "작품 수령").click()
    stored(page, 3)
    expect(page.locator(".message").last).to_contain_text("공방 방문")
    say(page, "상담원 연결")
    page.goto("/me")

    operator.goto("/operator")
    operator.locator("#tickets").get_by_role("link").first.click()
    operator.get_by_label("답변").fill("전시회는 5월입니다.")
    button(operator, "문의 종료").click()
    confirm(operator)
    operator.wait_for_url("**/operator")
    page.reload()
    page.get_by_role("link", name="새 답변").click()
    expect(page.locator(".message.operator .bubble")).to_have_text(["전시회는 5월입니다."])
    expect(page.locator("#sessions")).not_to_contain_text("새 답변")
