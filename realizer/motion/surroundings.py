"""What is around one arm, as the solver sees it: in the chest's frame, and mirrored for the right arm."""

import numpy as np

from realizer.body.clip import Clip
from realizer.body.rig import Rig
from realizer.motion.arm import Arm
from realizer.motion.goals import Surroundings
from realizer.motion.space import transformed, world_from_plan

FAR_AWAY_METRES = 10.0


def surroundings(clip: Clip, rig: Rig, arm: Arm) -> Surroundings:
    skeleton, chest = rig.skeleton, rig.skeleton.roles.chest
    rotations, positions = skeleton.forward(clip.poses, clip.trans)
    origin = positions[:, chest] + rotations[:, chest] @ (skeleton.shoulder_midpoint - skeleton.rest[chest])
    chest_from_world = np.tile(np.eye(4), (len(origin), 1, 1))
    chest_from_world[:, :3, :3] = rotations[:, chest].mT * arm.mirror[:, None]
    chest_from_world[:, :3, 3] = -(chest_from_world[:, :3, :3] @ origin[..., None])[..., 0]

    other = next(joints for side, joints in skeleton.roles.sides.items() if side != arm.side)
    volumes = [
        np.concatenate([(volume.centre - skeleton.shoulder_midpoint) * arm.mirror, volume.radii, np.eye(3).ravel()])
        for volume in rig.keep_out
    ]
    return Surroundings(
        chest_from_plan=chest_from_world @ world_from_plan(skeleton, clip),
        other_palm=transformed(chest_from_world, positions[:, [other.wrist, other.knuckle]].mean(axis=1)),
        volumes=np.tile(np.concatenate(volumes), (len(origin), 1)),
    )
