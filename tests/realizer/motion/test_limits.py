"""No hand enters the mesh, and no joint jumps, whatever the plan asks."""

import numpy as np
import pytest

from realizer.body.rotations import compose
from realizer.motion.arm import LOWER, UPPER, arm_of
from realizer.motion.goals import clearance_goals
from realizer.motion.hand_shapes import hand_points
from realizer.motion.objectives import forward, keep_out
from realizer.motion.surroundings import depths, surroundings

RUSHED = (
    '<gesture id="g" lexeme="COUNT" end="1.0"/>',
    '<gesture id="g" lexeme="WAVE" strokeEnd="0.31"/><gesture id="h" lexeme="COUNT" end="g:strokeEnd"/>',
    '<gazeShift id="z" target="LEFT" end="0.5"/><gazeShift id="y" target="RIGHT" start="0.5" end="0.52"/>',
    '<gesture id="g" lexeme="BEAT" strokeStart="0.5" stroke="0.5"/><gesture id="h" lexeme="BEAT" end="0.3"/>',
)


@pytest.mark.parametrize("stance", ["SITTING", "CROUCHING"])
@pytest.mark.parametrize("pose", ["UPRIGHT", "LEANING_FORWARD", "ARMS_DOWN"])
def test_a_hand_keeps_out_of_the_thighs(realizer, bml, depth_in_mesh, stance, pose):
    shift = f'<postureShift id="p"><stance type="{stance}"/><pose part="WHOLEBODY" lexeme="{pose}"/></postureShift>'
    hands = '<gesture id="g" lexeme="BEAT" start="1.5"/><pointing id="h" target="BOTTOM" start="3"/>'
    assert depth_in_mesh(realizer.realize(bml(shift + hands)), every=6) < 0.3


def test_the_measure_sees_a_hand_in_the_mesh(realizer, bml, depth_in_mesh):
    performance = realizer.realize(bml('<wait id="w"/>'))
    performance.clip.poses[:, realizer.figure.skeleton.roles.sides["LEFT"].shoulder, 2] -= 0.25
    assert depth_in_mesh(performance) > 1


def test_the_quick_test_for_depth_agrees_with_the_solvers(realizer, bml):
    rig, clip = realizer.figure, realizer.realize(bml('<gazeShift id="z" target="LEFT" influence="WAIST"/>')).clip
    arm = arm_of(rig.skeleton, "RIGHT")
    angles = np.random.default_rng(1).uniform(LOWER, UPPER, (len(clip.poses), 9))
    points = hand_points(clip.poses[:, rig.skeleton.roles.sides["RIGHT"].hand], rig.skeleton, "RIGHT")
    around = surroundings(clip, rig, arm)
    goals = clearance_goals(angles, around, points)
    frames = [goals._make(field[frame] for field in goals) for frame in range(len(angles))]
    inside = [keep_out(forward(a, g, arm.bones), g, arm.bones).any() for a, g in zip(angles, frames, strict=True)]
    assert 0 < sum(inside) < len(inside)
    assert list(depths(arm.as_rotvecs(angles), arm, around, points) > 0) == inside


@pytest.mark.parametrize("body", RUSHED)
def test_no_joint_jumps_in_a_rushed_plan(realizer, bml, body):
    poses = np.delete(realizer.realize(bml(body)).clip.poses, [23, 24], axis=1)  # The eyes do jump.
    assert np.degrees(np.linalg.norm(compose(-poses[:-1], poses[1:]), axis=-1)).max() < 24.5
