"""The page, in real Chromium."""

import base64
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from bml_agent.studio.server import serve
from bml_agent.web.site import Site
from tests.realizer.avatar.conftest import build, load  # noqa: F401

pytestmark = pytest.mark.model

DROP = """async ([name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))], name));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


@pytest.fixture
def open_page(tab):
    with ExitStack() as server:

        def open_page(studio):
            tab.set_viewport_size({"width": 900, "height": 600})
            tab.add_init_script("window.Audio = class extends Audio { heard = (window.sound = this); };")
            tab.goto(server.enter_context(serve(studio.session, Site())))
            tab.wait_for_selector("body[data-revision]")
            tab.stop_server = server.close
            return tab

        yield open_page


@pytest.fixture
def page(open_page, studio):
    """With the roof's outline selected."""
    page = open_page(studio)
    page.click('.bar[data-id="b1:g1"]', position={"x": 20, "y": 10})
    expect(page.locator("#handles button")).to_have_count(3)
    return page


def after(page, action):
    """Do something, and wait until the page shows another version of the file."""
    revision = page.get_attribute("body", "data-revision")
    action()
    expect(page.locator("body")).not_to_have_attribute("data-revision", revision)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, *moves, button="left", meanwhile=lambda: None):
    """Each move is pixels to the right of the start, and below it."""
    page.mouse.move(*start)
    page.mouse.down(button=button)
    for right, down in moves:
        page.mouse.move(start[0] + right, start[1] + down)
    meanwhile()
    page.mouse.up(button=button)


def handle(page, index):
    return middle(page.locator("#handles button").nth(index))


def word(page, text):
    return page.locator(f'.word[title="{text}"]').first


def test_the_page_plays_and_follows_the_file(page, studio):
    original, canvas = studio.text, page.locator("canvas")
    expect(page.locator("#problems")).to_contain_text("Line 8")
    expect(page.locator("#inspector p")).to_have_text("The roof: <img src=x>")
    page.select_option("#speed", "1")
    page.evaluate("window.paints = true")
    page.keyboard.press("Home")
    expect(page.locator("#clock")).to_have_text(re.compile(r"^0\.00"))
    at_rest = canvas.screenshot()
    page.keyboard.press("Space")
    expect(page.locator("#clock")).to_have_text(re.compile(r"^[1-9]"))
    page.keyboard.press("Space")
    assert page.evaluate("sound.played.end(sound.played.length - 1)") > 0.2
    assert canvas.screenshot() != at_rest
    page.evaluate("window.paints = false")

    motion = page.get_attribute("body", "data-motion")
    after(page, lambda: studio.path.write_text(original.replace("-30,", "-40,"), encoding="utf-8"))
    expect(page.locator("#size")).to_have_text("50 × 20 cm")
    assert motion != (motion := page.get_attribute("body", "data-motion"))

    after(page, lambda: studio.path.write_text(original.replace("</hand>", "</hnad>"), encoding="utf-8"))
    expect(page.locator("#problems button")).to_contain_text("Line 17")
    expect(page.locator("#problems button")).to_be_in_viewport()
    expect(page.locator("#alert")).to_contain_text("last good version")
    assert page.get_attribute("body", "data-motion") == motion
    after(page, lambda: page.click("#undo"))
    assert studio.text == original.replace("-30,", "-40,")


def test_points_are_dragged_typed_added_and_removed(page, studio):
    original = studio.text
    centimetre = (handle(page, 2)[0] - handle(page, 1)[0]) / 40
    after(page, lambda: drag(page, handle(page, 1), (-5 * centimetre, -10 * centimetre)))
    assert studio.text == original.replace("-30,-15,42", "-35,-5,42")

    page.locator("#x").select_text()
    for number, key in (("-20", "Tab"), ("5", "Tab"), ("34", "Enter")):
        page.keyboard.type(number)
        page.keyboard.press(key)
    expect(page.locator("body")).to_have_attribute("data-revision", "4")
    assert studio.text == original.replace("-30,-15,42", "-20,5,34")
    after(page, lambda: page.keyboard.press("Control+z"))
    assert studio.text == original.replace("-30,-15,42", "-20,5,42")

    before = studio.text
    after(page, lambda: page.click("#add-point"))
    assert "-20,5,42 -5,-5,42" in studio.text
    after(page, lambda: page.click("#remove-point"))
    assert studio.text.split() == before.split()


def test_a_gesture_is_moved_retimed_reshaped_copied_and_deleted(page, studio):
    left = {text: word(page, text).bounding_box()["x"] for text in ("like", "look")}
    edge = page.locator('.edge[data-point="strokeStart"]')
    after(page, lambda: drag(page, (middle(edge)[0] + 20, middle(edge)[1]), (left["look"] - left["like"], 0)))
    assert 'roof <sync id="roof"/>look like' in studio.text

    before = studio.event("b1:g1")["times"]
    second = page.locator('.bar[data-id="b1:g1"]').bounding_box()["width"] / (before["end"] - before["start"])
    after(page, lambda: drag(page, middle(edge), (0.2 * second, 0)))
    assert studio.event("b1:g1")["times"]["strokeStart"] == pytest.approx(before["strokeStart"] + 0.2, abs=0.01)

    for setting, choice in (("shape", "Flat"), ("palm", "Down"), ("fingers", "Forward")):
        page.select_option(f"#{setting}-0", choice)
    page.click("#smaller", click_count=3)
    expect(page.locator("#size")).to_contain_text("30 ×")
    assert 'shape="FLAT" palm="DOWN" fingers="FORWARD"' in studio.text

    after(page, lambda: page.click("#copy"))
    expect(page.locator("#inspector h2")).to_contain_text("g3")
    assert studio.text.count('shape="FLAT"') == 2
    after(page, lambda: page.keyboard.press("Delete"))
    assert studio.text.count('shape="FLAT"') == 1


def test_slips_and_player_keys_do_not_edit(page, studio):
    original = studio.text
    edge = middle(page.locator('.edge[data-point="strokeStart"]'))
    drag(page, (edge[0] + 20, edge[1]), (5, 0))
    drag(page, handle(page, 1), (30, 0), button="right")
    drag(page, handle(page, 1), (30, 0), meanwhile=lambda: page.keyboard.press("Escape"))
    page.keyboard.press("Home")
    page.focus("#word")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#clock")).to_have_text(re.compile(r"^0\.03"))
    expect(page.locator("#undo")).to_be_disabled()
    assert studio.text == original


def test_a_save_from_outside_during_a_drag_is_kept(page, studio):
    theirs = studio.text.replace("-30,-15,42", "-20,0,42 -31,-16,42")

    def save():
        after(page, lambda: studio.path.write_text(theirs, encoding="utf-8"))

    drag(page, handle(page, 1), (-20, -20), meanwhile=save)
    expect(page.locator("#notice")).to_contain_text("Not saved: the file has changed")
    expect(page.locator("#handles button")).to_have_count(4)
    assert studio.text == theirs


def test_a_read_only_file_and_a_stopped_server_are_named_as_such(page, studio):
    original = studio.text
    studio.path.chmod(0o444)
    page.select_option("#shape-0", "Flat")
    expect(page.locator("#notice")).to_contain_text("Not saved: the file is read-only")
    expect(page.locator("#shape-0")).to_have_value("Point")

    studio.path.chmod(0o644)
    page.stop_server()
    expect(page.locator("#status")).to_have_text("Disconnected")
    page.click("#larger")
    expect(page.locator("#notice")).to_contain_text("Not saved: bml-studio has stopped")
    expect(page.locator("#status")).to_have_text("Disconnected")
    assert studio.text == original


def test_a_talk_is_made_from_nothing(open_page, new_studio, house):
    page = open_page(new_studio)
    expect(page.locator("#status")).to_have_text("A new plan")
    page.evaluate(DROP, ["house.png", base64.b64encode(house.read_bytes()).decode()])
    expect(page.locator("#photo")).to_be_visible()
    page.click("[data-tab=words]")
    page.fill("textarea", "Hello, all <you> people. The roof is shaped like this, as we can see.")
    after(page, lambda: page.keyboard.press("Enter"))
    assert 'picture="house.png"' in new_studio.text

    page.click("[data-tab=picture]")
    photo = page.locator("#photo img").bounding_box()
    pixel = photo["width"] / 400
    drag(page, (photo["x"] + 100 * pixel, photo["y"] + 40 * pixel), (200 * pixel, 100 * pixel))
    page.keyboard.type("roof")
    after(page, lambda: page.click("#correct"))
    box = [int(number) for number in re.search(r"roof=([\d,]+)", new_studio.text)[1].split(",")]
    assert box == pytest.approx([100, 40, 300, 140], abs=2)
    assert 'lexeme="TRACE"' in new_studio.text

    word(page, "see").click()
    after(page, lambda: page.click("#point-at"))
    assert "<pointing" in new_studio.text

    page.click("[data-tab=words]")
    page.fill("textarea", page.input_value("textarea").replace("people", "good people"))
    page.click("#propose")
    expect(word(page, "good")).to_be_attached()
    expect(page.locator("#status")).to_contain_text("Saved")
    assert (new_studio.text.count("<pointing"), new_studio.text.count('lexeme="TRACE"')) == (1, 1)


def test_gestures_are_added_from_the_gallery_and_by_drawing(open_page, studio, bml):
    page = open_page(studio.save(bml.block('<speech id="s"><text>Who knows where the road goes?</text></speech>')))
    page.click("[data-tab=gallery]")
    after(page, lambda: page.click("[data-lexeme=SHRUG]"))
    assert '<gesture id="g1" lexeme="SHRUG" strokeStart="s:who"/>' in studio.text

    word(page, "goes").click()
    page.click("[data-tab=gallery]")
    page.click("#draw")
    after(page, lambda: drag(page, middle(page.locator("canvas")), (-10, -10), (-20, -20), (-40, 0)))
    (hand,) = studio.event("b:g2")["hands"]
    first, peak, last = hand["strokes"][0]["points"]
    assert (hand["side"], first[0] > peak[0] > last[0], first[1] < peak[1] > last[1]) == ("RIGHT", True, True)

    page.click("[data-tab=output]")
    page.fill("#voice", "no-such-voice.onnx")
    after(page, lambda: page.keyboard.press("Enter"))
    expect(page.locator("#problems")).to_contain_text("no-such-voice.onnx")
    after(page, lambda: page.click("#undo"))
    page.click("[data-tab=output]")
    page.select_option("#kind", ".bvh")
    page.click("#save")
    expect(page.locator("#saved")).to_contain_text("plan.bvh")
    assert studio.path.with_suffix(".bvh").read_text().startswith("HIERARCHY")


def test_a_dropped_avatar_performs_and_a_bad_one_is_not_kept(open_page, studio, build, load, tmp_path):  # noqa: F811
    load(build())
    (avatar,) = tmp_path.glob("*.glb")
    page = open_page(studio)
    page.evaluate(DROP, ["broken.vrm", base64.b64encode(b"no avatar").decode()])
    expect(page.locator("#notice")).to_contain_text("broken.vrm")
    assert not (tmp_path / "broken.vrm").exists()

    motion = page.get_attribute("body", "data-motion")
    with page.expect_response("**/figure.glb"):
        page.evaluate(DROP, ["me.glb", base64.b64encode(avatar.read_bytes()).decode()])
    expect(page.locator("body")).not_to_have_attribute("data-motion", motion)
    expect(page.locator("#avatar")).to_have_value(str(tmp_path / "me.glb"))
