from playwright.sync_api import expect

from tests.jipsabu.web.browser.acts import button, say, stored
from tests.jipsabu.web.serving import Held

CATEGORIES = ["자전거", "부품", "의류", "액세서리"]


def drawn(answer, mark, read):
    answer.scroll_into_view_if_needed()
    for category in CATEGORIES:
        expect(answer.locator(".chart .role-legend")).to_contain_text(category)
    return answer.locator(f".chart .role-mark.mark-{mark} path").evaluate_all(f"all => all.map(m => {read})")


def test_a_pivot_becomes_lines_then_grouped_and_stacked_bars(server, visit):
    page = visit(server, "/?profile=analyst")
    pivot = say(page, "연도별 카테고리별 매출을 피벗으로 보여줘")
    years = pivot.locator("tbody tr").count()
    figures = sum(text[-1].isdigit() for text in pivot.locator("tbody td").all_inner_texts()) - years

    lines = drawn(say(page, "멀티 시리즈 차트로 보여줘"), "line", "m.getAttribute('stroke')")
    assert len(set(lines)) == len(lines) == len(CATEGORIES)

    place = "Math.round(m.getBoundingClientRect().x)"
    grouped = drawn(say(page, "막대 차트로 보여줘"), "rect", place)
    assert len(set(grouped)) == len(grouped) == figures

    stacked = drawn(say(page, "누적 막대로 보여줘"), "rect", place)
    assert (len(set(stacked)), len(stacked)) == (years, figures)


def test_a_reload_during_the_daily_run_repeats_no_question(model, model_server, visit):
    held = Held()
    model.on("classify", held)
    page = visit(model_server, "/?profile=analyst")
    button(page, "자동실행").click()
    assert held.reached.wait(30)
    page.wait_for_url("**/c/*")
    page.reload()
    expect(page.locator("#daily")).to_have_attribute("data-done", "1")
    held.release.set()
    stored(page, 1)
