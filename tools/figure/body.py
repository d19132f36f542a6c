"""The presenter's bare body: shaped, and fitted to SMPL-X's joints.

Everything is modelled in MakeHuman's A-pose, which is nearer than a T to how a speaker stands.
"""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial.transform import Rotation

from realizer.body.skeleton import FINGERTIP_METRES, JOINT, JOINT_NAMES, Skeleton
from tools.figure.makehuman import MakeHuman
from tools.figure.surface import CM, ramp, unit

_SHAPE = {
    "macrodetails/caucasian-female-young": 0.62,
    "macrodetails/asian-female-young": 0.23,
    "macrodetails/african-female-young": 0.15,
    "macrodetails/universal-female-young-averagemuscle-averageweight": 1.0,
    "head/head-oval": 0.5,
    "head/head-invertedtriangular": 0.4,
    "head/head-scale-horiz-decr": 0.28,
    "chin/chin-width-decr": 0.45,
    "chin/chin-bones-decr": 0.65,
    "chin/chin-height-decr": 0.3,
    "head/head-age-decr": 0.25,
    "mouth/mouth-laugh-lines-out": 0.3,
    "chin/chin-prominent-incr": 0.15,
    "nose/nose-scale-horiz-decr": 0.25,
    "nose/nose-scale-depth-decr": 0.2,
    "nose/nose-point-width-decr": 0.3,
    "nose/nose-point-up": 0.15,
    "nose/nose-volume-decr": 0.2,
    "mouth/mouth-angles-up": 0.55,
    "mouth/mouth-scale-horiz-incr": 0.3,
    "mouth/mouth-scale-vert-decr": 0.15,
    "mouth/mouth-trans-up": 0.15,
    "neck/neck-double-decr": 0.5,
    "neck/neck-scale-horiz-decr": 0.4,
    "cheek/{}-cheek-trans-up": 0.2,
    "eyes/{}-eye-bag-decr": 0.8,
    "eyes/{}-eye-height2-incr": 0.15,
    "ears/{}-ear-flap-decr": 1.0,
    "ears/{}-ear-wing-decr": 1.0,
    "arms/measure-upperarm-circ-decr": 0.45,
    "arms/{}-upperarm-shoulder-muscle-decr": 0.8,
    "hands/measure-wrist-circ-decr": 0.2,
    "hands/{}-hand-fingers-diameter-incr": 0.45,
    "cheek/{}-cheek-bones-decr": 0.35,
    "breast/breast-point-decr": 1.0,
}
"""MakeHuman's targets. Braces stand for both sides."""
_RESTING_FACE = {"mouthSmile": 0.5, "cheekSquint": 0.18, "eyeSquint": 0.15, "eyeBlink": 0.04}
"""A face with no expression at all looks sullen."""
_LIP_SEAL = 0.05
"""Of `mouthClose`. The smile would show a tooth at each corner."""
_ENDS_SMILE = {"mouthFrown": 1.3, "mouthFunnel": 0.8, "mouthPucker": 0.6, "mouthPress": 1.0}
"""How much of the resting smile each of these takes away. She could not look sad or angry through it."""
_INNER_BROWS = ((0, 1.5 * CM, 4.5 * CM), (1.0, 1.6, 0.4))
"""Distances from the midline, and the gain there on the shapes that slant the brows. MakeHuman's hardly slant them."""
_BLINK = 0.78
"""The weight at which the lids meet."""
_EYE_GROWTH = 0.2
"""Eyes a little larger than life still read when the whole upper body is in the picture."""
_EYE_REACH = (1.5 * CM, 3.6 * CM)
_FINGER_NUMBERS = {"thumb": 1, "index": 2, "middle": 3, "ring": 4, "pinky": 5}
_CUBES = {"shoulder": "shoulder", "elbow": "elbow", "wrist": "hand", "hip": "upper-leg", "knee": "knee"}
_CUBES |= {"ankle": "ankle", "eye": "eye"}
_CUBES |= {f"{name}{n}": f"finger-{number}-{n}" for name, number in _FINGER_NUMBERS.items() for n in (1, 2, 3, 4)}
_TRUNK_SCALE = 1.03
_WRIST_SHIFT = 1.5 * CM
"""SMPL-X's wrist joint lies this far up her forearm. On the joint, her palm would be too long for her fingers."""
_FINGERTIPS = {"thumb": 0.029, "index": FINGERTIP_METRES - 0.002, "middle": 0.026, "ring": 0.025, "pinky": 0.021}
"""Metres past the last joint."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Body:
    source: MakeHuman
    points: np.ndarray
    """(V, 3) all of MakeHuman's vertices, helpers included."""
    weights: np.ndarray
    morphs: dict[str, np.ndarray]
    joints: np.ndarray
    """(55, 3) SMPL-X's joints in the A-pose."""
    skinning: np.ndarray
    """(55, 3, 4) from SMPL-X's rest pose to the A-pose."""

    def joint(self, name: str) -> np.ndarray:
        return self.joints[JOINT[name]]

    @property
    def eyes(self) -> np.ndarray:
        """Midway between the centres of the eyeballs."""
        return (self.joint("left_eye") + self.joint("right_eye")) / 2

    def on_face(self, points: np.ndarray) -> np.ndarray:
        """Those points in centimetres from `eyes`, which is how the head's features are placed."""
        return (points - self.eyes) / CM


def fitted_body(source: MakeHuman, skeleton: Skeleton) -> Body:
    points, morphs = _shaped(source)
    weights = source.weights()

    # The head keeps its shape, with the eyeballs on their joints. The trunk hangs from the shoulders.
    marks, rest = _landmarks(source, points), skeleton.rest
    left, right = rest[JOINT["left_eye"]], rest[JOINT["right_eye"]]
    eyes, head_scale = (left + right) / 2, (left - right)[0] / (2 * marks["left_eye"][0])
    head = (points - marks["left_eye"] * (0, 1, 1)) * head_scale + eyes
    shoulders = np.r_[eyes[0], skeleton.shoulder_midpoint[1:]]
    trunk = (points - marks["left_shoulder"] * (0, 1, 1)) * _TRUNK_SCALE + shoulders
    skin = source.group("body")
    on_head = weights[:, JOINT["head"]] + weights[:, JOINT["neck"]] / 2
    for name in source.quads:
        if any(part in name for part in ("eye", "teeth", "tongue")):
            on_head[source.group(name)] = 1
    placed = trunk + (head - trunk) * on_head[:, None]

    marks = _landmarks(source, trunk)
    (skinning,) = skeleton.skinning(_a_pose(skeleton, marks)[None], np.zeros((1, 3)))
    joints = (skinning[:, :, :3] @ rest[..., None])[..., 0] + skinning[:, :, 3]
    soles = skeleton.floor - trunk[skin, 1].min()
    warp = _limb_warp(marks, joints, skinning, rest, soles, anchors=placed[skin[on_head[skin] > 0.4][::60]])
    return Body(
        source=source,
        points=placed + warp(trunk) * (1 - on_head[:, None]),
        weights=weights,
        morphs={name: shifts * head_scale for name, shifts in morphs.items()},
        joints=joints,
        skinning=skinning,
    )


def _shaped(source: MakeHuman) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    points, units = source.vertices.copy(), source.face_units()
    for pattern, weight in _SHAPE.items():
        points += weight * sum(source.target(name) for name in sorted({pattern.format(side) for side in "lr"}))
    resting = {name + side: weight for name, weight in _RESTING_FACE.items() for side in ("Left", "Right")}
    points += sum(weight * units[name] for name, weight in resting.items())
    points += _LIP_SEAL * units["mouthClose"]
    centres = [points[source.group(f"helper-{side}-eye")].mean(axis=0) for side in "lr"]

    def with_large_eyes(points: np.ndarray) -> np.ndarray:
        offsets = points - np.array(centres)[:, None]
        nearness = ramp(np.linalg.norm(offsets, axis=2, keepdims=True), *_EYE_REACH[::-1])
        return points + _EYE_GROWTH * (nearness * offsets).sum(axis=0)

    shaped = with_large_eyes(points)
    left = {name: (_BLINK if "Blink" in name else 1) - resting.get(name, 0) for name in units}
    morphs = {name: left[name] * shifts for name, shifts in units.items()}
    for side in ("Left", "Right"):
        for name, share in _ENDS_SMILE.items():
            morphs[name + side if name + side in morphs else name] -= (
                share * _RESTING_FACE["mouthSmile"] * units[f"mouthSmile{side}"]
            )
    for name in ("browInnerUp", "browDownLeft", "browDownRight"):
        morphs[name][:, 0] *= ramp(abs(points[:, 0]), 0, _INNER_BROWS[0][-1])  # Or the forehead creases.
        morphs[name][:, 1] *= np.interp(abs(points[:, 0]), *_INNER_BROWS)
    return shaped, {name: with_large_eyes(points + shifts) - shaped for name, shifts in morphs.items()}


def _landmarks(source: MakeHuman, points: np.ndarray) -> dict[str, np.ndarray]:
    """MakeHuman's joints by SMPL-X's names. A finger's fourth is its tip."""
    return {
        f"{side}_{name}": points[source.group(f"joint-{side[0]}-{cube}")].mean(axis=0)
        for side in ("left", "right")
        for name, cube in _CUBES.items()
    }


def _a_pose(skeleton: Skeleton, marks: dict[str, np.ndarray]) -> np.ndarray:
    """(55, 3) the pose in which SMPL-X's limbs run as MakeHuman's do."""
    rest = dict(zip(JOINT_NAMES, skeleton.rest, strict=True))
    following = {"shoulder": "elbow", "elbow": "wrist", "hip": "knee", "knee": "ankle"}
    following |= {f"{finger}{n}": f"{finger}{n + 1}" for finger in _FINGER_NUMBERS for n in (1, 2)}
    world = [Rotation.identity()]
    for name, parent in zip(JOINT_NAMES[1:], skeleton.parents[1:], strict=True):
        side, _, part = name.partition("_")
        turn = world[parent]
        if part == "wrist":
            knuckles = [f"{side}_{finger}1" for finger in ("index", "middle", "ring", "pinky")]
            spans = ([points[knuckle] - points[name] for knuckle in knuckles] for points in (marks, rest))
            turn = Rotation.align_vectors(*spans)[0]
        elif part == "ankle":
            turn = Rotation.identity()
        elif part in following:
            child = f"{side}_{following[part]}"
            # SMPL-X's hips are much closer together than a body's, so the thigh aims at the knee itself.
            start = rest[name] if part == "hip" else marks[name]
            turn = Rotation.align_vectors(marks[child] - start, turn.apply(rest[child] - rest[name]))[0] * turn
        world.append(turn)
    parents = [world[0], *(world[parent] for parent in skeleton.parents[1:])]
    return np.array([(parent.inv() * turn).as_rotvec() for parent, turn in zip(parents, world, strict=True)])


def _limb_warp(
    marks: dict[str, np.ndarray],
    joints: np.ndarray,
    skinning: np.ndarray,
    rest: np.ndarray,
    soles: float,
    anchors: np.ndarray,
) -> RBFInterpolator:
    """The smooth shift that brings MakeHuman's limbs onto SMPL-X's joints, and leaves the anchors where they are."""
    pairs = [(anchor, anchor) for anchor in anchors]
    for name, mark in marks.items():
        side, part = name.split("_")
        if part.endswith("4"):
            last = JOINT[name[:-1] + "3"]
            along = skinning[last, :, :3] @ unit(rest[last] - rest[last - 1])
            pairs.append((mark, joints[last] + _FINGERTIPS[part[:-1]] * along))
        elif part == "hip":
            pairs += [
                (mark + offset, mark + offset + (0, -0.01, 0)) for offset in np.array([(0, 0, -0.1), (0, 0, 0.1)])
            ]
        elif part == "ankle":
            shift = joints[JOINT[name]] - mark
            shift[1] = soles + joints[JOINT[name], 1] - rest[JOINT[name], 1]
            pairs += [
                (mark + offset, mark + offset + shift) for offset in np.array([(0, -0.07, -0.05), (0, -0.07, 0.18)])
            ]
        elif part == "wrist":
            along = unit(joints[JOINT[f"{side}_middle1"]] - joints[JOINT[name]])
            pairs.append((mark, joints[JOINT[name]] + _WRIST_SHIFT * along))
        elif part not in ("eye", "thumb1"):
            pairs.append((mark, joints[JOINT[f"{side}_{part}"]]))
    starts, ends = np.array(pairs).transpose(1, 0, 2)
    return RBFInterpolator(starts, ends - starts, kernel="linear", degree=0)
