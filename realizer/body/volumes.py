"""Keep-out volumes, fitted to a mesh."""

import numpy as np

from realizer.body.mesh import Mesh
from realizer.body.rig import Volume
from realizer.body.skeleton import Skeleton

_TRUNK_SLICES = 4
_SLICE_OVERLAP = 2.4
"""A slice's ellipsoid is this many times as tall as the slice, so that the row of them has no deep waists."""
_STRAY_PERCENT = 1.5
"""The share of the surface on each side, such as a strand of hair, that a volume may leave out."""
_COVERED_PERCENT = 85
_MAX_GROWTH = 1.15
_POINTS, _MIN_POINTS = 20_000, 8
_MIN_RADIUS = 0.03
"""Metres, on the standard figure."""


def fit_volumes(mesh: Mesh, skeleton: Skeleton) -> tuple[Volume, ...]:
    """Ellipsoids for the head, for slices of the trunk from the chest down, and for each thigh."""
    roles, rest = skeleton.roles, skeleton.rest
    points, leader = _scattered(mesh)
    sides = list(roles.sides.values())
    floor = _MIN_RADIUS * skeleton.scale
    shoulders, hips = skeleton.shoulder_midpoint[1], rest[[side.hip for side in sides], 1].mean()
    # Long hair follows the head's joint, but lies along the back.
    head = np.isin(leader, [roles.head, roles.jaw]) & (points[:, 1] > shoulders)
    volumes = [_ellipsoid(roles.head, points[head], floor)]

    spine = [roles.pelvis, *roles.spine]
    trunk = np.isin(leader, [*spine, *(index for side in sides for index in (side.collar, side.hip))])
    between_shoulders = abs(points[:, 0] - rest[0, 0]) < np.ptp(rest[[side.shoulder for side in sides], 0]) / 2
    trunk &= between_shoulders | (points[:, 1] < (shoulders + hips) / 2)
    height = (shoulders - hips) / _TRUNK_SLICES
    for middle in shoulders - height * (np.arange(_TRUNK_SLICES) + 0.8):
        inside = trunk & (abs(points[:, 1] - middle) < height / 2)
        joint = max(spine, key=lambda index: np.count_nonzero(leader[inside] == index))
        tall = min(_SLICE_OVERLAP * height / 2, shoulders - middle + height / 3)
        volumes.append(_ellipsoid(joint, points[inside], floor, upright=(middle, tall)))

    for side in sides:  # Each thigh takes its half of a skirt or a coat.
        length = rest[side.hip, 1] - rest[side.knee, 1]
        middle = rest[side.hip, 1] - length / 4
        own_half = (points[:, 0] - rest[0, 0]) * (rest[side.hip, 0] - rest[0, 0]) > 0
        inside = trunk & own_half & (abs(points[:, 1] - middle) < length / 3)
        # As thick as the upper thigh, and long enough to cover the knee of a figure that sits.
        volumes.append(_ellipsoid(side.hip, points[inside], floor, upright=(middle - length / 4, 0.8 * length)))
    return tuple(volume for volume in volumes if volume)


def _scattered(mesh: Mesh) -> tuple[np.ndarray, np.ndarray]:
    """Points spread evenly over the surface, however coarse its faces are, and the joint that moves each the most."""
    corners, random = mesh.vertices[mesh.faces], np.random.default_rng(0)
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).cumsum()
    chosen = np.searchsorted(areas, (np.arange(_POINTS) + 0.5) / _POINTS * areas[-1])
    shares = random.dirichlet(np.ones(3), _POINTS)
    nearest = mesh.faces[chosen, shares.argmax(axis=1)]
    return np.einsum("pk,pki->pi", shares, corners[chosen]), mesh.weights[nearest].argmax(axis=1)


def _ellipsoid(
    joint: int, points: np.ndarray, min_radius: float, upright: tuple[float, float] | None = None
) -> Volume | None:
    """Around most of the points. `upright` gives its middle and its radius along y; the girth is fitted."""
    if len(points) < _MIN_POINTS:
        return None
    low, high = np.percentile(points.astype(float), [_STRAY_PERCENT, 100 - _STRAY_PERCENT], axis=0)
    centre, radii = (low + high) / 2, np.maximum((high - low) / 2, min_radius)
    axes = [0, 2] if upright else [0, 1, 2]
    reach = np.linalg.norm(((points - centre) / radii)[:, axes], axis=1)
    radii[axes] *= np.clip(np.percentile(reach, _COVERED_PERCENT), 1, _MAX_GROWTH)
    if upright:
        centre[1], radii[1] = upright[0], max(upright[1], min_radius)
    return Volume(joint, centre, radii)
