"""The web player, the demo page and the manual's examples, in real Chromium."""

import base64
import io
import re
import subprocess
import sys
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from bml_agent.server.app import serve
from bml_agent.server.conversation import Agent
from bml_agent.web.site import Site
from planner.llm import ChatModel
from planner.scene import Finding
from realizer.output.render import Renderer

MANUAL = (Path(__file__).parents[3] / "docs" / "live.md").read_text(encoding="utf-8")

pytestmark = pytest.mark.model

WATCH = """
window.events = [];
for (const type of ["ready", "start", "word", "end", "error", "connect", "disconnect"]) {
  addEventListener(type, ({ detail }) => events.push({ type, time: performance.now() / 1000, ...detail }), true);
}
window.sounds = [];
window.AudioBufferSourceNode = class extends AudioBufferSourceNode {
  start(when, offset) { sounds.push(Object.assign(this, { when })); super.start(when, offset); }
  stop(when) { this.stopsIn = when - this.context.currentTime; super.stop(when); }
};
window.next = (type) => new Promise((resolve) => addEventListener(type, resolve, { capture: true, once: true }));
"""


@pytest.fixture
def visit(tab):
    page = tab
    page.set_viewport_size({"width": 480, "height": 560})
    page.add_init_script(WATCH)

    def open_page(address):
        page.goto(address)
        page.wait_for_function("() => events.some((event) => event.type === 'ready')")
        page.evaluate("() => { window.agent = document.querySelector('bml-agent'); }")
        return page

    return open_page


def words(page):
    return page.evaluate("() => events.filter((event) => event.type === 'word').map((event) => event.text)")


def test_the_manuals_page_embeds_the_agent_in_another_site(start, visit, tmp_path, picture, analysis, monkeypatch):
    monkeypatch.setattr("planner.scene.Scene._ask_sources", lambda scene, query: Finding())
    html = re.search(r"```html\n(.*?)```", MANUAL, re.DOTALL)[1]
    assert html.count("\n") < 20
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        origin = f"http://127.0.0.1:{site.server_port}"
        address = start(site=Site(origins=[origin])).address
        (tmp_path / "index.html").write_text(html.replace("http://127.0.0.1:8765/SECRET/", address))
        (tmp_path / "photo.jpg").write_bytes(base64.b64decode(picture))
        page = visit(origin)
        page.click("#talk")
        expect(page.locator("output")).to_have_text("(listening)")
        site.shutdown()
    assert words(page) == ["Hello", "The", "cup", "is", "shaped", "like", "this"]
    assert page.evaluate("() => agent.stage.screen.visible")


def test_the_manuals_python_client(start, tmp_path):
    client = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
    command = [sys.executable, "-c", client, start().address]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "'Jupiter'" in printed and "'tiny'" in printed and (tmp_path / "clip2.wav").is_file()


def test_an_interruption_stops_the_voice_and_the_stream_and_the_lips_work_afterwards(start, visit):
    page = visit(start().address)
    page.click("textarea")
    found = page.evaluate("""async () => {
      const jaw = () => {
        let open = 0;
        agent.stage.figure.traverse((mesh) => {
          open = Math.max(open, mesh.morphTargetInfluences?.[mesh.morphTargetDictionary.jawOpen] ?? 0);
        });
        return open;
      };
      const found = { widest: 0 };
      async function* model() {
        try {
          while (true) yield new Promise((resolve) => setTimeout(resolve, 300, "Jupiter is huge. "));
        } finally {
          found.hungUp = true;
        }
      }
      const answer = agent.say(model());
      await next("word");
      await next("word");
      agent.interrupt();
      found.stopsIn = Math.max(...sounds.map((sound) => sound.stopsIn ?? 99));
      found.first = await answer;
      const watch = setInterval(() => (found.widest = Math.max(found.widest, jaw())), 10);
      found.second = await agent.say("Its moons are tiny.");
      clearInterval(watch);
      found.refusal = await agent.play("<bml").catch((error) => error.message);
      return found;
    }""")
    assert (found["first"], found["second"], found["hungUp"]) == ({"interrupted": True}, {"interrupted": False}, True)
    assert found["stopsIn"] < 0.02 and found["widest"] > 0.1 and "line 1" in found["refusal"]
    assert words(page)[-4:] == ["Its", "moons", "are", "tiny"] and "huge" not in words(page)


def test_the_demo_is_a_conversation_and_reconnects_with_its_picture(
    visit, live_realizer, live_planner, chat_server, picture, analysis, tmp_path
):
    chat_server.reply = "Hello <b>there</b>."
    (tmp_path / "red.png").write_bytes(base64.b64decode(picture))

    def server(port):
        agent = Agent(realizer=live_realizer, planner=live_planner, chat_model=ChatModel(chat_server.url))
        return serve(agent, Site(port=port, secret="a-secret-for-one-test"), 8)

    with ExitStack() as running:
        address = running.enter_context(server(0))
        page = visit(address)
        page.set_input_files("#file", tmp_path / "red.png")
        expect(page.locator("#remove")).to_be_visible()
        running.close()
        expect(page.locator("#status")).to_have_text("Reconnecting…")
        page.fill("textarea", "What is <i>this</i>?")
        page.press("textarea", "Enter")
        running.enter_context(server(urlsplit(address).port))
        expect(page.locator("#log .agent")).to_contain_text("Hello there.")
    expect(page.locator("#log .user")).to_have_text("What is <i>this</i>?")
    assert [part["type"] for part in chat_server.asked[-1][-1]["content"]] == ["image_url", "text"]


def test_the_demo_fits_a_small_window(start, visit):
    page = visit(start().address)
    page.set_viewport_size({"width": 800, "height": 400})
    page.evaluate("() => { document.body.style.fontSize = '18px'; }")
    expect(page.locator("#send")).to_be_in_viewport(ratio=1)


def test_the_figure_has_the_colours_that_it_has_in_the_video(start, visit, live_realizer):
    page = visit(start().address)
    shot = page.evaluate("""() => {
      window.paints = true;
      agent.stage.draw();
      window.paints = false;
      return agent.stage.canvas.toDataURL().split(",")[1];
    }""")
    browser = np.asarray(Image.open(io.BytesIO(base64.b64decode(shot))))
    clip, renderer = live_realizer.conversation().idle(2).clip, Renderer(live_realizer.figure, browser.shape[1::-1])
    video = renderer.frame(clip.poses[0], clip.trans[0])

    def skin_and_jumper(pixels):
        red, green, _ = pixels.reshape(-1, 3).astype(int).T
        return [np.median(pixels.reshape(-1, 3)[part], axis=0) for part in (red > green + 20, green > red + 50)]

    assert np.abs(np.subtract(skin_and_jumper(browser[..., :3])[1], skin_and_jumper(video)[1])).max() < 8
    assert np.abs(np.subtract(skin_and_jumper(browser[..., :3])[0], skin_and_jumper(video)[0])).max() < 20
