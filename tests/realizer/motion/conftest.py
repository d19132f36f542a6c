import numpy as np
import pytest
from mannequin import Mannequin

from realizer import Realizer, save


class Seen:
    """A performance as mannequin-x's own forward kinematics sees its `.npz`, in the plan's centimetres."""

    model = Mannequin("wooden", flat_hand_mean=True)

    def __init__(self, performance, path):
        save(performance, path)
        with np.load(path) as data:
            poses, self.fps = data["poses"].reshape(-1, 55, 3), float(data["mocap_frame_rate"])
        pose = self.model.rest_pose(batch_dims=(len(poses),))
        pose.update(pelvis_rotation=poses[:, 0], body_pose=poses[:, 1:22], hand_pose=poses[:, 25:])
        self._rest = self.model.joint_transforms(self.model.rest_pose())[:, :3, 3]
        self._origin = self._rest[[self.model.joint_index(f"{side}_Shoulder") for side in "LR"]].mean(axis=0)
        self._transforms, self.poses, self.times = (
            self.model.joint_transforms(pose),
            poses,
            np.arange(len(poses)) / self.fps,
        )
        self.performance, self.problems = performance, [problem.message for problem in performance.problems]

    def joint(self, name):
        return 100 * (self._transforms[:, self.model.joint_index(name), :3, 3] - self._origin)

    def axis(self, name, resting):
        return self._transforms[:, self.model.joint_index(name), :3, :3] @ resting

    def fingertip(self, side="R"):
        bone = np.subtract(*self._rest[[self.model.joint_index(f"{side}_Index{n}") for n in (3, 2)]])
        return self.joint(f"{side}_Index3") + self.axis(f"{side}_Index3", 2.7 * bone / np.linalg.norm(bone))

    def palm(self, side="R"):
        return (self.joint(f"{side}_Wrist") + self.joint(f"{side}_Middle1")) / 2

    def frame(self, seconds):
        return round(seconds * self.fps)


@pytest.fixture(scope="session")
def realizer():
    return Realizer()


@pytest.fixture
def see(realizer, bml, tmp_path):
    def see(plan, **options):
        performer = Realizer(**options) if options else realizer
        return Seen(performer.realize(bml(plan) if isinstance(plan, str) else plan), tmp_path / "seen.npz")

    return see
