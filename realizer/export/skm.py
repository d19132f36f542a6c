"""SmartBody's skeleton (.sk) and motion (.skm) files. Centimetres, from a T-pose."""

from collections.abc import Iterator, Sequence

import numpy as np

from realizer.body.rotations import rotvec_from_matrix
from realizer.body.skeleton import CHILDREN, JOINT_NAMES, SPINE, Skeleton, branch, joint
from realizer.export.markup import number
from realizer.export.sampling import Sampler, spread

RATE = 30

_RENAMED = {
    "pelvis": "base", "neck": "spine4", "head": "skullbase", "collar": "sternoclavicular", "foot": "forefoot",
    "left_eye": "eyeball_left", "right_eye": "eyeball_right",
}  # fmt: skip
_SYNC_KEYS = {
    "ready": "ready", "strokeStart": "stroke_start", "stroke": "stroke_emphasis", "strokeEnd": "stroke_end",
    "relax": "relax",
}  # fmt: skip


def standard_name(index: int) -> str:
    """SmartBody's name for an SMPL-X joint."""
    name = JOINT_NAMES[index]
    side, _, part = name.partition("_")
    return _RENAMED.get(name) or (f"{side[0]}_{_RENAMED.get(part, part)}" if part else name)


def format_skeleton(name: str, skeleton: Skeleton) -> str:
    return "\n".join([f"set_name {name}", "", "skeleton", *_joint(skeleton, 0), "end", ""])


def format_clip(name: str, sampler: Sampler, sides: Sequence[str], times: dict[str, float], still: float | None) -> str:
    """The spine and these arms, from `times["start"]` to `times["end"]`; or throughout as they are at `still`."""
    clock = spread(times["start"], times["end"], RATE if still is None else 0)
    rotations = sampler.rotations(clock if still is None else np.full(len(clock), still))
    # The character keeps its own hips and legs, so the spine takes over the sway of ours.
    rotations[:, SPINE[0]] = rotations[:, 0] @ rotations[:, SPINE[0]]
    joints = [*SPINE, *(index for side in sides for index in branch(joint(side, "collar")))]
    frames = rotvec_from_matrix(rotations[:, joints]).reshape(len(clock), -1)
    return "\n".join(
        [
            *("SkMotion", f'name "{name}"', f"channels {len(joints)}"),
            *(f"{standard_name(index)} Quat" for index in joints),
            f"frames {len(clock)}",
            *(f"kt {number(t - clock[0])} fr {_numbers(frame)}" for t, frame in zip(clock, frames, strict=True)),
            *(f"{key} time: {number(times[point] - clock[0])}" for point, key in _SYNC_KEYS.items()),
            "",
        ]
    )


def _numbers(values: np.ndarray) -> str:
    return " ".join(map(number, values))


def _joint(skeleton: Skeleton, index: int) -> Iterator[str]:
    yield f"{'joint' if index else 'root'} {standard_name(index)}"
    yield "{"
    yield f"  offset {_numbers(100 * skeleton.offsets[index] if index else np.zeros(3))}"
    if not index:
        yield from (f"  channel {axis}Pos 0 free" for axis in "XYZ")
    yield "  channel Quat"
    for child in CHILDREN[index]:
        yield from (f"  {line}" for line in _joint(skeleton, child))
    yield "}"
