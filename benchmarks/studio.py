"""From saving a gesture edit in a ten-gesture plan to the new motion on bml-studio's page.

    python benchmarks/studio.py

`chromium` must be on PATH. Without a GPU it draws in software, on the cores that the realizer needs too.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from schemas import Block, Form, Gesture, Hand, Mark, Speech, Stroke, SyncRef, format_block

EDITS = 20
THINGS = ("roof", "door", "window", "pond", "sail", "gate", "lawn", "kite", "arch", "sign")
WATCH = """() => {
  window.drawn = new Promise((resolve) => {
    const before = document.body.dataset.motion;
    new MutationObserver(() => document.body.dataset.motion !== before && resolve(Date.now() / 1000))
      .observe(document.body, { attributes: true });
  });
}"""
"""The page names its motion in that attribute as soon as it has drawn a frame of it."""


def plan(reach: float) -> str:
    text, marks, gestures = "", [], []
    for index, thing in enumerate(THINGS):
        text += f" Next to that is the {thing}, shaped "
        marks.append(Mark(thing, len(text) - 1))
        text += "like this, as you see."
        points = ((-8, 6, 42), (-reach if index == 0 else -26, -14, 42), (8, -14, 42), (-8, 6, 42))
        form = Form((Hand("RIGHT", (Stroke(points),), shape="POINT"),))
        gestures.append(Gesture(id=f"g{index}", lexeme="TRACE", form=form, sync={"strokeStart": SyncRef("s", thing)}))
    return format_block(Block("b", (Speech(id="s", text=text.strip(), marks=tuple(marks)), *gestures)))


def milliseconds(page: Page, path: Path, text: str) -> float:
    page.evaluate(WATCH)
    time.sleep(0.5)
    saved = time.time()
    path.write_text(text)
    return 1000 * (page.evaluate("drawn") - saved)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        (path := Path(folder, "plan.xml")).write_text(plan(26))
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        command = [Path(sys.executable).with_name("bml-studio"), path, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as studio:
            try:
                page.goto(studio.stdout.readline())
                page.wait_for_selector("body[data-motion]", timeout=120_000)
                print(f"start to first motion: {time.perf_counter() - started:.1f} s")
                print(f"{page.locator('.bar').count()} gestures in {page.inner_text('#clock').split('/ ')[1]}")
                times = [milliseconds(page, path, plan(27 + edit / 2)) for edit in range(EDITS)]
            finally:
                studio.terminate()
    print(f"save to new motion, {EDITS} edits: median {np.median(times):.0f} ms, worst {max(times):.0f} ms")


if __name__ == "__main__":
    main()
