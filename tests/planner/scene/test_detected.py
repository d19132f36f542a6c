"""From a detector's answers to things, with a detector and masks that are given."""

from types import SimpleNamespace

import numpy as np
import pytest

from planner.scene import Picture, SceneAnalyzer, detectors, segmenter
from planner.scene.boxes import Detections
from planner.scene.detectors import compact
from planner.scene.detectors.evidence import Candidates
from planner.scene.graphics import Graphic

INK = np.zeros((100, 200), bool)
INK[10:90, 20:40] = INK[20:90, 160:180] = True
BOTH, LEFT, RIGHT = (0.1, 0.1, 0.9, 0.9), (0.1, 0.1, 0.2, 0.9), (0.8, 0.2, 0.9, 0.9)


@pytest.fixture
def scene_with(tmp_path, monkeypatch):
    def cut_out(_, boxes):
        rows, columns = np.indices(INK.shape)
        return [INK & (x0 <= columns) & (columns < x1) & (y0 <= rows) & (rows < y1) for x0, y0, x1, y1 in boxes]

    def make(**answers):
        def detect(_, search):
            box, certainty = answers[search.noun]
            return Detections(np.array([box]), np.array([certainty])).pick(search.admits(np.array([box])))

        monkeypatch.setattr(detectors, "module", lambda _: SimpleNamespace(detect=detect))
        return SceneAnalyzer().open(Picture.from_array(INK))

    monkeypatch.setenv("IMAGGEN_BML_CACHE", str(tmp_path))
    monkeypatch.setattr(Graphic, "of", lambda *_: None)  # Two flat bars would be read as a chart.
    monkeypatch.setattr(segmenter, "cut_out", cut_out)
    return make


def test_an_uncertain_thing_is_withheld_and_the_notice_says_how_to_confirm_it(scene_with):
    scene = scene_with(tower=(LEFT, 0.8), gate=(RIGHT, 0.4), piano=(RIGHT, 0.05))
    assert [thing.score for thing in scene.find("tower")] == [0.8]
    assert scene.find("gate") == scene.find("piano") == []
    assert scene.look_for("gate").doubt.endswith("--box gate=160,20,180,90")
    assert scene.look_for("tower").doubt == scene.look_for("piano").doubt == ""


def test_a_box_that_holds_a_pair_is_split_only_for_a_plural(scene_with):
    scene = scene_with(tower=(BOTH, 0.8))
    assert [thing.box for thing in scene.look_for("towers", plural=True).things] == [
        (20, 10, 40, 90),
        (160, 20, 180, 90),
    ]
    assert len(scene.find("tower")) == 1


def test_a_part_is_not_its_whole_nor_another_things_but_a_pet_may_be_anywhere(scene_with):
    scene = scene_with(jug=(LEFT, 0.9), lid=(LEFT, 0.9), handle=(RIGHT, 0.9), dog=(RIGHT, 0.9))
    [jug] = scene.find("jug")
    assert [len(scene.look_for(noun, whole=jug).things) for noun in ("lid", "handle", "dog")] == [0, 0, 1]


def test_weak_boxes_that_fill_a_strong_one_replace_it_for_a_plural():
    evidence = {"owl": np.array([0.0, -2, -2]), "detr": np.full(3, -4.0), "rival": np.zeros(3)}
    found = Candidates(np.array([BOTH, LEFT, RIGHT]), np.eye(3), evidence)
    odds = np.array([1.0, -1, -1.5])
    assert compact._instances(found, odds, plural=True).boxes.tolist() == [list(LEFT), list(RIGHT)]
    assert compact._instances(found, odds, plural=False).boxes.tolist() == [list(BOTH)]
