"""A real Chromium, for the pages."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
PATIENCE_MS = 120_000
PAINT_ON_REQUEST = """
for (const name of ["drawElements", "drawElementsInstanced"]) {
  const draw = WebGL2RenderingContext.prototype[name];
  WebGL2RenderingContext.prototype[name] = function (...values) { if (window.paints) draw.apply(this, values); };
}
"""


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as chromium:
        yield chromium


@pytest.fixture
def tab(browser):
    """At the end, its page must have raised no error and asked no other computer.

    Drawing without a graphics card is slow, so the figure is posed for every frame but painted only if `window.paints`.
    """
    faults, page = [], browser.new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", faults.append)
    page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request))
    page.add_init_script(PAINT_ON_REQUEST)
    yield page
    page.close()
    assert faults == []
