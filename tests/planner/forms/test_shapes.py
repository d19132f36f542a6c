import numpy as np
import pytest
from scipy.spatial.distance import cdist
from skimage.measure import find_contours

from planner.forms import Manner, named_shape, shape
from realizer.motion.paths import stroke_path
from schemas.pace import natural_phases, timetable
from tests.planner.masks import ANIMAL, HOUSE, LAMP, STAR, TREE, TRIANGLE, box, oval, thing_of, turned

WEDGE = np.array([(80, 100), (420, 400), (80, 400)], float)


def ink(form):
    """The realizer's own path of every moving stroke, as the listener sees it, with y downwards."""
    paths = [
        stroke_path(stroke, times, np.linspace(times[0], times[-1], 200))
        for hand, table in zip(form.hands, timetable(form), strict=True)
        for stroke, times in zip(hand.strokes, table, strict=True)
        if len(stroke.points) > 1
    ]
    return np.vstack(paths)[:, :2] * (1, -1)


def misfit(form, thing):
    """The farthest that the mask's boundary is from the drawing, as a share of their longer sides."""
    drawn, true = (
        (points - (points.min(axis=0) + points.max(axis=0)) / 2) / np.ptp(points, axis=0).max()
        for points in (ink(form), np.vstack(find_contours(thing.mask))[:, ::-1])
    )
    return cdist(true, drawn).min(axis=1).max()


def passages(hand):
    """The strokes before which the hand lifts."""
    ends = [None, *(stroke.points[-1] for stroke in hand.strokes)]
    return [s for s, end in zip(hand.strokes, ends, strict=False) if s.points[0] != end and len(s.points) > 1]


@pytest.mark.parametrize(
    ("polygon", "name", "hands", "points"),
    [
        (TRIANGLE, "a triangle", 2, 3),
        (box(100, 150, 400, 350), "a rectangle", 2, 4),
        (oval(250, 250, 150), "a circle", 2, 5),
        (WEDGE, "a triangle", 1, 4),
        (turned(box(100, 170, 400, 330), 30), "a rectangle", 1, 5),
    ],
)
def test_a_primitive_is_one_clean_stroke_in_its_true_proportions(polygon, name, hands, points):
    thing = thing_of(polygon)
    lexeme, form, note = shape(thing, Manner())
    assert (lexeme, note.split(",")[0]) == ("TRACE", name)
    assert [[len(stroke.points) for stroke in hand.strokes] for hand in form.hands] == [[points]] * hands
    assert form.hands[0].strokes[0].smooth == (name == "a circle")
    assert misfit(form, thing) < 0.055


def test_a_rough_mask_of_a_rectangle_is_drawn_level_and_square():
    rough = turned([(100, 150), (250, 156), (400, 150), (395, 250), (400, 350), (240, 344), (100, 350)], 2)
    top, corner, foot, bottom = shape(thing_of(rough), Manner()).form.hands[0].strokes[0].points
    assert (top[1], corner[0], foot[1]) == (corner[1], foot[0], bottom[1])


def test_an_octagon_keeps_its_corners():
    form = shape(thing_of(turned(oval(250, 250, 200, corners=8), 22.5)), Manner()).form
    assert [(len(stroke.points), stroke.smooth) for stroke in form.hands[0].strokes] == [(6, False)]


def test_a_symmetric_thing_is_mirrored_from_the_top_down():
    form = shape(thing_of(*HOUSE), Manner(parts=False)).form
    assert form.together
    assert form.hands[0].mirrored() == form.hands[1]
    assert form.hands[0].strokes[0].points[0][1] > form.hands[0].strokes[-1].points[-1][1] + 35


def test_the_speakers_viewpoint_is_the_mirror_image():
    for viewpoint, flip in (("listener", 1), ("speaker", -1)):
        drawn = ink(shape(thing_of(WEDGE), Manner(viewpoint=viewpoint)).form)
        assert flip * (drawn[drawn[:, 1].argmin(), 0] - drawn[:, 0].mean()) < -10


@pytest.mark.parametrize(("polygons", "count"), [(TREE, 2), (HOUSE, 2), (LAMP, 3)])
def test_a_symmetric_thing_is_built_from_the_ground_in_parts(polygons, count):
    thing = thing_of(*polygons)
    form = shape(thing, Manner()).form
    assert f"in {['two', 'three'][count - 2]} parts" in shape(thing, Manner()).note
    starts = [stroke.points[0][1] for stroke in passages(form.hands[0])]
    assert starts[0] < starts[-1] - 15
    assert len(passages(form.hands[0])) == count
    assert misfit(form, thing) < 0.06


@pytest.mark.parametrize("hand", [None, "LEFT"])
def test_an_animal_is_a_body_a_neck_and_two_legs(hand):
    thing = thing_of(*ANIMAL)
    _, form, note = shape(thing, Manner(hand=hand))
    assert note.startswith("in four parts")
    assert misfit(form, thing) < 0.09
    holds = [stroke for hand in form.hands for stroke in hand.strokes if len(stroke.points) == 1]
    assert len(holds) == (0 if hand else 1), "one hand is a landmark while the other draws the neck"


@pytest.mark.parametrize("polygons", [TREE, LAMP, ANIMAL])
def test_the_papers_way_is_one_outline(polygons):
    form = shape(thing_of(*polygons), Manner(parts=False)).form
    assert all(len(passages(hand)) == 1 for hand in form.hands)


def test_a_tables_legs_are_one_line_each():
    table = thing_of(box(75, 150, 425, 210), box(90, 200, 115, 400), box(385, 200, 410, 400))
    for hand in shape(table, Manner()).form.hands:
        leg, _ = passages(hand)
        dx, dy, _ = np.subtract(*leg.points)
        assert abs(dx) <= 2 < 25 < dy


def test_a_simple_lopsided_thing_is_one_stroke_of_each_hand():
    thing = thing_of([(60, 400), (160, 200), (440, 90), (330, 400)])
    form = shape(thing, Manner()).form
    assert [len(hand.strokes) for hand in form.hands] == [1, 1]
    assert misfit(form, thing) < 0.055


def test_the_taller_of_two_is_drawn_a_little_taller_still():
    tall, squat = thing_of(*ANIMAL), thing_of(*(np.multiply(part, (1, 0.5)) for part in ANIMAL))
    alone, beside = (np.ptp(ink(shape(tall, Manner(), others).form), axis=0) for others in ([], [tall, squat]))
    assert 1.05 < (beside[1] / beside[0]) / (alone[1] / alone[0]) < 1.2


@pytest.mark.parametrize("parts", [True, False])
@pytest.mark.parametrize("stub", [box(150, 330, 185, 430), box(350, 200, 460, 235)])
def test_what_only_one_side_has_is_drawn_where_it_is(stub, parts):
    thing = thing_of(oval(250, 230, 150), stub)
    assert misfit(shape(thing, Manner(parts=parts)).form, thing) < 0.07


def test_a_star_stays_one_stroke():
    thing = thing_of(STAR)
    form = shape(thing, Manner()).form
    assert [len(stroke.points) for stroke in form.hands[0].strokes] == [6]
    assert misfit(form, thing) < 0.055


def test_of_too_many_limbs_the_one_that_a_neighbour_lacks_is_kept():
    angles = (10, 80, 150, 245)
    body, limbs = oval(250, 250, 85), [turned(box(240, 30, 260, 250), angle) for angle in angles]

    def drawn_limbs(*neighbours):
        form = shape(thing_of(body, *limbs), Manner(hand="RIGHT"), neighbours).form
        lines = [np.subtract(s.points[-1], s.points[0]) for s in passages(form.hands[0])[1:]]
        return {min(angles, key=lambda a: -np.cos(np.arctan2(x, y) - np.radians(a))) for x, y, _ in lines}

    (left_out,) = {*angles} - drawn_limbs()
    without = [limb for limb, angle in zip(limbs, angles, strict=True) if angle != left_out]
    assert left_out in drawn_limbs(thing_of(body, *without))


@pytest.mark.parametrize("degrees", [0, 30, -45, 70, 90])
def test_a_pole_is_an_extent_at_its_own_angle(degrees):
    lexeme, form, _ = shape(thing_of(turned(box(40, 242, 460, 258), degrees)), Manner())
    assert (lexeme, len(form.hands)) == ("EXTENT", 2)
    for hand in form.hands:
        dx, dy, _ = np.subtract(*hand.strokes[0].points)
        assert abs(np.sin(np.arctan2(-dy, dx) - np.radians(degrees))) < 0.06


def test_something_thin_and_bent_is_one_line():
    arch = np.vstack([oval(250, 250, 200)[:46], oval(250, 250, 165)[45::-1]])
    (hand,) = shape(thing_of(turned(arch, -90)), Manner()).form.hands
    heights = [y for stroke in hand.strokes for _, y, _ in stroke.points]
    assert len(passages(hand)) == 1
    assert max(heights) - max(heights[0], heights[-1]) > 20


def test_a_quick_form_is_smaller_and_sooner_done():
    full, quick = (shape(thing_of(*ANIMAL), Manner(quick=quick)).form for quick in (False, True))
    assert np.ptp(ink(quick), axis=0).max() < 0.6 * np.ptp(ink(full), axis=0).max()
    assert natural_phases(quick).stroke < min(2.2, natural_phases(full).stroke)


def test_a_shape_carries_a_place_and_a_size():
    form = named_shape("circle", Manner(place=(0.9, 0.2), size=20)).form
    assert [hand.side for hand in form.hands] == ["LEFT"]
    np.testing.assert_allclose(np.ptp(ink(form), axis=0), 20, atol=1.5)
    np.testing.assert_allclose(ink(form).mean(axis=0), (32, 3), atol=4)
