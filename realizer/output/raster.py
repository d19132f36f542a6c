"""The compiled inner loops of the renderer: skinning, a textured and multisampled z-buffer, and soft lines.

Screen points are (column, row, nearness). A nearness of zero is the backdrop.
"""

from typing import NamedTuple

import numpy as np

from realizer.output.compiling import compiled

GLOW = 3.5
"""How far a line's glow reaches, in radii of the line."""
SAMPLES = 4
_SAMPLE_X = np.array([0.375, 0.875, 0.125, 0.625], np.float32)
_SAMPLE_Y = np.array([0.125, 0.375, 0.625, 0.875], np.float32)
"""A rotated grid, which gives four steps of coverage even to an upright edge."""
_ZERO, _HALF, _ONE, _SEAM = np.array([0, 0.5, 1, 1e-5], np.float32)
"""Plain numbers would turn the innermost loop's arithmetic into doubles."""
_TEXELS_PER_PIXEL = 3.0
"""A face that has more takes the next smaller copy of its texture."""
_SOLID = 240
"""The alpha from which a blended surface hides what is drawn behind it later."""

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


class Paint(NamedTuple):
    """A material as the rasterizer takes it."""

    texels: np.ndarray
    """0xAABBGGRR: a square texture row by row, then each halving of it, down to one texel."""
    side: int
    repeats: bool
    double_sided: bool
    blends: bool
    cutoff: int
    """The alpha, from 0 to 255, under which nothing is drawn."""


@compiled
def skin(
    vertices: np.ndarray, normals: np.ndarray, joints: np.ndarray, weights: np.ndarray, transforms: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Linear blend skinning by (J, 3, 4) transforms."""
    moved, turned = np.zeros_like(vertices), np.zeros_like(normals)
    for v in range(len(vertices)):
        for k in range(joints.shape[1]):
            weight, j = weights[v, k], joints[v, k]
            if weight == 0:
                break
            for row in range(3):
                moved[v, row] += weight * transforms[j, row, 3]
                for column in range(3):
                    moved[v, row] += weight * transforms[j, row, column] * vertices[v, column]
                    turned[v, row] += weight * transforms[j, row, column] * normals[v, column]
    return moved, turned


@compiled
def add_morph(array: np.ndarray, indices: np.ndarray, shifts: np.ndarray, weight: float) -> None:
    for row in range(len(indices)):
        for axis in range(3):
            array[indices[row], axis] += weight * shifts[row, axis]


@compiled
def draw_depth(screen: np.ndarray, faces: np.ndarray, nearness: np.ndarray) -> None:
    """Draw the faces that look at the viewer into `nearness` (H, W), with one sample at each pixel's corner."""
    height, width = nearness.shape
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, ay, az = screen[a, 0], screen[a, 1], screen[a, 2]
        bx, by, bz = screen[b, 0] - ax, screen[b, 1] - ay, screen[b, 2] - az
        cx, cy, cz = screen[c, 0] - ax, screen[c, 1] - ay, screen[c, 2] - az
        area = bx * cy - by * cx
        if area > -1e-9:
            continue
        left, right = max(0, int(ax + min(_ZERO, bx, cx)) + 1), min(width, int(ax + max(_ZERO, bx, cx)) + 1)
        for row in range(max(0, int(ay + min(_ZERO, by, cy)) + 1), min(height, int(ay + max(_ZERO, by, cy)) + 1)):
            for column in range(left, right):
                x, y = np.float32(column) - ax, np.float32(row) - ay
                u, v = (cy * x - cx * y) / area, (bx * y - by * x) / area
                if u >= 0 and v >= 0 and u + v <= 1:
                    nearness[row, column] = max(nearness[row, column], az + u * bz + v * cz)


@compiled
def _texel(texels: np.ndarray, start: int, side: int, repeats: bool, u: float, v: float) -> int:
    """Bilinear, as 0xAABBGGRR, in the square whose `side` is a power of two."""
    x, y = int(np.floor(u * np.float32(side * 256))) - 128, int(np.floor(v * np.float32(side * 256))) - 128
    last = side - 1
    if not repeats:
        x, y = min(max(x, 0), last * 256), min(max(y, 0), last * 256)
    left, right = x >> 8 & last, (x >> 8) + 1 & last
    top, bottom = start + (y >> 8 & last) * side, start + ((y >> 8) + 1 & last) * side
    upper = _mixed(texels[np.uint32(top + left)], texels[np.uint32(top + right)], x & 255)
    lower = _mixed(texels[np.uint32(bottom + left)], texels[np.uint32(bottom + right)], x & 255)
    return _mixed(upper, lower, y & 255)


@compiled
def _mixed(first: int, second: int, share: int) -> int:
    """Two packed colours, with `share` 256ths of the second. Alternate bytes are mixed together."""
    one, other = np.int64(first), np.int64(second)
    even = ((one & 0xFF00FF) * (256 - share) + (other & 0xFF00FF) * share) >> 8 & 0xFF00FF
    odd = ((one >> 8 & 0xFF00FF) * (256 - share) + (other >> 8 & 0xFF00FF) * share) & 0xFF00FF00
    return int(even | odd)


@compiled
def draw_triangles(
    screen: np.ndarray,
    shades: np.ndarray,
    uv: np.ndarray,
    faces: np.ndarray,
    paint: Paint,
    nearness: np.ndarray,
    samples: np.ndarray,
) -> None:
    """Draw faces into `nearness` and `samples` (H, W, 4), the latter as 0xBBGGRR.

    `shades` (V, 4) has what multiplies the texture's red, green and blue, and a highlight that is added to all three.
    """
    height, width = nearness.shape[:2]
    texels, textured = paint.texels, paint.side > 1
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, ay, az = screen[a, 0], screen[a, 1], screen[a, 2]
        bx, by, bz = screen[b, 0] - ax, screen[b, 1] - ay, screen[b, 2] - az
        cx, cy, cz = screen[c, 0] - ax, screen[c, 1] - ay, screen[c, 2] - az
        area = bx * cy - by * cx
        if abs(area) < 1e-9 or (area > 0 and not paint.double_sided):
            continue
        ux, uy, vx, vy = cy / area, -cx / area, -by / area, bx / area
        bs, bt, cs, ct = uv[b, 0] - uv[a, 0], uv[b, 1] - uv[a, 1], uv[c, 0] - uv[a, 0], uv[c, 1] - uv[a, 1]
        start, side, texture_area = 0, paint.side, abs(bs * ct - bt * cs)
        while side > 1 and texture_area * side * side > _TEXELS_PER_PIXEL * abs(area):
            start, side = start + side * side, side // 2
        left, right = max(0, int(ax + min(_ZERO, bx, cx))), min(width, int(ax + max(_ZERO, bx, cx)) + 1)
        for row in range(max(0, int(ay + min(_ZERO, by, cy))), min(height, int(ay + max(_ZERO, by, cy)) + 1)):
            for column in range(left, right):
                x, y = np.float32(column) - ax, np.float32(row) - ay
                u0, v0, covered, wins = ux * x + uy * y, vx * x + vy * y, 0, 0
                for s in range(SAMPLES):
                    u, v = u0 + ux * _SAMPLE_X[s] + uy * _SAMPLE_Y[s], v0 + vx * _SAMPLE_X[s] + vy * _SAMPLE_Y[s]
                    covered |= ((u >= -_SEAM) & (v >= -_SEAM) & (u + v <= _ONE + _SEAM)) << s
                if not covered:
                    continue
                for s in range(SAMPLES):
                    u, v = u0 + ux * _SAMPLE_X[s] + uy * _SAMPLE_Y[s], v0 + vx * _SAMPLE_X[s] + vy * _SAMPLE_Y[s]
                    wins |= (az + u * bz + v * cz > nearness[row, column, s]) << s
                wins &= covered
                if not wins:
                    continue
                # The colour is taken at the pixel's middle, or at the nearest place within the face.
                u, v = max(_ZERO, u0 + _HALF * (ux + uy)), max(_ZERO, v0 + _HALF * (vx + vy))
                shrink = _ONE / max(_ONE, u + v)
                u, v = u * shrink, v * shrink
                w, texel = _ONE - u - v, np.int64(texels[0])
                if textured:
                    s0, t0 = uv[a, 0] + u * bs + v * cs, uv[a, 1] + u * bt + v * ct
                    texel = _texel(texels, start, side, paint.repeats, s0, t0)
                alpha = texel >> 24
                if alpha < paint.cutoff:
                    continue
                highlight, color = w * shades[a, 3] + u * shades[b, 3] + v * shades[c, 3], 0
                for i in range(3):
                    shade = w * shades[a, i] + u * shades[b, i] + v * shades[c, i]
                    color |= min(255, int(np.float32(texel >> 8 * i & 255) * shade + highlight)) << 8 * i
                if paint.blends and alpha < _SOLID:
                    for s in range(SAMPLES):
                        if wins >> s & 1:
                            samples[row, column, s] = _mixed(samples[row, column, s], color, alpha)
                    continue
                for s in range(SAMPLES):
                    u, v = u0 + ux * _SAMPLE_X[s] + uy * _SAMPLE_Y[s], v0 + vx * _SAMPLE_X[s] + vy * _SAMPLE_Y[s]
                    won = wins >> s & 1
                    nearness[row, column, s] = az + u * bz + v * cz if won else nearness[row, column, s]
                    samples[row, column, s] = color if won else samples[row, column, s]


@compiled
def clear(image: np.ndarray, depth: np.ndarray, box: Box, nearness: np.ndarray, samples: np.ndarray) -> None:
    """Within the box, set every sample to the backdrop's colour in `image`, and to its nearness in `depth`."""
    for row in range(box[1], box[3]):
        for column in range(box[0], box[2]):
            color = image[row, column, 0] | image[row, column, 1] << 8 | image[row, column, 2] << 16
            for s in range(SAMPLES):
                samples[row, column, s], nearness[row, column, s] = color, depth[row, column]


@compiled
def resolve(samples: np.ndarray, box: Box, image: np.ndarray) -> None:
    """Within the box, average each pixel's samples into `image`."""
    for row in range(box[1], box[3]):
        for column in range(box[0], box[2]):
            red_blue = green = 0
            for s in range(SAMPLES):
                red_blue += samples[row, column, s] & 0xFF00FF
                green += samples[row, column, s] & 0xFF00
            image[row, column, 0] = (red_blue & 0xFFFF) // SAMPLES
            image[row, column, 1] = (green >> 8) // SAMPLES
            image[row, column, 2] = (red_blue >> 16) // SAMPLES


@compiled
def draw_line(screen: np.ndarray, strength: np.ndarray, radius: float, nearness: np.ndarray, ink: np.ndarray) -> None:
    """Raise `ink` (H, W, 2) to a line's core and its glow. Behind the figure, the line shows faintly."""
    height, width = ink.shape[:2]
    reach = GLOW * radius
    for i in range(len(screen) - 1):
        ax, ay, az = screen[i, 0], screen[i, 1], screen[i, 2]
        dx, dy = screen[i + 1, 0] - ax, screen[i + 1, 1] - ay
        length = dx * dx + dy * dy + 1e-9
        for row in range(max(0, int(ay + min(0, dy) - reach)), min(height, int(ay + max(0, dy) + reach) + 1)):
            for column in range(max(0, int(ax + min(0, dx) - reach)), min(width, int(ax + max(0, dx) + reach) + 1)):
                x, y = column + 0.5 - ax, row + 0.5 - ay
                along = min(1.0, max(0.0, (x * dx + y * dy) / length))
                distance = np.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2)
                hidden = nearness[row, column, 0] > az * 1.004
                opacity = strength[i + 1] * (0.3 if hidden else 1.0)
                core = min(1.0, max(0.0, radius + 0.5 - distance))
                glow = max(0.0, 1 - distance / reach) ** 2
                ink[row, column, 0] = max(ink[row, column, 0], opacity * core)
                ink[row, column, 1] = max(ink[row, column, 1], opacity * glow)


@compiled
def apply_ink(ink: np.ndarray, core: np.ndarray, glow: np.ndarray, image: np.ndarray) -> None:
    """Paint the lines onto `image` in those colours, and wipe `ink`."""
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            if ink[row, column, 1] > 0:
                for i in range(3):
                    value = image[row, column, i] + ink[row, column, 1] * (glow[i] - image[row, column, i])
                    image[row, column, i] = int(value + ink[row, column, 0] * (core[i] - value))
                ink[row, column, 0] = ink[row, column, 1] = 0
