import jax
import numpy as np
import pytest
from scipy.optimize import least_squares

from realizer import Realizer
from realizer.body.skeleton import JOINT
from realizer.motion import banded
from realizer.motion.arm import HANGING, LOWER, UPPER, arm_of
from realizer.motion.goals import Goals
from realizer.motion.hand_shapes import hand_points, hand_shape
from realizer.motion.objectives import DERIVATIVE_WEIGHTS, forward, keep_out, residuals

SHORT = 'id="g" start="0" ready="0.7" strokeEnd="1.2" end="1.9"'


@pytest.fixture
def problem(bml, monkeypatch):
    found, solve = [], banded.solve
    monkeypatch.setattr(banded, "solve", lambda *problem: found.append(problem) or solve(*problem))
    Realizer().realize(bml(bml.gesture(SHORT, bml.hand("-10,-10,44 -25,-20,42", grip='shape="POINT" palm="DOWN"'))))
    return found[-1]


@pytest.mark.parametrize("side", ["LEFT", "RIGHT"])
def test_the_solvers_arm_is_the_skeletons_and_its_angles_can_be_read_back(realizer, problem, side):
    skeleton, (_, goals, _) = realizer.figure.skeleton, problem
    arm, angles = arm_of(skeleton, side), np.random.default_rng(0).uniform(LOWER, UPPER, (20, 9))
    poses = np.zeros((20, 55, 3))
    poses[:, arm.joints] = arm.as_rotvecs(angles)
    positions = (skeleton.forward(poses, np.zeros(3))[1] - skeleton.shoulder_midpoint) * arm.mirror
    fingers = poses[:, skeleton.roles.sides[side].hand] = hand_shape(skeleton, side, "PINCH").rotvecs
    frame = Goals(*(field[0] for field in goals))._replace(hand_points=hand_points(fingers[None], skeleton, side)[0])
    probes = jax.vmap(forward, (0, None, None))(angles, frame, arm.bones).probes
    rotations, places = skeleton.forward(poses, -skeleton.shoulder_midpoint)
    last = JOINT[f"{side.lower()}_index3"]
    tip = (places[:, last] + rotations[:, last] @ skeleton.fingertip_offset(side)) * arm.mirror
    assert np.array(probes)[:, 6] == pytest.approx(tip, abs=0.002)
    joints = [JOINT[f"{side.lower()}_{name}"] for name in ("elbow", "wrist", "index1")]
    assert np.array(probes)[:, [1, 3, 4]] == pytest.approx(positions[:, joints], abs=1e-5)
    assert arm.from_rotvecs(poses[:, arm.joints]) == pytest.approx(angles, abs=1e-6)


def test_the_slope_of_the_depth_in_the_body_is_that_of_finite_differences(problem):
    _, goals, bones = problem
    frame, step = Goals(*(field[0] for field in goals)), 1e-4
    limb = forward(np.array(HANGING), frame, bones)
    probes = np.random.default_rng(0).uniform((-0.15, -0.5, -0.1), (0.15, 0.3, 0.15), limb.probes.shape)

    def depths(shift):
        return keep_out(limb._replace(probes=probes + shift), frame, bones)

    differences = np.stack([depths(step * axis) - depths(-step * axis) for axis in np.eye(3)], axis=1) / (2 * step)
    assert np.count_nonzero(depths(0)) > 5
    assert np.array(jax.jit(jax.jacfwd(depths))(np.zeros(3))) == pytest.approx(differences, abs=1)


def test_a_dense_general_solver_finds_the_same_cost(problem):
    guess, goals, bones = problem[0][::3], Goals(*(field[::3] for field in problem[1])), problem[2]

    @jax.jit
    def everything(flat):
        angles = flat.reshape(guess.shape)
        terms = [weight * jax.numpy.diff(angles, n + 1, axis=0) for n, weight in enumerate(DERIVATIVE_WEIGHTS)]
        terms.append(jax.vmap(residuals, (0, 0, None))(angles, goals, bones))
        return jax.numpy.concatenate([term.ravel() for term in terms])

    dense = least_squares(everything, guess.ravel(), jax.jit(jax.jacfwd(everything)), max_nfev=25)
    assert banded.cost(dense.x.reshape(guess.shape), goals, bones) == pytest.approx(2 * dense.cost, rel=1e-3)
    assert banded.cost(banded.solve(guess, goals, bones), goals, bones) == pytest.approx(2 * dense.cost, rel=0.03)


def test_jax_ik_draws_the_same_line_and_leaves_no_folder(see, bml, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = bml.gesture(SHORT, bml.hand("-10,-10,44 -25,-20,42"))
    ours, theirs = (see(plan, solver=solver).fingertip()[21:37] for solver in ("banded", "jax-ik"))
    assert np.linalg.norm(ours - theirs, axis=1).max() < 0.3
    assert [path.name for path in tmp_path.iterdir()] == ["seen.npz"]
