"""The page in a real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
BROWSER = next(filter(None, map(shutil.which, NAMES)), None)
OFFLINE = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"

pytestmark = pytest.mark.skipif(not BROWSER and os.environ.get("CI") != "true", reason="no Chromium on PATH")
expect.set_options(timeout=60_000)  # The first answer may wait for a kernel to compile.


@pytest.fixture(scope="module")
def browser():
    assert BROWSER, "no Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=[*OFFLINE.split(), "--disable-sync"])


@pytest.fixture
def page(browser, client):
    """Any script error, breach of the policy, alert or outside request fails the test."""
    page, faults = browser.new_page(locale="en-GB", viewport={"width": 1280, "height": 800}), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: "Failed to load" in message.text or faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(client.address) or faults.append(request.url))
    page.goto(client.address)
    expect(page.locator("#headword")).to_have_text("量子點")
    yield page
    page.close()
    assert faults == []


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def decided(desk):
    return {row.word: (row.status, row.tag) for row in desk.workspace.decisions()}


def test_keys_decide_in_order_and_undo(page, desk):
    press(page, "4 a r")
    expect(page.locator("#total-rejected")).to_have_text("1")
    assert decided(desk) == {"量子點": ("accepted", "term"), "椰云拿铁": ("accepted", ""), "田屋": ("rejected", "")}
    press(page, "u u")
    expect(page.locator("#total-accepted")).to_have_text("1")
    expect(page.locator("#headword")).to_have_text("椰云拿铁")
    page.reload()
    expect(page.locator("#row-0")).to_contain_text("Term")
    press(page, "o")
    expect(page.locator("#total-accepted")).to_have_text("0")


def test_selections_and_bulk(page, desk):
    press(page, "Shift+ArrowDown j j x 1")
    expect(page.locator("#total-accepted")).to_have_text("3")
    assert decided(desk) == dict.fromkeys(["量子點", "椰云拿铁", "NFC果汁"], ("accepted", "person"))
    press(page, "/")
    page.keyboard.insert_text("填")
    press(page, "Enter Shift+R")
    expect(page.locator("#toast")).to_have_text("Once more to reject all 250 words")
    assert not desk.workspace.rejected()
    press(page, "Shift+R")
    expect(page.locator("#total-rejected")).to_have_text("250")
    press(page, "PageDown " * 17)
    expect(page.locator("#words li.rejected")).to_have_count(250)


def test_marks_and_corrections_count_code_points(page, desk):
    page.click("#row-2")
    expect(page.locator("#lines mark")).to_have_text(["田屋"] * 2)
    page.click("[data-order=text]")
    expect(page.locator("[data-order=text]")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#lines .left")).to_have_text(["㈱𠀀𠀁的𠮷", "他在𠮷"])
    press(page, "e")
    expect(page.locator("#strip .inside")).to_have_text(["田", "屋"])
    press(page, "Shift+ArrowLeft ArrowRight")
    expect(page.locator("#strip .inside")).to_have_text(["𠮷", "田", "屋", "𠀂"])
    page.locator("#strip .inside").last.click()
    press(page, "Enter")
    expect(page.locator("#headword span:not(.gap)")).to_have_text(["𠮷", "田", "屋"])
    assert decided(desk) == {"𠮷田屋": ("accepted", ""), "田屋": ("rejected", "")}


def test_lines_align_narrow_and_stay_text(page):
    page.click("#spread span:nth-child(3)")
    expect(page.locator("#lines mark")).to_have_text(["量子点"] * 6)
    press(page, "j")
    expect(page.locator("#lines li")).to_have_count(7)
    expect(page.locator("#lines")).to_contain_text("<img src=x onerror=alert(1)>椰云拿铁</mark><script>")
    expect(page.locator("#lines")).to_contain_text("6&amp;.txt:1")
    assert len({round(mark.bounding_box()["x"]) for mark in page.locator("#lines mark").all()}) == 1
    page.locator("#neighbours button", has_text="了").click()
    expect(page.locator("#lines .left")).to_have_text(["我买了"])


def test_any_string_can_be_added_and_changes_the_cut(page):
    page.fill("[name=search]", "生命起源")
    expect(page.locator("#line-count")).to_have_text("It does not occur in this corpus.")
    press(page, "Enter a c")
    page.fill("#pasted", "𠮷研究生命起源<b>")
    expect(page.locator("#after .changed")).to_have_text(["生命起源"])
    expect(page.locator("#before .changed")).to_have_text(["生命", "起源"])
    expect(page.locator("#after")).to_have_text("𠮷研究生命起源<b>")


def test_language_and_theme_are_kept(page):
    page.select_option("#language", "zh-Hant")
    page.click("#theme")
    expect(page.locator("body")).to_have_css("background-color", "rgb(27, 26, 24)")
    page.reload()
    expect(page.locator("[data-do=accept]")).to_contain_text("收錄")
    expect(page.locator("body")).to_have_css("background-color", "rgb(27, 26, 24)")
    expect(page.locator("#headword")).to_have_attribute("lang", "zh-Hans")


def test_a_decision_that_was_not_saved_is_not_shown(page):
    page.route("**/api/decide", lambda route: route.abort())
    press(page, "a")
    expect(page.locator("#toast.error")).to_contain_text("nothing was saved")
    expect(page.locator("#row-0")).to_have_class("open current")
