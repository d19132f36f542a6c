"""The screen, the mask and subtitle files."""

from dataclasses import replace
from itertools import pairwise

import av
import numpy as np
import pytest
from PIL import Image

from realizer.gltf.reader import Gltf
from realizer.output import VideoOptions, save
from realizer.output.film import Film
from realizer.schedule.timeline import Timeline
from schemas import Screen

OPTIONS = VideoOptions(subtitles=False, trails=False, size=(480, 270))
LEFT, RIGHT = Screen((-175, 50, 25), (-55, -40, 0)), Screen((55, 50, 0), (175, -40, 25))


def near(image, color):
    return np.abs(image.astype(int) - color).max(axis=-1) < 30


@pytest.fixture
def present(perform, speak, flag, tmp_path):
    """The flag until 1.5 s, with its green half pointed out from 0.3 s; and from 2.5 s a red picture."""
    flag.save(tmp_path / "flag.png")
    Image.new("RGB", (400, 300), (255, 0, 0)).save(tmp_path / "red.png")

    def present(screen):
        performance = perform(seconds=4, picture="flag.png")
        performance.clip.poses[:, [16, 17], 2] = -1.2, 1.2
        first, gesture = performance.timeline.events
        first, second = (
            replace(event, behavior=replace(event.behavior, picture=name, screen=screen))
            for event, name in ((first, "flag.png"), (speak("And this.", start=2.5), "red.png"))
        )
        return replace(performance, timeline=replace(performance.timeline, events=(first, gesture, second)))

    return present


@pytest.mark.parametrize("screen", [LEFT, RIGHT])
def test_the_picture_is_large_on_its_side_highlighted_and_changed_between_speeches(present, screen):
    film = Film(present(screen), OPTIONS.size, OPTIONS, print)
    start, pointed, after, second = (film.frame(round(30 * time)) for time in (0, 1, 1.65, 2.4))
    blue, green = near(start, (0, 0, 255)), near(start, (0, 255, 0))
    columns = np.nonzero(blue | green)[1]
    assert np.ptp(columns) > 0.5 * 480 and (columns.mean() > 240) == (screen is RIGHT)
    assert np.nonzero(blue)[1].max() < np.nonzero(green)[1].min()
    assert 150 < np.median(pointed[blue][:, 2]) < 220 and np.median(pointed[green][:, 1]) == 255
    assert np.array_equal(after, start)
    assert near(second, (255, 0, 0))[blue | green].mean() > 0.99


def test_a_place_on_the_screen_is_drawn_where_the_camera_sees_it(present):
    performance = present(RIGHT)
    film, skeleton = Film(performance, OPTIONS.size, OPTIONS, print), performance.figure.skeleton
    place = skeleton.shoulder_midpoint + performance.clip.trans[0] + np.array([RIGHT.place_of(0.5, 0.5)]) / 100
    column, row, _ = film._cameras[0].project(place)[0].astype(int)
    assert near(film.frame(0)[row, [column - 2, column + 2]], [(0, 0, 255), (0, 255, 0)]).all()


@pytest.mark.parametrize("view", ["three-quarter", "side"])
def test_a_screen_may_be_seen_from_any_view(present, view):
    options = replace(OPTIONS, view=view, size=(180, 320))
    assert Film(present(Screen((55, 50, 0), (175, -40, 0))), options.size, options, print).frame(0).std() > 10


def test_without_a_screen_the_picture_is_a_card_above_the_hands(present):
    film = Film(present(None), OPTIONS.size, OPTIONS, print)
    rows, columns = np.nonzero(near(film.frame(110), (255, 0, 0)))
    assert rows.max() < 0.56 * 270 and columns.max() < 0.35 * 480


def test_the_glb_holds_each_picture_in_its_turn_unless_told_not_to(present, tmp_path):
    save(performance := present(RIGHT), tmp_path / "a.glb")
    glb = Gltf(tmp_path / "a.glb")
    (animation,), skeleton = glb.items("animations"), performance.figure.skeleton
    steps = [glb.array(s["output"])[[0, 45, 75], 0] for s in animation["samplers"] if s["interpolation"] == "STEP"]
    assert np.array_equal(steps, [(1, 1, 0), (0, 0, 1)])
    centre = next(node["translation"] for node in glb.items("nodes") if node["name"] == "screen1")
    assert np.allclose(centre, skeleton.shoulder_midpoint + performance.clip.trans[0] + (1.15, 0.05, 0.125), atol=1e-3)
    save(performance, tmp_path / "b.glb", VideoOptions(picture=False))
    assert not any(node["name"].startswith("screen") for node in Gltf(tmp_path / "b.glb").items("nodes"))


def test_a_masked_face_without_trails_tells_nothing(perform):
    performance = perform()
    performance.clip.face.update(jawOpen=np.linspace(0, 1, 60))
    performance.clip.poses[30:, [23, 24], 1] = 0.4
    for mask_face in (False, True):
        film = Film(performance, OPTIONS.size, replace(OPTIONS, mask_face=mask_face), print)
        assert np.array_equal(film.frame(0), film.frame(30)) == mask_face


@pytest.mark.parametrize("suffix", [".srt", ".vtt"])
def test_ffmpeg_reads_subtitle_files_with_every_word_in_its_time(perform, speak, tmp_path, suffix):
    text = "Größe & more, as x < y. " + "This sentence goes on and on, " * 5 + "and ends."
    performance = replace(perform(fps=1, seconds=75), timeline=Timeline((speak(text, start=61),), {}, ()))
    save(performance, path := tmp_path / f"a{suffix}")
    with av.open(path) as container:
        packets = [(p.pts / 1000, p.duration / 1000, bytes(p).decode()) for p in container.demux() if p.size]
    shown = " ".join(text for _, _, text in packets).replace("\u2060", "")
    assert (shown.replace("&amp;", "&").replace("&lt;", "<") if suffix == ".vtt" else shown).split() == text.split()
    assert "< y" not in path.read_text(encoding="utf-8") and packets[0][0] == pytest.approx(60.8)
    assert all(start + length <= after[0] + 1e-6 for (start, length, _), after in pairwise(packets))
    assert all(len(lines := text.splitlines()) <= 2 and max(map(len, lines)) <= 46 for _, _, text in packets)
