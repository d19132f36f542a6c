"""Charts are drawn with known geometry, and must be found again from their pixels."""

import io

import numpy as np
import pytest
from skimage import data

from planner.scene import Picture
from planner.scene.graphics import Graphic

COLOURS = ("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd")
WORDS = ("North", "South", "East", "West", "Centre")


def text(x, y, words, anchor="middle", more=""):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {more}>{words}</text>'


def rectangle(box, colour):
    return f'<rect x="{box[0]}" y="{box[1]}" width="{box[2] - box[0]}" height="{box[3] - box[1]}" fill="{colour}"/>'


def graphic(*parts, jpeg=False):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="450" font-size="17">'
    picture = Picture.from_bytes(f"{svg}{rectangle((0, 0, 600, 450), 'white')}{''.join(parts)}</svg>".encode())
    if jpeg:
        picture.as_image().resize(picture.size).save(file := io.BytesIO(), "JPEG", quality=80)
        picture = Picture.from_bytes(file.getvalue())
    return Graphic.of(picture, detectors=None)


def boxes(found, label):
    return np.array([element.box for element in found.names[label]])


SCALE = [text(50, 385 - 100 * step, 10 * step, "end") for step in range(4)]


@pytest.mark.parametrize(("seed", "gap", "jpeg"), [(0, 30, False), (1, 2, False), (2, 16, True)])
def test_each_label_names_the_bar_above_it(seed, gap, jpeg):
    heights = np.random.default_rng(seed).permutation([40, 110, 170, 230, 300])
    bars = [(70 + 100 * n, 380 - height, 170 + 100 * n - gap, 380) for n, height in enumerate(heights)]
    labels = [text((bar[0] + bar[2]) / 2, 403, word) for bar, word in zip(bars, WORDS, strict=True)]
    found = graphic(*SCALE, *labels, *(rectangle(bar, COLOURS[0]) for bar in bars), jpeg=jpeg)
    assert np.vstack([boxes(found, word) for word in WORDS]) == pytest.approx(np.array(bars), abs=4)


def test_labels_that_run_upwards_are_read():
    bars = [(90 + 100 * n, 60 + 50 * n, 150 + 100 * n, 340) for n in range(5)]
    turned = [f'transform="translate({125 + 100 * n} 350) rotate(-90)"' for n in range(5)]
    labels = [text(0, 0, word, "end", more) for word, more in zip(WORDS, turned, strict=True)]
    found = graphic(*SCALE, *labels, *(rectangle(bar, COLOURS[0]) for bar in bars))
    assert np.vstack([boxes(found, word) for word in WORDS]) == pytest.approx(np.array(bars), abs=4)


def test_labels_that_almost_touch_still_name_a_bar_each():
    bars = [(70 + 50 * n, 60 + 50 * n, 116 + 50 * n, 380) for n in range(5)]
    labels = [text(93 + 50 * n, 400, word, more='font-size="18"') for n, word in enumerate(WORDS)]
    found = graphic(*SCALE, *labels, *(rectangle(bar, COLOURS[0]) for bar in bars))
    assert np.vstack([boxes(found, word) for word in WORDS]) == pytest.approx(np.array(bars), abs=4)


def test_short_lying_bars_are_not_taken_for_a_legend():
    bars = [(130, 60 + 50 * n, 130 + length, 85 + 50 * n) for n, length in enumerate((400, 250, 60, 55, 50))]
    labels = [text(120, bar[3] - 7, word, "end") for bar, word in zip(bars, WORDS, strict=True)]
    found = graphic(*labels, *map(rectangle, bars, COLOURS))
    assert np.vstack([boxes(found, word) for word in WORDS]) == pytest.approx(np.array(bars), abs=4)
    assert "legend" not in found.kinds


def test_a_legend_names_the_slices_of_its_colours():
    edges = np.radians([0, 190, 270, 330, 360])
    xs, ys = 220 + 180 * np.sin(edges), 225 - 180 * np.cos(edges)
    parts = []
    for n in range(4):
        arc = f"M220 225L{xs[n]} {ys[n]}A180 180 0 {int(n == 0)} 1 {xs[n + 1]} {ys[n + 1]}Z"
        parts += [f'<path d="{arc}" fill="{COLOURS[n]}"/>', text(482, 113 + 26 * n, WORDS[n], "start")]
        parts.append(rectangle((460, 100 + 26 * n, 474, 114 + 26 * n), COLOURS[n]))
    found = graphic(*parts)
    areas = np.array([found.names[word][0].mask.sum() for word in WORDS[:4]])
    assert areas / areas.sum() == pytest.approx(np.diff(edges) / (2 * np.pi), abs=0.015)
    assert [element.noun for element in found.of_kind("slice")] == list(WORDS[:4])


def test_crossing_lines_keep_their_courses_and_the_names_at_their_ends():
    courses = {"North": [(70, 350), (250, 80), (480, 300)], "South": [(70, 150), (330, 360), (480, 100)]}
    parts = [
        rectangle((60, 30, 590, 385), "#eaeaf2"),
        *SCALE,
        *(text(70 + 82 * n, 410, 2000 + 2 * n) for n in range(6)),
    ]
    for (word, points), colour in zip(courses.items(), COLOURS, strict=False):
        listed = " ".join(f"{x},{y}" for x, y in points)
        parts.append(f'<polyline points="{listed}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
        parts.append(text(488, points[-1][1] + 5, word, "start"))
    found = graphic(*parts)
    for word, points in courses.items():
        xs, ys = found.names[word][0].path.T * 600 / 1024
        assert np.abs(ys - np.interp(xs, *np.transpose(points))).mean() < 2
        assert np.ptp(xs) > 390
    peak = found.extreme(found.names["North"], highest=True)
    assert np.reshape(peak.box, (2, 2)).mean(axis=0) == pytest.approx((250, 80), abs=6)
    assert boxes(found, "2005")[:, ::2].mean() == pytest.approx(275, abs=4)  # It lies between two printed years.


def test_a_word_names_the_outline_that_it_is_in():
    parts = ['<path d="M200 100L400 300" stroke="black"/>']
    for word, (x, y) in zip(("Client", "Cache", "Store"), [(130, 80), (450, 330), (130, 330)], strict=True):
        parts += [f'<ellipse cx="{x}" cy="{y}" rx="80" ry="40" fill="white" stroke="black"/>', text(x, y + 6, word)]
    assert boxes(graphic(*parts), "Cache") == pytest.approx(np.array([(370, 290, 530, 370)]), abs=4)


def test_a_list_has_neither_its_heading_nor_the_footer():
    items = ["1. Gather the data", "2. Train a model", "3. Test it again"]
    lines = [text(80, 150 + 50 * n, item, "start") for n, item in enumerate(items)]
    found = graphic(text(300, 60, "Our plan", more='font-size="36"'), *lines, text(80, 430, "Spring term", "start"))
    assert [element.noun for element in found.of_kind("text")] == items
    assert [element.noun for element in found.of_kind("title")] == ["Our plan"]


@pytest.mark.parametrize("name", ["coffee", "astronaut", "chelsea", "rocket", "coins"])
def test_a_photograph_is_no_graphic(name):
    assert Graphic.of(Picture.from_array(getattr(data, name)()), detectors=None) is None
