"""A chin-length bob with a side parting: a cap, and locks that lie over it.

Guide curves say roughly how the hair flows, and are then laid on the skull. Centimetres from between the eyes.
"""

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator
from scipy.ndimage import gaussian_filter
from scipy.spatial import ConvexHull

from realizer.body.mesh import Material, Mesh, linear_color
from tools.figure.body import Body
from tools.figure.surface import CM, mix, only, png, ramp, sheet, unit

_BROWN, _SHINE = linear_color(0x54301F), linear_color(0x96613E)
_CENTRE = np.array([0.0, 2.0, -7.0])
_GUIDES = np.array(
    [  # From the parting to the tips; from her right temple round the back to her left.
        [(2.6, 6.6, 2), (-0.4, 5.9, 3), (-4.2, 3.8, 2), (-6.9, 0, -0.5), (-7.6, -5.5, -1.8), (-7, -12.5, -1.2)],
        [(2.6, 9, -0.5), (-1, 8.8, 0.5), (-5.5, 5.8, -0.3), (-8, 0.5, -2.8), (-8.5, -6, -4), (-8, -13.3, -3.8)],
        [(2.4, 11, -4.5), (-1.5, 11, -4), (-6, 7.5, -4.5), (-8.5, 1, -6.5), (-8.5, -6, -7.5), (-8, -13, -7.5)],
        [(1.8, 11, -9), (-2, 11, -9), (-6, 7.5, -10), (-7.5, 1, -11), (-7, -6, -12), (-7, -12.5, -12)],
        [(1.2, 10, -12), (-1, 9.5, -13), (-3.5, 6.5, -15), (-4, 1, -16), (-4, -6, -16), (-4, -12, -16)],
        [(1.2, 10, -12), (1, 8.5, -14.5), (0.5, 5.5, -16), (0, 1, -17), (0, -6, -17), (0, -12, -17)],
        [(1.2, 10, -12), (3, 9, -13), (4, 6, -15), (4, 1, -16), (4, -6, -16), (4, -12, -16)],
        [(1.8, 11, -9), (4.5, 10, -9.3), (6.8, 6.5, -10), (7.5, 1, -11), (7, -6, -12), (7, -12.5, -12)],
        [(2.4, 11, -4.5), (5, 9.8, -4.5), (7.3, 6.3, -5), (8.5, 1, -6.5), (8.5, -6, -7.5), (8, -13, -7.5)],
        [(2.6, 9, -0.5), (4.8, 8, -0.7), (6.9, 5.2, -1.8), (8, 0.5, -3.3), (8.5, -6, -4.3), (8, -13.3, -3.8)],
        [(2.6, 6.6, 2), (4.2, 5.8, 1.5), (6, 3.5, 0.2), (7.2, 0, -1.5), (7.7, -5.5, -2.3), (7, -12.5, -1.4)],
    ]
)
_THICKNESS, _LENGTH = 1.2, 0.92
_FLARE = PchipInterpolator([0, 4, 8, 12, 14.5, 16.5], [1, 1.01, 1.0, 0.94, 0.84, 0.7])
"""The hair's girth, by how far it hangs below the skull's widest place. The tips curl under."""
_LOCKS, _STEPS = 130, 22


def hair(body: Body) -> list[Mesh]:
    style, random = _Style(body), np.random.default_rng(3)
    material = Material(name="hair", texture=_strands(random), double_sided=True, roughness=0.5)

    def part(across: np.ndarray, along: np.ndarray, lift: np.ndarray, tone: float, u: np.ndarray) -> Mesh:
        across, along, lift, u = (grid[:, ::-1] for grid in (across, along, lift, u))
        points = style.points(across, along, lift)
        band = np.exp(-(((points[..., 1] - 7 - 4 * (tone - 1)) / 2.4) ** 2)) + 0.5 * ramp(points[..., 1], -2, -12)
        colors = mix(_BROWN, _SHINE, 0.6 * band) * tone * (0.55 + 0.45 * ramp(along, 0, 0.1))[..., None]
        uv = np.stack([u, along], axis=-1).reshape(-1, 2)
        return sheet(body.eyes + CM * points, only("head")).as_mesh(colors.reshape(-1, 3), material, uv)

    steps = np.linspace(0, 1, _STEPS) ** 1.25
    along, across = np.meshgrid(0.96 * steps, np.r_[0, 0.002, np.linspace(0.008, 0.992, 60), 0.998, 1], indexing="ij")
    parts = [part(across, along, -1.3 * ramp(abs(across - 0.5), 0.492, 0.5), tone=0.75, u=12 * across)]
    # The locks are narrower and closer together round the face.
    even = (np.arange(_LOCKS) + random.uniform(0.1, 0.9, _LOCKS)) / _LOCKS
    for middle in even - 0.09 * np.sin(2 * np.pi * even):
        along, side = np.meshgrid(steps * random.uniform(0.965, 0.985), np.array([-1, -0.45, 0.45, 1]), indexing="ij")
        taper = np.sqrt(ramp(along / along.max(), 1.01, 0.85))
        width = random.uniform(0.009, 0.017) * taper
        drift = random.normal(0, 0.007) * np.sin(np.pi * along * random.uniform(0.7, 1.5))
        swell = random.uniform(0.1, 0.4) + 0.1 * np.sin(random.uniform(0, 6) + 7 * along)
        lift = swell * ramp(along, -0.02, 0.12) - 0.16 * side**2 * taper
        u = random.random() + 0.14 * side
        parts.append(part(middle + drift + width * side, along, lift, tone=random.uniform(0.82, 1.2), u=u))
    return parts


class _Style:
    def __init__(self, body: Body) -> None:
        head = body.on_face(body.points[body.source.group("body")])
        skull = head[(head[:, 1] > 1.5) & (body.source.mask("ears")[: len(head)] < 0.05)] - _CENTRE
        self._planes = ConvexHull(np.vstack([skull, skull * (1, -1, 1)])).equations
        self._across = CubicSpline(np.linspace(0, 1, len(_GUIDES)), _GUIDES)

    def points(self, across: np.ndarray, along: np.ndarray, lift: np.ndarray) -> np.ndarray:
        """`across` runs through the guides, and `along` from root to tip; both from 0 to 1. `lift` is above the cap."""
        stations = [0, 0.14, 0.33, 0.54, 0.76, 1]
        shares = CubicSpline(stations, np.eye(len(stations)))(along)
        rough = np.einsum("...k,...kc->...c", shares, self._across(across)) - _CENTRE
        drop = np.maximum(0, -rough[..., 1])
        rough[..., 1] += drop
        outward = unit(rough)
        skull = 1 / (outward @ self._planes[:, :3].T / -self._planes[:, 3]).max(axis=-1)
        at_face = 0.45 + 0.55 * ramp(abs(across - 0.5), 0.5, 0.42)
        volume = _THICKNESS * (1 - np.exp(-along / 0.05)) * np.maximum(at_face, ramp(along, 0.3, 0.7))
        radius = (skull + 0.08 + volume + lift) * _FLARE(drop)
        return _CENTRE + outward * radius[..., None] - _LENGTH * drop[..., None] * (0, 1, 0)


def _strands(random: np.random.Generator, side: int = 256) -> bytes:
    fine, broad = (gaussian_filter(random.normal(size=(side, side)), (40, width), mode="wrap") for width in (1, 4))
    return png(0.86 + 0.06 * fine / fine.std() + 0.04 * broad / broad.std())
