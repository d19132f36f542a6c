"""A drawn picture with exact annotations, so that the choice of gesture is tested apart from detection."""

import json
import math
from types import SimpleNamespace

import pytest
from PIL import Image, ImageDraw

from planner import Planner


def _block(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def _disc(x, y, radius, inner=None, corners=40):
    radii = [radius if inner is None or i % 2 == 0 else inner for i in range(corners)]
    turn = 2 * math.pi / corners
    return [(x + r * math.sin(i * turn), y - r * math.cos(i * turn)) for i, r in enumerate(radii)]


THINGS = {
    "left tower": ("tower", "grey", _block(20, 100, 120, 380)),
    "right tower": ("tower", "grey", _block(680, 240, 780, 380)),
    "roof": ("roof", "brown", [(400, 40), (560, 160), (240, 160)]),
    "window 1": ("window", "lightblue", _block(250, 190, 280, 220)),
    "window 2": ("window", "lightblue", _block(330, 190, 360, 220)),
    "window 3": ("window", "lightblue", _block(400, 175, 460, 235)),
    "window 4": ("window", "lightblue", _block(500, 190, 530, 220)),
    "blue cup": ("cup", "blue", _block(100, 480, 160, 550)),
    "red cup": ("cup", "red", _block(600, 490, 650, 550)),
    "plate": ("plate", "yellow", _disc(260, 510, 70)),
    "star": ("star", "orange", _disc(690, 90, 70, 28, 10)),
    "gizmo": ("gizmo", "green", _block(380, 420, 560, 440)),
}


@pytest.fixture(scope="session")
def drawing(tmp_path_factory):
    """`picture` and `objects` are files; `name(box)` tells which of `THINGS` a form's box is."""
    folder = tmp_path_factory.mktemp("drawing")
    image = Image.new("RGB", (800, 600), "white")
    nouns, annotations, boxes = sorted({noun for noun, _, _ in THINGS.values()}), [], {}
    for name, (noun, colour, polygon) in THINGS.items():
        ImageDraw.Draw(image).polygon(polygon, colour)
        xs, ys = zip(*polygon, strict=True)
        boxes[name] = min(xs), min(ys), max(xs), max(ys)
        annotations.append(
            {
                "image_id": 1,
                "category_id": nouns.index(noun),
                "bbox": [min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)],
                "segmentation": [[value for point in polygon for value in point]],
            }
        )
    image.save(folder / "drawing.png")
    coco = {
        "images": [{"id": 1, "file_name": "drawing.png", "width": 800, "height": 600}],
        "categories": [{"id": index, "name": noun} for index, noun in enumerate(nouns)],
        "annotations": annotations,
    }
    (folder / "objects.json").write_text(json.dumps(coco))

    def name(box):
        return box and next((name for name, known in boxes.items() if math.dist(known, box) < 4), "group")

    return SimpleNamespace(picture=folder / "drawing.png", objects=folder / "objects.json", name=name)


@pytest.fixture
def talk(drawing):
    """Starts a conversation about the drawing. Its notices are kept in `talk.notices`."""

    def start(**settings):
        return Planner(notify=start.notices.append, **settings).conversation(drawing.picture, objects=drawing.objects)

    start.notices = []
    return start
