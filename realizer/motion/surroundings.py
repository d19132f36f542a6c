"""What is around one arm, as the solver sees it: in the chest's frame, and mirrored for the right arm."""

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rig import Rig
from realizer.body.rotations import matrix_from_rotvec
from realizer.motion.arm import Arm
from realizer.motion.goals import THICKNESS, Surroundings, depth_in_volumes
from realizer.motion.space import transformed, world_from_plan


def surroundings(clip: Clip, rig: Rig, arm: Arm) -> Surroundings:
    skeleton, chest = rig.skeleton, rig.skeleton.roles.chest
    rotations, positions = skeleton.forward(clip.poses, clip.trans)

    def moved(joint: int, point: np.ndarray) -> np.ndarray:
        return positions[:, joint] + rotations[:, joint] @ (point - skeleton.rest[joint])

    chest_from_world = np.tile(np.eye(4), (len(positions), 1, 1))
    chest_from_world[:, :3, :3] = turn = rotations[:, chest].mT * arm.mirror[:, None]
    chest_from_world[:, :3, 3] = -(turn @ moved(chest, skeleton.shoulder_midpoint)[..., None])[..., 0]

    volumes = []
    for volume in rig.keep_out:
        centre = transformed(chest_from_world, moved(volume.joint, volume.centre))
        axes = (turn @ rotations[:, volume.joint]).mT.reshape(-1, 9)
        volumes += [centre, np.broadcast_to(volume.radii, centre.shape), axes]
    other = next(joints for side, joints in skeleton.roles.sides.items() if side != arm.side)
    return Surroundings(
        chest_from_plan=chest_from_world @ world_from_plan(skeleton, clip),
        other_palm=transformed(chest_from_world, positions[:, [other.wrist, other.knuckle]].mean(axis=1)),
        volumes=np.hstack(volumes),
    )


def depths(poses: np.ndarray, arm: Arm, around: Surroundings, hand_points: np.ndarray) -> np.ndarray:
    """(T,) how deep the arm is in the body, in metres, for the (T, 4, 3) rotations of its joints.

    This is the solver's keep-out term in NumPy, so that a clip with nothing to mend loads no solver.
    """
    collar, shoulder, elbow, wrist = matrix_from_rotvec(arm.mirrored(poses)).swapaxes(0, 1)
    upper, fore, hand = collar @ shoulder, collar @ shoulder @ elbow, collar @ shoulder @ elbow @ wrist
    bones = arm.alignments[:, 0] * arm.bones.lengths[:, None]
    at_elbow = arm.bones.collar + collar @ arm.bones.clavicle + upper @ bones[0]
    at_wrist = at_elbow + fore @ bones[1]
    on_hand = at_wrist[:, None] + hand_points.reshape(len(poses), -1, 3) @ (hand @ arm.alignments[2].T).mT
    biceps = at_elbow - upper @ bones[0] / 3
    probes = np.hstack([np.stack([biceps, at_elbow, (at_elbow + at_wrist) / 2, at_wrist], axis=1), on_hand])
    return depth_in_volumes(probes, arm.bones.scale * THICKNESS, around.volumes).max(axis=1)
