"""From a detector's answers to things, with a detector and masks that are given."""

from types import SimpleNamespace

import numpy as np
import pytest

from planner.scene import Picture, SceneAnalyzer, detectors, segmenter
from planner.scene.boxes import Detections
from planner.scene.detectors import compact
from planner.scene.detectors.search import Search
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


def test_a_flag_that_only_touches_its_tower_is_the_towers(scene_with):
    scene = scene_with(tower=(LEFT, 0.9), flag=((0.15, 0, 0.3, 0.15), 0.9))
    assert scene.look_for("flag", whole=scene.find("tower")[0]).things


def instances_of(odds, plural, best=0):
    found = compact.with_instances(
        np.array([BOTH, LEFT, RIGHT]), np.array(odds), best, 0.9, Search("tower", plural=plural)
    )
    return list(map(tuple, found.boxes.tolist())), found.scores.tolist()


def test_a_box_round_several_gives_way_to_them_for_a_plural_or_if_they_are_sure():
    assert instances_of([-3.0, 1, 0.5], plural=True)[0] == [LEFT, RIGHT]
    assert instances_of([-3.0, 1, 0.5], plural=False)[0] == [BOTH]
    assert instances_of([-3.0, 3, 2], plural=False)[0] == [LEFT, RIGHT]
    assert instances_of([-3.0, 2, -3], plural=True)[0] == [BOTH]


def test_the_best_box_comes_first_and_no_other_is_more_certain():
    assert instances_of([-3.0, 5, 0.5], plural=False, best=2) == ([RIGHT, LEFT], [0.9, 0.9])
    assert instances_of([-3.0, -1, 0.5], plural=False, best=2) == ([RIGHT], [0.9])
