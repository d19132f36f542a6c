"""The compiled inner loops of the renderer: skinning, a multisampled z-buffer, and soft lines.

Screen points are (column, row, nearness). A nearness of zero is the backdrop.
"""

import numpy as np

from realizer.output.compiling import compiled

SAMPLES = 4
_SAMPLE_X = np.array([0.375, 0.875, 0.125, 0.625], np.float32)
_SAMPLE_Y = np.array([0.125, 0.375, 0.625, 0.875], np.float32)
"""A rotated grid, which gives four steps of coverage even to an upright edge."""
_ZERO, _HALF, _ONE, _SEAM = np.array([0, 0.5, 1, 1e-5], np.float32)
"""Plain numbers would turn the innermost loop's arithmetic into doubles."""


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
def draw_triangles(
    screen: np.ndarray, colors: np.ndarray, faces: np.ndarray, nearness: np.ndarray, samples: np.ndarray
) -> None:
    """Draw the faces that look at the viewer into `nearness` and `samples` (H, W, 4), the latter as 0xBBGGRR."""
    height, width = nearness.shape[:2]
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, ay, az = screen[a, 0], screen[a, 1], screen[a, 2]
        bx, by, bz = screen[b, 0] - ax, screen[b, 1] - ay, screen[b, 2] - az
        cx, cy, cz = screen[c, 0] - ax, screen[c, 1] - ay, screen[c, 2] - az
        area = bx * cy - by * cx
        if area > -1e-9:
            continue
        ux, uy, vx, vy = cy / area, -cx / area, -by / area, bx / area
        left, right = max(0, int(min(ax, ax + bx, ax + cx))), min(width, int(max(ax, ax + bx, ax + cx)) + 1)
        for row in range(max(0, int(min(ay, ay + by, ay + cy))), min(height, int(max(ay, ay + by, ay + cy)) + 1)):
            for column in range(left, right):
                x, y = np.float32(column) - ax, np.float32(row) - ay
                u0, v0, covered = ux * x + uy * y, vx * x + vy * y, 0
                for s in range(SAMPLES):
                    u, v = u0 + ux * _SAMPLE_X[s] + uy * _SAMPLE_Y[s], v0 + vx * _SAMPLE_X[s] + vy * _SAMPLE_Y[s]
                    covered |= ((u >= -_SEAM) & (v >= -_SEAM) & (u + v <= _ONE + _SEAM)) << s
                if not covered:
                    continue
                # The colour is taken at the pixel's middle, or at the nearest place within the face.
                u, v = max(_ZERO, u0 + _HALF * (ux + uy)), max(_ZERO, v0 + _HALF * (vx + vy))
                shrink, color = _ONE / max(_ONE, u + v), 0
                for i in range(3):
                    base = colors[a, i]
                    color |= int(base + shrink * (u * (colors[b, i] - base) + v * (colors[c, i] - base))) << 8 * i
                for s in range(SAMPLES):
                    u, v = u0 + ux * _SAMPLE_X[s] + uy * _SAMPLE_Y[s], v0 + vx * _SAMPLE_X[s] + vy * _SAMPLE_Y[s]
                    z, old = az + u * bz + v * cz, nearness[row, column, s]
                    wins = (covered >> s & 1) & (z > old)
                    nearness[row, column, s] = z if wins else old
                    samples[row, column, s] = color if wins else samples[row, column, s]


@compiled
def resolve(nearness: np.ndarray, samples: np.ndarray, image: np.ndarray) -> None:
    """Average each pixel's samples over the backdrop in `image`."""
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            covered = red = green = blue = 0
            for s in range(SAMPLES):
                if nearness[row, column, s] > 0:
                    color = samples[row, column, s]
                    covered += 1
                    red, green, blue = red + (color & 255), green + (color >> 8 & 255), blue + (color >> 16)
            if covered:
                for i, total in enumerate((red, green, blue)):
                    image[row, column, i] = (total + (SAMPLES - covered) * image[row, column, i]) // SAMPLES


@compiled
def draw_line(screen: np.ndarray, strength: np.ndarray, radius: float, nearness: np.ndarray, ink: np.ndarray) -> None:
    """Raise `ink` (H, W, 2) to a line's core and its glow. Behind the figure, the line shows faintly."""
    height, width = ink.shape[:2]
    reach = 3.5 * radius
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
