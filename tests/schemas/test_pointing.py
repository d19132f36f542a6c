from schemas import Block, Plan, Pointing, format_plan, parse_plan
from schemas.pointing import pointing_form


def test_the_nearer_hand_points_and_the_places_survive_a_file():
    form = pointing_form([[(60, 20, 0), (150, -10, 30)], [(90, 0, 10)]])
    plan = Plan((Block("b", (Pointing(id="p", target="row", form=form),)),))
    assert parse_plan(format_plan(plan)) == plan
    assert form.hands[0].side == "LEFT"
    assert form.hands[0].mirrored() == pointing_form([[(-60, 20, 0), (-150, -10, 30)], [(-90, 0, 10)]]).hands[0]


def test_there_must_be_a_place_for_each_point(bml):
    plan = bml(bml.gesture('id="g"', bml.hand('points="-30,0,40 -40,0,40" at="-100,0,50"')))
    (problem,) = plan.problems
    assert "one place for each of the stroke's 2 points" in problem.message
    assert plan.blocks[0].behaviors[0].form.hands[0].strokes[0].at == ()
