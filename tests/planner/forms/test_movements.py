"""The forms that the words alone give: within reach, clear of the body and of each other."""

from functools import partial

import numpy as np
import pytest

from planner.forms import SIZES, Manner
from planner.forms.dimensions import dimension
from planner.forms.paths import PATHS, TRENDS, path, trend
from planner.forms.presenting import fingers, present
from planner.forms.relations import RELATIONS, relation
from planner.forms.series import SERIES, series
from planner.forms.tapers import TAPERS, taper
from planner.ideas import PATH, Idea, Phrase, Told
from planner.kinds import KINDS
from planner.kinds.kind import Referents
from schemas.space import intrusion, shortfall

AXES = (None, "tall", "wide", "long", "deep", "far", "thick", "layer")
FORMS = [
    *(partial(path, name) for name in PATHS),
    *(partial(trend, [name]) for name in TRENDS),
    *(partial(relation, name) for name in RELATIONS),
    *(partial(series, name, "right") for name in SERIES),
    *(partial(dimension, amount, axis) for amount in SIZES for axis in AXES),
    *(partial(present, place) for place in (None, (0, 0), (1, 1))),
    *(lambda manner, name=name: taper(name, downwards=False) for name in TAPERS),
    partial(fingers, range(1, 6)),
]


def points(hand):
    return np.array([point for stroke in hand.strokes for point in stroke.points])


@pytest.mark.parametrize("manner", [Manner(), Manner(hand="LEFT"), Manner(viewpoint="speaker")])
def test_every_form_is_within_reach_and_clear_of_the_body_and_the_other_hand(manner):
    for make in FORMS:
        _, form, note = make(manner)
        for hand in form.hands:
            for stroke in hand.strokes:
                assert max(shortfall(point, hand.side, hand.grip(stroke)) for point in stroke.points) < -2, note
                assert max(map(intrusion, stroke.points)) < -5, note
        if len(form.hands) == 2:
            right, left = map(points, form.hands)
            assert min(np.linalg.norm(right[end] - left[end]) for end in (0, -1)) >= 8, note


def test_a_turn_goes_to_the_side_that_the_viewer_would_call_so():
    def end(name, viewpoint):
        return points(path(name, Manner(viewpoint=viewpoint)).form.hands[0])[-1, 0]

    assert end("left", "listener") == end("right", "speaker") == -end("right", "listener") < -40


@pytest.mark.parametrize("downwards", [False, True])
def test_a_taper_narrows_towards_the_end_that_is_named(downwards):
    first, last = points(taper("narrowing", downwards).form.hands[0])
    assert (abs(last[0]) < abs(first[0]), last[1] < first[1]) == (True, downwards)


@pytest.mark.parametrize("manner", [Manner(), Manner(hand="LEFT", viewpoint="speaker", quick=True)])
def test_a_graph_that_rises_and_falls_is_one_stroke_to_the_listeners_right(manner):
    (hand,) = trend(["up", "down"], manner).form.hands
    assert len(hand.strokes) == 1
    assert np.sign(np.diff(points(hand)[:, :2], axis=0)).tolist() == [[1, 1], [1, -1]]


@pytest.mark.parametrize(("text", "nouns"), [("The graph", ()), ("The red line", ("line",))])
def test_the_first_of_a_graphs_paths_shows_them_all(text, nouns):
    subject = Phrase(text, 0, 4, nouns)
    subject.ideas += [Idea(PATH, Told.STATED, way, start=at, subject=subject) for at, way in enumerate(("down", "up"))]
    first, second = (KINDS[PATH].depict(idea, Referents()) for idea in subject.ideas)
    assert (first(Manner()), second) == (trend(["down", "up"], Manner()), None)
