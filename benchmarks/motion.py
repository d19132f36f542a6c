"""How human the motion is, and how exactly it follows the plan.

python benchmarks/motion.py [PLAN...]

Without plans, it takes the examples and twenty seeded talks. Joints come from mannequin-x's own forward kinematics.
"""

import sys
from pathlib import Path

import numpy as np
from mannequin import Mannequin
from talks import talk

from realizer import Performance, Realizer
from realizer.motion.paths import stroke_path
from schemas import read_plan

CAPTURED = {"speed": (0.41, 1.37, 1.96), "acceleration": (3.6, 10.3, 15.0), "jerk": (55, 192, 337)}
"""The same percentiles for BEAT2's clip 2_scott_0_1_1."""
MODEL = Mannequin("wooden", flat_hand_mean=True)


def joints(performance: Performance) -> dict[str, np.ndarray]:
    poses = performance.clip.poses
    pose = MODEL.rest_pose(batch_dims=(len(poses),))
    pose.update(pelvis_rotation=poses[:, 0], body_pose=poses[:, 1:22], hand_pose=poses[:, 25:])
    return dict(zip(MODEL.joint_names, MODEL.joint_transforms(pose).swapaxes(0, 1), strict=True))


def path_errors(performance: Performance, moved: dict[str, np.ndarray]) -> list[float]:
    """Millimetres from where the plan has the fingertip or the palm, in each frame of each stroke but a beat's."""
    rest = dict(zip(MODEL.joint_names, MODEL.joint_transforms(MODEL.rest_pose())[:, :3, 3], strict=True))
    origin, times, errors = (rest["L_Shoulder"] + rest["R_Shoulder"]) / 2, performance.clip.times, []
    for event in performance.timeline.events:
        for side in () if event.is_beat else event.sides:
            hand, point_times = event.hand(side)
            bone = rest[f"{side[0]}_Index3"] - rest[f"{side[0]}_Index2"]
            tip = (moved[f"{side[0]}_Index3"] @ np.append(0.027 * bone / np.linalg.norm(bone), 1))[:, :3]
            palm = (moved[f"{side[0]}_Wrist"] + moved[f"{side[0]}_Middle1"])[:, :3, 3] / 2
            for stroke, knots in zip(hand.strokes, point_times, strict=True):
                during = (times >= knots[0]) & (times <= knots[-1])
                reached = (tip if hand.grip(stroke).shape == "POINT" else palm)[during]
                wanted = origin + stroke_path(stroke, knots, times[during]) / 100
                errors += list(1000 * np.linalg.norm(reached - wanted, axis=1))
    return errors


def main(paths: list[str]) -> None:
    examples = sorted((Path(__file__).parents[1] / "bml_examples").glob("*.xml"))
    plans = [read_plan(path) for path in paths or examples] + ([] if paths else [talk(seed, 4) for seed in range(20)])
    realizer, errors, speaking = Realizer(), [], []
    profiles: dict[str, list[float]] = {name: [] for name in CAPTURED}
    for plan in plans:
        performance = realizer.realize(plan)
        moved, times = joints(performance), performance.clip.times
        errors += path_errors(performance, moved)
        wrists = np.stack([np.linalg.solve(moved["Spine3"], moved[f"{s}_Wrist"])[:, :3, 3] for s in "LR"], axis=1)
        for order, name in enumerate(CAPTURED, start=1):
            sizes = np.linalg.norm(np.diff(wrists, order, axis=0), axis=-1) * 30**order
            profiles[name] += list(sizes.ravel())
            for event in performance.timeline.events:
                if event.utterance and name == "speed":
                    speaking += list(sizes[(times[1:] > event.start) & (times[1:] < event.end)].ravel())
        for problem in performance.problems:
            print(problem)
    print(f"{len(plans)} plans, {len(profiles['speed']) / 60:.0f} s; wrists at the 50th, 95th and 99th percentile")
    for name, captured in CAPTURED.items():
        print(f"  {name:13}{np.percentile(profiles[name], (50, 95, 99)).round(2)}  captured speaker {captured}")
    print(f"  median speed while speaking: {np.median(speaking):.3f} m/s")
    print(f"path error: mean {np.mean(errors):.2f} mm, worst {np.max(errors):.2f} mm")


if __name__ == "__main__":
    main(sys.argv[1:])
