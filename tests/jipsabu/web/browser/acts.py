"""What a person does on the page."""

from pathlib import Path

from playwright.sync_api import expect

from tests.jipsabu.web.serving import OPERATOR

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


def loaded(within):
    """A link's page shows a moment before its scripts run, and a test is quicker than a person."""
    getattr(within, "page", within).wait_for_load_state()
    return within


def box(page):
    return loaded(page).get_by_role("textbox", name="질문")


def button(within, name):
    return loaded(within).get_by_role("button", name=name)


def send(page, question):
    box(page).fill(question)
    box(page).press("Enter")


def stored(page, questions):
    """Wait until the conversation has this many stored questions."""
    expect(page.locator(".message.user[id]")).to_have_count(questions)
    expect(page.locator("[data-provisional]")).to_have_count(0)


def say(page, question):
    before = loaded(page).locator(".message.user").count()
    send(page, question)
    stored(page, before + 1)
    return page.locator(".message").last


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def attach(page, file):
    with page.expect_file_chooser() as chooser:
        button(page, "파일 첨부").click()
    chooser.value.set_files(file)


def download(page, link):
    with page.expect_download() as started:
        link.click()
    return started.value.suggested_filename, Path(started.value.path())


def confirm(page):
    button(page.get_by_role("dialog"), "확인").click()


def sign_in(page, token=OPERATOR):
    page.get_by_label("운영자 토큰").fill(token)
    button(page, "로그인").click()
    return page


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
