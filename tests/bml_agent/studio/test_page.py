"""The command and its page, in real Chromium."""

import re
import shutil
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
HEED_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"  # Background jobs ignore it.
COMMAND = [sys.executable, "-c", f"{HEED_CTRL_C}; from bml_agent.studio.command import main; main()"]
PATIENCE_MS = 120_000


@pytest.fixture
def page(studio):
    """At the end, the page must have raised no error and asked no other host, and Ctrl+C must stop the command."""
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    faults = []
    with subprocess.Popen([*COMMAND, studio.path, "--no-browser"], stdout=subprocess.PIPE, text=True) as command:
        try:
            address = command.stdout.readline().strip()
            with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
                page = browser.new_page(viewport={"width": 1100, "height": 700})
                page.set_default_timeout(PATIENCE_MS)
                page.on("pageerror", faults.append)
                page.on("request", lambda request: request.url.startswith((address, "blob:")) or faults.append(request))
                page.add_init_script("window.Audio = class extends Audio { heard = (window.sound = this); };")
                page.goto(address)
                page.wait_for_selector("body[data-revision]")
                yield page
        finally:
            command.send_signal(signal.SIGINT)
    assert (faults, command.returncode) == ([], 0)


def after(page, action):
    """Do something, and wait until the page shows another version of the file."""
    revision = page.get_attribute("body", "data-revision")
    action()
    expect(page.locator("body")).not_to_have_attribute("data-revision", revision)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, locator, right, down):
    x, y = middle(locator)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=2)
    page.mouse.up()


def test_the_page_plays_edits_the_file_and_follows_it(page, studio):
    original, canvas, handles = studio.text, page.locator("canvas"), page.locator("#handles button")
    expect(page.locator("#problems")).to_contain_text("Line 8")
    at_rest = canvas.screenshot()
    page.click("#play")
    expect(page.locator("#clock")).to_have_text(re.compile(r"^[1-9]"))
    page.keyboard.press("Space")
    assert page.evaluate("sound.played.end(0)") > 0.2
    assert canvas.screenshot() != at_rest

    bar = page.locator('.bar[data-id="b1:g1"]')
    bar.click()
    expect(page.locator("#inspector p")).to_have_text("The roof: <img src=x>")
    expect(handles.nth(2)).to_have_attribute("style", re.compile("left"))
    pixels = (middle(handles.nth(2))[0] - middle(handles.nth(1))[0]) / 40
    after(page, lambda: drag(page, handles.nth(1), -5 * pixels, -10 * pixels))
    assert studio.text == original.replace("-30,-15,42", "-35,-5,42")
    after(page, lambda: page.keyboard.press("Control+z"))
    assert studio.text == original

    left = {word: page.locator(f'.word[title="{word}"]').bounding_box()["x"] for word in ("like", "roof")}
    after(page, lambda: drag(page, bar, left["roof"] - left["like"], 0))
    assert '<sync id="roof"/>roof look like' in studio.text
    after(page, lambda: page.select_option("#shape-0", "Flat"))
    page.dblclick("#smaller")
    expect(page.locator("#size")).to_contain_text("33 ×")
    assert 'shape="FLAT"' in studio.text

    motion = page.get_attribute("body", "data-motion")
    after(page, lambda: studio.path.write_text(original.replace("-30,", "-40,"), encoding="utf-8"))
    expect(page.locator("#size")).to_have_text("50 × 20 cm")
    assert motion != (motion := page.get_attribute("body", "data-motion"))

    after(page, lambda: studio.path.write_text(original.replace("</hand>", "</hnad>"), encoding="utf-8"))
    expect(page.locator("#problems")).to_contain_text("Line 17")
    expect(page.locator("#alert")).to_contain_text("last good version")
    assert page.get_attribute("body", "data-motion") == motion


def test_a_missing_plan_is_one_line(tmp_path):
    result = subprocess.run([*COMMAND, tmp_path / "none.xml"], capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "none.xml" in result.stderr
