"""Eyes, lashes, teeth and tongue."""

from dataclasses import replace

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from realizer.body.mesh import GAMMA, Material, Mesh, linear_color
from tools.figure.body import Body
from tools.figure.skin import with_morphs
from tools.figure.surface import CM, Surface, ball, mix, only, png, ramp, sheet, triangles, unit

_IRIS_RADIUS, _PUPIL_RADIUS = 0.47, 0.22
"""As shares of the eyeball's."""
_WHITE, _CORNER, _IRIS, _IRIS_CENTRE, _DARK = (
    linear_color(color) ** (1 / GAMMA) for color in (0xE9E2DC, 0xDDB2A8, 0x56603F, 0x7E5228, 0x120D0C)
)
_EYEBALL_SHARE = 0.97
"""Of MakeHuman's helper, which touches the lids."""
_CATCHLIGHT, _CATCHLIGHT_DEGREES = (-0.2, 0.13, 0.97), 4.2
_LASHES, _TEETH, _GUMS, _TONGUE = map(linear_color, (0x1E1310, 0xF6F0E4, 0xB4585E, 0xC25E66))
_LASH_TURN = np.array([0, 58, -20])
"""For each metre that the lid falls, how far a hair's tip goes down and forward, in its own lengths."""
_LASH_CLEARANCE = 0.25
"""How far they come forward as it does, to clear the lower lid."""
_OVERBITE = {"upper": 0.2 * CM, "lower": 0.1 * CM}
_TOOTH_WIDTHS = {"upper": (0.88, 0.7, 0.74, 0.7, 0.7, 0.95), "lower": (0.56, 0.6, 0.68, 0.7, 0.72, 1.0)}
"""Centimetres, from the middle outwards."""


def eyes(body: Body) -> list[Mesh]:
    """Eyeballs, and on each a fixed catchlight, so that they shine under any viewer's lamps."""
    material = Material(name="eyes", texture=_eye_texture(), repeats=False, roughness=0.45)
    shine, parts = Material(name="catchlight", unlit=True), []
    for side in ("left", "right"):
        centre = body.joint(f"{side}_eye")
        helper = body.points[body.source.group(f"helper-{side[0]}-eye")]
        radius = _EYEBALL_SHARE * np.median(np.linalg.norm(helper - centre, axis=1))
        grid = ball(np.r_[0.01, np.arange(8, 130, 9)], 24)
        uv = 0.5 + (grid * (1, -1, 1))[..., :2].reshape(-1, 2) / 2
        uv = np.where(grid[..., 2].reshape(-1, 1) > 0, uv, 0.5 + unit(uv - 0.5) / 2)
        parts.append(sheet(centre + radius * grid, only(f"{side}_eye"), closed=True).as_mesh(np.ones(3), material, uv))
        disc = unit(ball(np.array([0.01, _CATCHLIGHT_DEGREES]), 12) + _CATCHLIGHT - (0, 0, 1))
        parts.append(sheet(centre + 1.006 * radius * disc, only("head"), closed=True).as_mesh(np.ones(3), shine))
    return parts


def _eye_texture(side: int = 256) -> bytes:
    y, x = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    fibres = gaussian_filter1d(np.random.default_rng(1).normal(size=240), 1, mode="wrap")
    streaks = 1 + 0.2 * np.interp(angle, np.linspace(-np.pi, np.pi, len(fibres)), fibres)
    iris = mix(_IRIS_CENTRE, _IRIS, ramp(radius, _PUPIL_RADIUS, 0.8 * _IRIS_RADIUS))
    # The lid shades the top, and the cornea lights the bottom.
    iris *= (streaks * (0.9 + 0.3 * y / _IRIS_RADIUS))[..., None]
    iris = mix(iris, _DARK, 0.75 * ramp(radius, 0.78 * _IRIS_RADIUS, _IRIS_RADIUS))
    iris = mix(iris, _DARK, ramp(radius, _PUPIL_RADIUS + 0.015, _PUPIL_RADIUS - 0.015))
    white = mix(_WHITE, _CORNER, ramp(radius, 0.6, 1.05)) * (1 - 0.3 * ramp(y, -0.05, -0.45))[..., None]
    return png(mix(iris, white, ramp(radius, _IRIS_RADIUS - 0.015, _IRIS_RADIUS + 0.02)))


def lashes(body: Body) -> list[Mesh]:
    """MakeHuman's strips along the upper lids, which are dense at the root and thin out to the tips."""
    across, along = np.mgrid[0:1:64j, 0:1:256j]
    hairs = 0.5 + 0.5 * np.cos(2 * np.pi * (34 * along - 1.5 * across**2))
    length = 0.5 + 0.4 * ramp(along, 0.1, 0.8)
    cover = ramp(hairs + 1.25 - 2.1 * across / length, 0, 0.7) * ramp(along, 0, 0.2)
    texture = png(np.dstack([np.ones((*cover.shape, 3)), cover]))
    material = Material(
        name="lashes", texture=texture, repeats=False, alpha_mode="BLEND", double_sided=True, roughness=1
    )
    parts = []
    for side in ("left", "right"):
        quads = body.source.quads[f"helper-{side[0]}-eyelashes-2"]
        offsets = body.points - body.joint(f"{side}_eye")
        grid = _grid(quads)
        grid = grid if np.diff(np.linalg.norm(offsets[grid[[0, -1]]], axis=2).mean(axis=1)) > 0 else grid[::-1]
        grid = grid if np.diff(abs(body.on_face(body.points[grid[0, [0, -1]]])[:, 0])) > 0 else grid[:, ::-1]
        strip = sheet(body.points[grid], only("head"))
        rows, columns = np.indices(grid.shape).reshape(2, -1)
        mesh = strip.as_mesh(_LASHES, material, np.c_[columns / columns.max(), rows / rows.max()])
        # Each hair rides on the nearest place of the lid's edge, and turns down as the lid does.
        lid = KDTree(body.points[body.source.group("body")]).query(body.points[grid[1]])[1]
        lids = {name: gaussian_filter1d(shift[lid], 0.8, axis=0) for name, shift in body.morphs.items()}
        lengths = np.linalg.norm(body.points[grid] - body.points[grid[0]], axis=2, keepdims=True)
        shifts = {
            name: shift + shift[:, 1:2] * (lengths * _LASH_TURN - (0, 0, _LASH_CLEARANCE))
            for name, shift in lids.items()
        }
        parts.append(with_morphs(mesh, {name: shift.reshape(-1, 3) for name, shift in shifts.items()}))
    return parts


def _grid(quads: np.ndarray) -> np.ndarray:
    """The vertices of a rectangular patch of quads, with the long side as its rows."""
    places = dict(zip(quads[0].tolist(), np.array([(0, 0), (1, 0), (1, 1), (0, 1)]), strict=True))
    while len(places) < len(np.unique(quads)):
        for a, b, c, d in (np.roll(quad, turn).tolist() for quad in quads for turn in range(4)):
            if a in places and b in places:
                inward = (places[b] - places[a])[::-1] * (-1, 1)
                places |= {c: places[b] + inward, d: places[a] + inward}
    cells = np.array(list(places.values()))
    grid = np.zeros(np.ptp(cells, axis=0) + 1, int)
    grid[tuple((cells - cells.min(axis=0)).T)] = list(places)
    return grid if grid.shape[0] < grid.shape[1] else grid.T


def mouth(body: Body) -> list[Mesh]:
    """Two rows of teeth in their gums, and the tongue. They darken towards the throat."""
    material = Material(name="mouth", roughness=0.45)
    faces = triangles(body.source.quads["helper-tongue"])
    tongue = Surface(body.points, faces, only("head")).as_mesh(_TONGUE, material)
    parts = [with_morphs(tongue, body.morphs).selected(np.ones(len(faces), bool))]
    parts += [_teeth(body, row, material) for row in _TOOTH_WIDTHS]
    front = max(part.vertices[:, 2].max() for part in parts)
    shades = (0.14 + 0.86 * ramp(part.vertices[:, 2:], front - 2.6 * CM, front + 0.2 * CM) for part in parts)
    return [replace(part, colors=part.colors * shade) for part, shade in zip(parts, shades, strict=True)]


def _teeth(body: Body, row: str, material: Material) -> Mesh:
    indices = body.source.group(f"helper-{row}-teeth")
    helper, up = body.points[indices], 1 if row == "upper" else -1
    front = helper[helper[:, 2] > helper[:, 2].max() - 0.8 * CM]
    bite = np.array([body.eyes[0], up * (up * front[:, 1]).min() - _OVERBITE[row], front[:, 2].max()])
    arch = CubicSpline(
        [-5, -3, -1.5, 0, 1.5, 3, 5],
        np.c_[[-2.75, -2.3, -1.42, 0, 1.42, 2.3, 2.75], [-3.6, -1.65, -0.42, 0, -0.42, -1.65, -3.6]],
    )

    def placed(along: np.ndarray, height: np.ndarray, out: np.ndarray) -> np.ndarray:
        """From centimetres along the arch, from the biting edge to the root, and out towards the lips."""
        x, z = np.moveaxis(arch(along) + unit(arch(along, 1))[..., ::-1] * (-1, 1) * out[..., None], -1, 0)
        return bite + CM * np.stack([x, up * height, z], axis=-1)

    crown = ball(np.array([0.01, 30, 55, 90, 135, 180]), 12)
    crown = np.sign(crown) * abs(crown) ** 0.45 * (1, up, 1)
    crown = crown if up > 0 else crown[:, ::-1] * (1, -1, 1)
    widths, parts = np.array(_TOOTH_WIDTHS[row]), []
    for side in (1, -1):
        for middle, width in zip(np.cumsum(widths) - widths / 2, widths, strict=True):
            x, y, z = np.moveaxis(crown, -1, 0)
            points = placed(side * middle + 0.54 * width * x, 0.55 + 0.55 * y, 0.2 * z - 0.2)
            parts.append(sheet(points, only("head"), closed=True).as_mesh(_TEETH, material))
    height, along = np.meshgrid(np.array([1.7, 1.1, 0.9, 0.8])[::up], np.linspace(-5, 5, 21), indexing="ij")
    gum = placed(along, height, np.interp(height, [0.8, 0.9, 1.1, 1.7], [-0.25, -0.04, 0.0, -0.15]))
    mesh = Mesh.from_parts([*parts, sheet(gum, only("head")).as_mesh(_GUMS, material)])

    # The teeth move as one piece, as their helper does.
    def homogeneous(points: np.ndarray) -> np.ndarray:
        return np.c_[points - bite, np.ones(len(points))]

    carry = homogeneous(mesh.vertices) @ np.linalg.pinv(homogeneous(helper))
    return with_morphs(mesh, {name: carry @ shifts[indices] for name, shifts in body.morphs.items()})
