"""Portrait lighting that turns with the camera: a warm key with soft shadows, a sky, and a cool rim.

Light is worked out at the vertices, which lie a few pixels apart.
"""

import numpy as np

from realizer.output.raster import SAMPLES, compiled, draw_triangles

KEY = np.array([-0.42, 0.52, 0.74], np.float32)
"""Towards the key light, along the camera's right, up and back."""
_KEY_COLOR = np.array([0.86, 0.80, 0.72], np.float32)
_SKY_COLOR = np.array([0.33, 0.35, 0.40], np.float32)
_RIM_COLOR = np.array([0.20, 0.28, 0.40], np.float32)

_SHADOW_PIXELS, _SHADOW_METRES = 256, 2.4
_PENUMBRA = 2
"""Pixels of the shadow map to each side."""


def light(points: np.ndarray, normals: np.ndarray, colors: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """sRGB from 0 to 255 for each vertex. Points and normals are along the camera's axes, from the chest."""
    right = np.cross(np.array([0, 1, 0], np.float32), KEY)
    right /= np.linalg.norm(right)
    scale = _SHADOW_PIXELS / _SHADOW_METRES
    to_map = np.stack([right * scale, np.cross(right, KEY) * scale, KEY], axis=1)
    origin = np.array([_SHADOW_PIXELS / 2, _SHADOW_PIXELS / 2, _SHADOW_METRES], np.float32)
    nearness = np.zeros((_SHADOW_PIXELS, _SHADOW_PIXELS, SAMPLES), np.float32)
    draw_triangles(points @ to_map + origin, colors, faces, nearness, np.empty(nearness.shape, np.int32))
    # Looking up from a little above the surface keeps it from shading itself.
    return _shade(normals, colors, _unshadowed((points + 0.016 * normals) @ to_map + origin, nearness))


@compiled
def _unshadowed(mapped: np.ndarray, nearness: np.ndarray) -> np.ndarray:
    """How much of the key light reaches each point, through a tent filter so that shadows glide."""
    lit = np.ones(len(mapped), np.float32)
    for v in range(len(mapped)):
        x, y, z = mapped[v, 0], mapped[v, 1], mapped[v, 2]
        if min(x, y) < _PENUMBRA or max(x, y) >= _SHADOW_PIXELS - _PENUMBRA:
            continue
        for row in range(int(y) - _PENUMBRA + 1, int(y) + _PENUMBRA + 1):
            for column in range(int(x) - _PENUMBRA + 1, int(x) + _PENUMBRA + 1):
                blocked = 0.0
                for s in range(SAMPLES):
                    blocked += min(1.0, max(0.0, (nearness[row, column, s] - z - 0.01) * 30))
                weight = (_PENUMBRA - abs(row - y)) * (_PENUMBRA - abs(column - x))
                lit[v] -= blocked * weight / (SAMPLES * _PENUMBRA**4)
    return lit


@compiled
def _shade(normals: np.ndarray, colors: np.ndarray, lit: np.ndarray) -> np.ndarray:
    shaded = np.empty_like(colors)
    for v in range(len(colors)):
        x, y, z = normals[v, 0], normals[v, 1], normals[v, 2]
        length = np.sqrt(x * x + y * y + z * z) + 1e-9
        x, y, z = x / length, y / length, z / length
        facing = x * KEY[0] + y * KEY[1] + z * KEY[2]
        key = max(0.0, (facing + 0.2) / 1.2) * (0.25 + 0.75 * lit[v])
        sheen = 0.05 * lit[v] * max(0.0, (facing + z) / np.sqrt(2 + 2 * KEY[2])) ** 24
        sky = 0.55 + 0.2 * y + 0.3 * max(0.0, 0.6 * x + 0.8 * z)
        rim = (1 - max(0.0, z)) ** 2.0 * max(0.0, 0.25 + 0.7 * x + 0.35 * y)
        for i in range(3):
            value = colors[v, i] * (key * _KEY_COLOR[i] + sky * _SKY_COLOR[i]) + sheen + rim * _RIM_COLOR[i]
            shaded[v, i] = 0.5 + 254 * np.float32(min(1.0, value)) ** np.float32(1 / 2.2)
    return shaded
