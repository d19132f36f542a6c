import pytest

from schemas import Block, InputError, Plan, Pointing, format_plan, parse_plan
from schemas.pointing import pointing_form


def test_the_nearer_hand_points_and_the_places_survive_a_file():
    form = pointing_form([[(60, 20, 0), (150, -10, 30)], [(90, 0, 10)]])
    plan = Plan((Block("b", (Pointing(id="p", target="row", form=form),)),))
    assert parse_plan(format_plan(plan)) == plan
    assert form.hands[0].side == "LEFT"
    assert form.hands[0].mirrored() == pointing_form([[(-60, 20, 0), (-150, -10, 30)], [(-90, 0, 10)]]).hands[0]


def test_there_must_be_a_place_for_each_point(bml):
    with pytest.raises(InputError, match="one place for each of the stroke's 2 points"):
        bml(bml.gesture('id="g"', bml.hand('points="-30,0,40 -40,0,40" at="-100,0,50"')))
