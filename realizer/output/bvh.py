"""Biovision motion: centimetres and degrees, Y up, from a T-pose that faces +Z."""

import warnings
from typing import BinaryIO

import numpy as np
from scipy.spatial.transform import Rotation

from realizer.body.skeleton import CHILDREN, FINGERTIP_METRES, JOINT_NAMES, branch
from realizer.output.tpose import TPose
from realizer.performance import Performance

CENTIMETRES = 100
_ORDER = "ZXY"
_ROTATIONS = " ".join(f"{axis}rotation" for axis in _ORDER)


def write(performance: Performance, file: BinaryIO) -> None:
    clip = performance.clip
    tpose = TPose.from_skeleton(performance.figure.skeleton)
    rotations, pelvis = tpose.motion(clip)
    offsets = tpose.skeleton.offsets * CENTIMETRES
    offsets[0] = 0  # Some readers add the root's offset to its position channels, and others replace it.
    header = ["HIERARCHY", *_joint(0, offsets), "MOTION", f"Frames: {len(pelvis)}", f"Frame Time: {1 / clip.fps:.9f}"]
    file.write("".join(line + "\n" for line in header).encode())
    channels = np.hstack([pelvis * CENTIMETRES, *(_angles(rotations[:, index]) for index in branch(0))])
    np.savetxt(file, channels.round(4) + 0.0, fmt="%.4f")


def _joint(index: int, offsets: np.ndarray) -> list[str]:
    channels = f"3 {_ROTATIONS}" if index else f"6 Xposition Yposition Zposition {_ROTATIONS}"
    below = [line for child in CHILDREN[index] for line in _joint(child, offsets)]
    body = [f"CHANNELS {channels}", *(below or _node("End Site", _tip(index, offsets[index]), []))]
    return _node(f"{'JOINT' if index else 'ROOT'} {JOINT_NAMES[index]}", offsets[index], body)


def _node(title: str, offset: np.ndarray, body: list[str]) -> list[str]:
    numbers = " ".join(f"{value:z.4f}" for value in offset)
    return [title, "{", f"\tOFFSET {numbers}", *("\t" + line for line in body), "}"]


def _tip(index: int, bone: np.ndarray) -> np.ndarray:
    """A finger ends in line with its last bone. Toes, jaw and eyes point forwards."""
    direction = bone / np.linalg.norm(bone) if JOINT_NAMES[index].endswith("3") else np.array([0, 0, 1])
    return direction * FINGERTIP_METRES * CENTIMETRES


def _angles(rotations: np.ndarray) -> np.ndarray:
    """(T, 3) Euler angles without jumps, so that a player may interpolate between frames."""
    with warnings.catch_warnings(action="ignore"):  # At gimbal lock the angles are still right.
        first = Rotation.from_matrix(rotations, assume_valid=True).as_euler(_ORDER, degrees=True)
    second = first * (1, -1, 1) + 180  # Every rotation has two sets of angles.
    stay, swap = (abs((angles[1:] - first[:-1] + 180) % 360 - 180).sum(axis=1) for angles in (first, second))
    swapped = np.r_[0, np.cumsum(swap < stay) % 2]
    return np.unwrap(np.where(swapped[:, None], second, first), period=360, axis=0)
