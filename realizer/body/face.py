"""Eyes, brows and a mouth for a head that has none."""

from dataclasses import dataclass

import numpy as np

from realizer.body.mesh import Mesh


@dataclass(frozen=True, eq=False)
class Face:
    head: np.ndarray

    @classmethod
    def from_head(cls, vertices: np.ndarray) -> "Face":
        return cls(vertices)

    @property
    def joints(self) -> dict[str, np.ndarray]:
        top = np.array([0, *self.head.max(axis=0)[1:]])
        offsets = {"jaw": (0, -0.17, -0.1), "left_eye": (0.033, -0.11, -0.04), "right_eye": (-0.033, -0.11, -0.04)}
        return {name: top + offset for name, offset in offsets.items()}

    def added_to(self, body: Mesh) -> Mesh:
        return body
