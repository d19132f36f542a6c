"""A figure without a face, for studies in which only the gestures may tell anything."""

from dataclasses import replace

import numpy as np
from scipy.spatial import ConvexHull

from realizer.body.mesh import Material, Mesh, linear_color
from realizer.body.morphs import FaceMap
from realizer.body.rig import Rig

_GREY = linear_color(0xA9ADB5)
_POINTS = 1500


def masked(figure: Rig) -> Rig:
    """With a plain grey oval in place of the head. A hand in front of it stays in view."""
    mesh, roles = figure.mesh, figure.skeleton.roles
    joints = [roles.head, roles.jaw, *roles.eyes]
    gone = mesh.weights[:, joints].sum(axis=1) > 0.7
    body = replace(mesh, morphs={}).selected(~gone[mesh.faces].any(axis=1))
    ovals = []
    for volume in (volume for volume in figure.keep_out if volume.joint == roles.head):
        points, faces = _sphere()
        weights = np.eye(mesh.weights.shape[1])[roles.head]
        oval = Mesh.from_surface(
            volume.centre + volume.radii * points, faces, weights=weights, colors=_GREY, material=Material(roughness=1)
        )
        ovals.append(replace(oval, normals=points))
    return replace(figure, mesh=Mesh.from_parts([body, *ovals]), face=FaceMap())


def _sphere() -> tuple[np.ndarray, np.ndarray]:
    """Evenly spread points, and the faces between them."""
    heights = (2 * np.arange(_POINTS) + 1) / _POINTS - 1
    around, radii = np.arange(_POINTS) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - heights**2)
    points = np.c_[radii * np.cos(around), heights, radii * np.sin(around)]
    faces = ConvexHull(points).simplices
    return points, np.where(np.linalg.det(points[faces])[:, None] > 0, faces, faces[:, ::-1])
