"""An avatar's bones as a skeleton of SMPL-X's 55 joints, and that skeleton's motion back on the bones.

The skeleton keeps the avatar's own lengths, but at rest its arms and fingers point as SMPL-X's do. So a pose means the
same on both, whether the file stands in a T or in an A. Joints that the file lacks are invented.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.linalg import polar
from scipy.spatial.transform import Rotation

from bml_support.errors import InputError
from realizer.body.clip import Clip
from realizer.body.mesh import Mesh
from realizer.body.presenter import standard_skeleton
from realizer.body.skeleton import CHILDREN, FINGERS, JOINT, JOINT_NAMES, PARENTS, Skeleton
from realizer.gltf.reader import Gltf

_LINKS = {"spine1": "spine2", "spine2": "spine3", "neck": "head"}
_LINKS |= {f"{side}_collar": f"{side}_shoulder" for side in ("left", "right")}
"""A missing one of these sits on the next joint, so that turning it is the same as turning that joint."""
_LINK_METRES = 5e-5
_PLAUSIBLE_ARM_METRES = (0.08, 2.5)
"""An arm outside this is taken to be in other units, such as centimetres."""
_SQUARE_COSINE = np.cos(np.radians(10))
_MIN_BONE_SHARE = 0.002
_FOREARM_ROLL = 0.8
"""Of the roll that brings the palm down, the forearm's share."""
_FINGERTIP_SHARES = (0.5, 2.0)
"""The least and the most that the last bone of a finger measures, against the one before."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Binding:
    file: Gltf
    nodes: dict[int, int]
    """By joint, for those that the file has."""
    shares: np.ndarray
    """(55,) how much of each joint's turn its bone takes."""
    from_file: np.ndarray
    """(3, 3) from the file's world to metres, with y up and facing +z."""
    posed: np.ndarray
    """(55, 3) the joints as the file has them, in that frame."""
    turns: np.ndarray
    """(55, 3, 3) each joint's world rotation from there to the rest pose."""
    rest: np.ndarray
    """(55, 3)."""

    @property
    def skinning(self) -> np.ndarray:
        """(55, 3, 4) from the rest pose to the file's."""
        return np.concatenate([self.turns.mT, self.posed[..., None] - self.turns.mT @ self.rest[..., None]], axis=2)

    def carrier(self, node: int) -> int | None:
        """The joint that a node moves with."""
        joints = {node: joint for joint, node in self.nodes.items()}
        line = [node, *self.file.ancestors(node)] if node in self.file.parents else []
        return next((joints[other] for other in line if other in joints), None)

    def fitted_skeleton(self, mesh: Mesh) -> Skeleton:
        """With the soles and the fingertips where the mesh has them."""
        draft, fingertips = Skeleton(self.rest, floor=0.0), {}
        for side, roles in draft.roles.sides.items():
            last = roles.fingers["index"][-1]
            bone, own = draft.offsets[last], mesh.vertices[mesh.weights[:, last] > 0.5] - self.rest[last]
            reach = (own @ bone).max() / (bone @ bone) if len(own) else 1.0
            fingertips[side] = bone * np.clip(reach, *_FINGERTIP_SHARES)
        feet = self.rest[[JOINT[f"{side}_{part}"] for side in ("left", "right") for part in ("ankle", "foot")], 1]
        on_legs = np.isin(
            mesh.influences[0][:, 0], [index for s in draft.roles.sides.values() for index in _leg(s.knee)]
        )
        return Skeleton(self.rest, float(mesh.vertices[on_legs, 1].min(initial=feet.min())), fingertips=fingertips)

    def node_turns(self, clip: Clip) -> dict[int, Rotation]:
        """By node, the (T,) turns that go before its own rotation, in its parent's frame."""
        world = Skeleton(self.rest, floor=0.0).forward(clip.poses * self.shares[:, None], clip.trans)[0] @ self.turns
        turns = {}
        for joint, node in self.nodes.items():
            parent = self.file.parents[node]
            above = self.carrier(parent)
            turn = world[:, joint] if above is None else world[:, above].mT @ world[:, joint]
            axes = polar(self.from_file @ self.file.worlds[parent, :3, :3])[0]
            if self.shares[joint]:
                turns[node] = Rotation.from_matrix(axes.T @ turn @ axes, assume_valid=True)
        return turns

    def hips_translation(self, clip: Clip) -> np.ndarray:
        """(T, 3) in the frame of the hips' parent."""
        parent = self.file.worlds[self.file.parents[self.nodes[0]]]
        in_file = (self.rest[0] + clip.trans) @ np.linalg.inv(self.from_file).T
        return (in_file - parent[:3, 3]) @ np.linalg.inv(parent[:3, :3]).T


def bind(file: Gltf, bones: Mapping[str, int], shares: Mapping[str, float]) -> Binding:
    """`bones` has nodes by joint name, and `shares` the joints whose bones take only a part of their turn."""
    nodes, standard = {JOINT[name]: node for name, node in bones.items()}, standard_skeleton()
    places: dict[int, np.ndarray] = {joint: file.worlds[node, :3, 3] for joint, node in nodes.items()}
    arm = _arm_length(places, file)
    from_file = _upright(places)
    if not _PLAUSIBLE_ARM_METRES[0] < arm < _PLAUSIBLE_ARM_METRES[1]:
        from_file *= 10 ** np.round(np.log10(_arm_length(dict(enumerate(standard.rest)), file) / arm))
    places = {joint: from_file @ place for joint, place in places.items()}
    size = _arm_length(places, file) / _arm_length(dict(enumerate(standard.rest)), file)
    for name, following in reversed(_LINKS.items()):
        if JOINT[name] not in places:
            way = standard.offsets[JOINT[following]]
            places[JOINT[name]] = places[JOINT[following]] - _LINK_METRES * way / np.linalg.norm(way)

    turns, rest = np.tile(np.eye(3), (len(PARENTS), 1, 1)), np.zeros((len(PARENTS), 3))
    rest[0] = places[0]
    for joint, parent in enumerate(PARENTS[1:], start=1):
        known = joint in places and (joint not in nodes or _has_length(places, joint, size))
        if not known:
            places[joint] = places[parent] + turns[parent].T @ standard.offsets[joint] * size
        rest[joint] = rest[parent] + turns[parent] @ (places[joint] - places[parent])
        turns[joint] = _turn(joint, turns[parent], places, standard, _end(file, nodes.get(joint), from_file))
    return Binding(
        file=file,
        nodes=nodes,
        shares=np.array([shares.get(name, 1.0) for name in JOINT_NAMES]),
        from_file=from_file,
        posed=np.array([places[joint] for joint in range(len(PARENTS))]),
        turns=turns,
        rest=rest,
    )


def _leg(knee: int) -> list[int]:
    (ankle,) = CHILDREN[knee]
    return [knee, ankle, *CHILDREN[ankle]]


def _has_length(places: Mapping[int, np.ndarray], joint: int, size: float) -> bool:
    """A finger's or a leg's joint that lies on the one before it gives no direction, and is placed anew."""
    if not JOINT_NAMES[joint].endswith(("knee", "ankle", *(f"{finger}{n}" for finger in FINGERS for n in (1, 2, 3)))):
        return True
    return bool(np.linalg.norm(places[joint] - places[PARENTS[joint]]) > _MIN_BONE_SHARE * size)


def _arm_length(places: Mapping[int, np.ndarray], file: Gltf) -> float:
    ends = [JOINT[f"{side}_{part}"] for side in ("left", "right") for part in ("elbow", "wrist")]
    lengths = np.array([np.linalg.norm(places[joint] - places[PARENTS[joint]]) for joint in ends])
    if not lengths.min() > _MIN_BONE_SHARE * lengths.max():
        raise InputError("a bone of its arms has no length", file.path)
    return float(lengths.sum() / 2)


def _upright(places: Mapping[int, np.ndarray]) -> np.ndarray:
    """The turn that stands the body up and faces it to +z. VRM 0.x faces the other way, and some files have z up."""
    spine = places[JOINT["head"]] - places[0]
    up = np.sign(spine) * (np.arange(3) == abs(spine).argmax())
    left = places[JOINT["left_shoulder"]] - places[JOINT["right_shoulder"]]
    left = left - up * (left @ up)
    left /= np.linalg.norm(left)
    if abs(left).max() > _SQUARE_COSINE:  # Uneven shoulders do not turn the body.
        left = left.round()
    return np.array([left, up, np.cross(left, up)])


def _end(file: Gltf, node: int | None, from_file: np.ndarray) -> np.ndarray | None:
    """Where a bone's only child is, such as the end of a finger."""
    children = file.items("nodes")[node].get("children", []) if node is not None else []
    if len(children) != 1 or "mesh" in file.items("nodes")[children[0]]:
        return None
    return from_file @ file.worlds[children[0], :3, 3]


def _turn(
    joint: int, above: np.ndarray, places: Mapping[int, np.ndarray], standard: Skeleton, end: np.ndarray | None
) -> np.ndarray:
    """The joint's world rotation from the file's pose to the rest pose. `above` is its parent's."""
    side, _, part = JOINT_NAMES[joint].partition("_")
    if part == "wrist":
        return _palm_turn(side, above, places, standard)
    if part not in ("shoulder", "elbow") and part[:-1] not in FINGERS:
        return above
    child = next(iter(CHILDREN[joint]), joint)  # A finger's last bone carries on in line with the one before.
    tip = places.get(child) if CHILDREN[joint] else end
    if tip is None or np.allclose(tip, places[joint], atol=1e-4):
        return above
    turn = Rotation.align_vectors(standard.offsets[child], above @ (tip - places[joint]))[0].as_matrix() @ above
    if part == "elbow":
        axis = standard.offsets[child] / np.linalg.norm(standard.offsets[child])
        roll = Rotation.from_matrix(_palm_turn(side, turn, places, standard) @ turn.T).as_rotvec() @ axis
        return Rotation.from_rotvec(_FOREARM_ROLL * roll * axis).as_matrix() @ turn
    return turn


def _palm_turn(side: str, above: np.ndarray, places: Mapping[int, np.ndarray], standard: Skeleton) -> np.ndarray:
    """Lay the knuckles as SMPL-X's lie: exactly along the hand, and as nearly as can be across it."""
    wrist = JOINT[f"{side}_wrist"]
    knuckles = [k for finger in ("index", "middle", "ring", "pinky") if (k := JOINT[f"{side}_{finger}1"]) in places]
    if not knuckles:
        return above
    ours, theirs = standard.offsets[knuckles], (np.array([places[k] for k in knuckles]) - places[wrist]) @ above.T
    wanted, given = ([spans.mean(axis=0), spans[0] - spans[-1]] for spans in (ours, theirs))
    if len(knuckles) == 1:
        return Rotation.align_vectors(wanted[0], given[0])[0].as_matrix() @ above
    return Rotation.align_vectors(wanted, given, weights=[np.inf, 1])[0].as_matrix() @ above
