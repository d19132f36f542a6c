"""Portrait lighting that turns with the camera: a warm key with soft shadows, a fill, the sky, and a rim.

Light is worked out at the vertices, which lie a few pixels apart. Directions are along the camera's right, up and back.
"""

import numpy as np

from realizer.body.mesh import GAMMA
from realizer.output.compiling import compiled
from realizer.output.raster import draw_depth


def _unit(*vector: float) -> np.ndarray:
    return (np.array(vector) / np.linalg.norm(vector)).astype(np.float32)


_KEY, _KEY_COLOR = _unit(-0.48, 0.45, 0.75), np.array([0.82, 0.79, 0.74], np.float32)
_FILL, _FILL_COLOR = _unit(0.65, -0.05, 0.75), np.array([0.17, 0.17, 0.20], np.float32)
_RIM, _RIM_COLOR = _unit(0.75, 0.40, -0.55), np.array([0.55, 0.66, 0.85], np.float32)
_SKY_COLOR, _GROUND_COLOR = np.array([[0.24, 0.25, 0.28], [0.17, 0.13, 0.11]], np.float32)
_HALFWAY = _unit(*(_KEY + np.array([0, 0, 1])))
_WRAP = np.array([0.32, 0.18, 0.14], np.float32)
"""How far red, green and blue reach round into the shade. Red goes furthest, as it does under skin."""
_KEY_IN_SHADOW = np.array([0.42, 0.35, 0.33], np.float32)
_UNLIT_SHARE = 0.72
"""Of a cartoon's brightness, what does not depend on the lights. The rest keeps a hand apart from the chest."""
_HIGHLIGHT = 7.0
"""The strength of a highlight, of 255, at a roughness of 1. Smoother surfaces have brighter and smaller ones."""

_SHADOW_PIXELS = 300
_PENUMBRA = 3
"""Pixels of the shadow map to each side."""
_LIFT, _BIAS, _FADE = 2.2, 1.5, 5.0
"""In those pixels: how far above a surface it is tested, and how far and how gradually a blocker must lie before it."""


def light(
    points: np.ndarray, normals: np.ndarray, colors: np.ndarray, finish: np.ndarray, casters: np.ndarray, span: float
) -> np.ndarray:
    """(V, 4) shades for `draw_triangles`.

    `points` are from the chest, and `colors` linear. `finish` (V, 2) is each vertex's roughness, and 1 if it is unlit.
    The faces in `casters` throw shadows, within a square of `span` metres.
    """
    right = _unit(*np.cross([0, 1, 0], _KEY))
    axes = np.stack([right, np.cross(right, _KEY), _KEY], axis=1)
    mapped = points @ (axes * np.float32(_SHADOW_PIXELS / span)) + np.float32(_SHADOW_PIXELS / 2)
    nearness = np.zeros((_SHADOW_PIXELS, _SHADOW_PIXELS), np.float32)
    draw_depth(mapped, casters, nearness)
    shades = _shade(normals, colors, finish, _unshadowed(mapped, normals @ axes, nearness))
    shades[:, :3] **= np.float32(1 / GAMMA)
    return shades


@compiled
def _unshadowed(mapped: np.ndarray, normals: np.ndarray, nearness: np.ndarray) -> np.ndarray:
    """How much of the key light reaches each point, through a tent filter so that shadows glide."""
    lit = np.ones(len(mapped), np.float32)
    zero, one, reach = np.float32(0), np.float32(1), np.float32(_PENUMBRA)
    for v in range(len(mapped)):
        x, y = mapped[v, 0] + np.float32(_LIFT) * normals[v, 0], mapped[v, 1] + np.float32(_LIFT) * normals[v, 1]
        z = mapped[v, 2] + np.float32(_LIFT) * normals[v, 2] + np.float32(_BIAS)
        if normals[v, 2] < -_WRAP[0] or min(x, y) < _PENUMBRA or max(x, y) >= _SHADOW_PIXELS - _PENUMBRA:
            continue
        shadow = zero
        for down in range(2 * _PENUMBRA):
            row = np.uint32(int(y) - _PENUMBRA + 1 + down)
            for across in range(2 * _PENUMBRA):
                column = np.uint32(int(x) - _PENUMBRA + 1 + across)
                blocked = min(one, max(zero, (nearness[row, column] - z) / np.float32(_FADE)))
                shadow += blocked * (reach - abs(np.float32(row) - y)) * (reach - abs(np.float32(column) - x))
        lit[v] = max(zero, one - shadow / _PENUMBRA**4)
    return lit


@compiled
def _shade(normals: np.ndarray, colors: np.ndarray, finish: np.ndarray, lit: np.ndarray) -> np.ndarray:
    shades = np.empty((len(colors), 4), np.float32)
    for v in range(len(colors)):
        x, y, z = normals[v, 0], normals[v, 1], normals[v, 2]
        length = np.sqrt(x * x + y * y + z * z) + 1e-9
        x, y, z = x / length, y / length, z / length
        facing = x * _KEY[0] + y * _KEY[1] + z * _KEY[2]
        fill = max(0.0, x * _FILL[0] + y * _FILL[1] + z * _FILL[2] + 0.2)
        rim = max(0.0, x * _RIM[0] + y * _RIM[1] + z * _RIM[2] + 0.1) * (1 - abs(z))
        roughness, unlit = finish[v, 0], finish[v, 1] * _UNLIT_SHARE
        for i in range(3):
            key = max(0.0, (facing + _WRAP[i]) / (1 + _WRAP[i])) * (lit[v] + (1 - lit[v]) * _KEY_IN_SHADOW[i])
            ambient = (_SKY_COLOR[i] * (1 + y) + _GROUND_COLOR[i] * (1 - y)) / 2
            total = key * _KEY_COLOR[i] + fill * _FILL_COLOR[i] + 2 * rim * _RIM_COLOR[i] + ambient
            shades[v, i] = colors[v, i] * (unlit + (1 - unlit) * total)
        off_peak = 1 - (x * _HALFWAY[0] + y * _HALFWAY[1] + z * _HALFWAY[2])
        lobe = 1 / (1 + off_peak / roughness**4) ** 2
        occlusion = min(1.0, 4 * max(colors[v, 0], colors[v, 1], colors[v, 2]))
        shades[v, 3] = _HIGHLIGHT / roughness**1.5 * lobe * lit[v] * occlusion * (1 - finish[v, 1])
    return shades
