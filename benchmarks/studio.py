"""From an edit to the new motion on bml-studio's page, in a short plan and in one of five minutes.

    python benchmarks/studio.py

`chromium` must be on PATH. Without a GPU it draws in software, on the cores that the realizer needs too.
"""

import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright
from talks import talk

from schemas import format_block

EDITS = 8
SENTENCES = (2, 50)
WATCH = """() => {
  const take = () => document.body.dataset.motion.split("-")[0];
  const before = take();
  window.drawn = new Promise((resolve) => {
    new MutationObserver(() => take() !== before && resolve(Date.now() / 1000))
      .observe(document.body, { attributes: true });
  });
}"""
"""The page names its motion in that attribute as soon as it has drawn a frame of it."""


def milliseconds(page: Page, edit: Callable[[], object]) -> float:
    page.wait_for_selector("body:not([data-status=busy])")
    page.evaluate(WATCH)
    time.sleep(0.5)
    began = time.time()
    edit()
    return 1000 * (page.evaluate("drawn") - began)


def measure(page: Page, path: Path, middle: int) -> None:
    """The edits are to the sentence with that number, which is being watched."""

    def save() -> None:
        pinned = rf'(id="g{middle}".*?strokeStart="s{middle}:show)[^"]*'
        path.write_text(re.sub(pinned, rf"\1+{random.uniform(0, 0.1):.4f}", path.read_text(), count=1, flags=re.S))

    def reword() -> None:
        new = f"Room {random.randrange(21, 999)} "  # So that the sentence is in no cache.
        text = rf'(id="s{middle}">\s*<text>)(Room \d+ )?'
        path.write_text(re.sub(text, rf"\g<1>{new}", path.read_text(), count=1))

    def turn_palm() -> None:
        page.evaluate("(select) => ((select.selectedIndex = select.selectedIndex % 2 + 1), select.onchange())", palm)

    page.locator(f'.bar[data-id="talk:g{middle}"]').first.dispatch_event("click", {"detail": 0})
    palm = page.wait_for_selector("#palm-0")
    for name, edit in {"a save in an editor": save, "an edit on the page": turn_palm, "new words": reword}.items():
        times = [milliseconds(page, edit) for _ in range(EDITS)]
        print(f"  {name}: median {np.median(times):.0f} ms, worst {max(times):.0f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for sentences in SENTENCES:
            (path := Path(folder, "plan.xml")).write_text(format_block(talk(0, sentences).blocks[0]))
            page, started = browser.new_page(viewport={"width": 1366, "height": 650}), time.perf_counter()
            page.set_default_timeout(300_000)
            command = [Path(sys.executable).with_name("bml-studio"), path, "--no-browser"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as studio:
                try:
                    page.goto(studio.stdout.readline())
                    page.wait_for_selector("body[data-motion]")
                    length = page.inner_text("#clock").split("/ ")[1]
                    print(f"a plan of {length}: first motion after {time.perf_counter() - started:.1f} s")
                    measure(page, path, sentences // 2)
                finally:
                    studio.terminate()
                    page.close()


if __name__ == "__main__":
    main()
