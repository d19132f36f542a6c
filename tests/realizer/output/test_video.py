from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from bml_support.audio import read_audio
from bml_support.font import font
from realizer.output import VideoOptions, save
from realizer.output.film import Film
from realizer.output.subtitles import Subtitles
from realizer.output.trails import Trails
from realizer.schedule.timeline import Timeline

SIZE = (320, 180)
BARE = VideoOptions(subtitles=False, picture=False, size=SIZE)


def film(performance, options=BARE, notices=None):
    return Film(performance, options.size, options, (notices if notices is not None else []).append)


def near(image, color):
    return np.abs(image.astype(int) - color).max(axis=-1) < 30


@pytest.mark.parametrize("fps", [24, 29.97, 60])
def test_an_mp4_has_every_frame_true_colours_and_sound_in_step(perform, flag, tmp_path, fps):
    flag.save(tmp_path / "flag.png")
    performance, options = perform(fps, swing=0.1, seconds=1, picture="flag.png"), VideoOptions(size=SIZE)
    save(performance, tmp_path / "a.mp4", options)
    with av.open(tmp_path / "a.mp4") as container:
        frames = list(container.decode(video=0))
    assert np.allclose([frame.time for frame in frames], performance.clip.times, atol=1e-3)
    decoded, drawn = frames[2].to_ndarray(format="rgb24").astype(int), film(performance, options).frame(2)
    assert np.abs(decoded - drawn).mean() < 3
    assert np.abs(np.median(decoded[near(drawn, (0, 255, 0))], axis=0) - (0, 255, 0)).max() < 5
    assert np.argmax(read_audio(tmp_path / "a.mp4", 16_000) > 0.2) / 16_000 == pytest.approx(0.5, abs=0.003)


@pytest.mark.parametrize("fps", [10, 24, 30, 120])
def test_a_gif_loops_lasts_as_long_as_the_motion_and_looks_like_it(perform, tmp_path, fps):
    performance = perform(fps, swing=0.1, seconds=1)
    save(performance, tmp_path / "a.gif", BARE)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.info["loop"] == 0
        assert np.abs(np.asarray(gif.convert("RGB"), int) - film(performance).frame(0)).mean() < 2
        delays = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert sum(delays) == pytest.approx(1000, abs=20)
    assert min(delays) >= 40


def test_the_trail_grows_shows_the_whole_shape_and_fades(perform):
    performance = perform(seconds=3)
    frames = film(performance)
    inked = [(frames.frame(round(30 * t)) != frames.frame(0)).any(axis=-1).sum() for t in (0.4, 0.75, 1.0, 1.6, 2.5)]
    assert inked[0] == inked[4] == 0
    assert inked[1] == pytest.approx(inked[2] / 2, rel=0.2)
    assert inked[3] == pytest.approx(inked[2], rel=0.1)
    ((points, _),) = Trails(performance.trails).at(0.5625)
    assert np.allclose(points[-1], (0, 1.4, 0.4))


def test_a_shape_makes_way_for_the_next(perform):
    (first,) = perform().trails
    trails = Trails([first, replace(first, event="b1:g2", times=first.times + 0.7)])
    assert len(trails.at(1.65)) == 1 == len(Trails([first]).at(1.65))


@pytest.mark.parametrize("size", [(640, 360), (360, 640)])
@pytest.mark.parametrize("sideways", [False, True])
def test_the_box_is_marked_on_the_upright_picture_during_its_gesture(perform, flag, tmp_path, size, sideways):
    exif = Image.Exif()
    exif[0x0112] = 6 if sideways else 1
    flag.rotate(90 * sideways, expand=True).save(tmp_path / "flag.jpg", exif=exif, quality=95)
    frames = film(perform(picture="flag.jpg"), VideoOptions(size=size))
    before, during = frames.frame(0), frames.frame(30)
    blue, green = near(before, (0, 0, 255)), near(before, (0, 255, 0))
    assert np.nonzero(blue)[1].max() < np.nonzero(green)[1].min()
    assert not near(during, (0, 0, 255))[blue].mean() > 0.05
    assert near(during, (0, 255, 0))[green].mean() > 0.85


@pytest.mark.parametrize("box", [None, (900, 900, 999, 999), (300, 200, 100, 50), (5, 5, 5, 5), (-1e9, -9, 1e9, 1e9)])
def test_an_odd_box_leaves_the_picture_in_place(perform, flag, tmp_path, box):
    flag.save(tmp_path / "flag.png")
    performance = perform(picture="flag.png")
    speech, gesture = performance.timeline.events
    events = (speech, replace(gesture, form=replace(gesture.form, box=box)))
    performance = replace(performance, timeline=replace(performance.timeline, events=events))
    assert film(performance, VideoOptions(size=SIZE)).frame(30)[50, 90, 1] > 120


@pytest.mark.parametrize("content", [None, b"", b"not a picture"])
def test_an_unreadable_picture_gives_one_notice_and_the_video_without_it(perform, tmp_path, content):
    if content is not None:
        (tmp_path / "flag.png").write_bytes(content)
    frames = film(perform(picture="flag.png"), replace(BARE, picture=True), notices := [])
    assert np.array_equal(frames.frame(30), film(perform()).frame(30))
    assert len(notices) == 1 and "flag.png" in notices[0]


def test_subtitles_appear_with_the_speech(perform):
    performance = perform()
    with_them, without = film(performance, replace(BARE, subtitles=True)), film(performance)
    assert np.array_equal(with_them.frame(0), without.frame(0))
    assert np.nonzero(with_them.frame(30) != without.frame(30))[0].min() > 0.85 * SIZE[1]


@pytest.mark.parametrize("size", [(1280, 720), (360, 640)])
def test_subtitles_keep_every_character_and_fit_the_frame(speak, size):
    random = np.random.default_rng(1)
    words = ["a", "“Größe”", "x<y&z", "roof,", "(wide)", "extraordinarily", "$13.60", "this", "is", "of", "end."]
    for _ in range(20):
        text = " ".join(random.choice(words, random.integers(1, 60)))
        subtitles = Subtitles(Timeline((speak(text),), {}, ()), size, size[0] * 0.7)
        assert "".join(token.text for cue in subtitles.phrases for token in cue) == text
        for cue in subtitles.phrases:
            subtitles.draw(frame := np.zeros((size[1], size[0], 3), np.uint8), cue[0].start)
            assert frame.any() and not frame[:, [0, -1]].any()


def test_the_font_has_accents_and_other_alphabets():
    missing = bytes(font(20).getmask("\uffff"))
    assert all(bytes(font(20).getmask(character)) != missing for character in "éßłž—€λж")
