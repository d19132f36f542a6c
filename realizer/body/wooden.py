"""mannequin-x's wooden figure on the 55-joint skeleton."""

import numpy as np
from mannequin import Mannequin

from realizer.body.face import Face
from realizer.body.mesh import SHIRT, SKIN, TROUSERS, Mesh
from realizer.body.skeleton import JOINT, JOINT_NAMES, Skeleton


class WoodenMannequin:
    def __init__(self, betas: np.ndarray) -> None:
        self._model = model = Mannequin("wooden", shape=betas[:10], flat_hand_mean=True)
        self._joints = np.array([JOINT[_our_name(name)] for name in model.joint_names])
        # The package, whose version is pinned, keeps its skin private; glTF needs it unposed.
        self._vertices = np.array(model._identity["skin_vertices"], float)
        skin = model._weights
        self._parts = np.repeat(skin.skin_part_names or [], skin.skin_part_vertex_counts or [])
        self._face = Face.from_head(self._vertices[self._parts == "head"])

        rest = np.zeros((len(JOINT_NAMES), 3))
        rest[self._joints] = model._identity["skin_bind_positions"]
        for name, position in self._face.joints.items():
            rest[JOINT[name]] = position
        self.skeleton = Skeleton(rest, float(self._vertices[:, 1].min()))

    def mesh(self) -> Mesh:
        weights = np.zeros((len(self._vertices), len(JOINT_NAMES)), np.float32)
        rows = np.arange(len(weights))[:, None]
        np.add.at(weights, (rows, self._joints[self._model._skin_joint_indices]), self._model._skin_weights)
        body = Mesh(self._vertices, np.array(self._model.faces), weights, self._colors())
        return self._face.added_to(body)

    def _colors(self) -> np.ndarray:
        """A shirt and trousers, which end where the figure's wooden parts do."""
        x, y, _ = self._vertices.T
        rest = self.skeleton.rest
        wrists = (rest[JOINT["left_wrist"], 0] - rest[JOINT["right_wrist"], 0]) / 2
        bare = np.isin(self._parts, ("head", "joint_L2", "joint_R2")) | (np.abs(x) > wrists)
        return np.select([bare[:, None], y[:, None] < rest[JOINT["spine1"], 1]], [SKIN, TROUSERS], SHIRT)


def _our_name(name: str) -> str:
    """`L_Index1` is `left_index1`. The hand joints only carry skin, and sit on the wrists."""
    return name.replace("L_", "left_").replace("R_", "right_").replace("Hand", "wrist").lower()
