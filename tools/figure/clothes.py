"""A knitted jumper over a white collar, trousers and shoes, all cut from MakeHuman's body stocking."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

from realizer.body.mesh import Material, Mesh, linear_color
from realizer.body.skeleton import JOINT
from tools.figure.body import Body
from tools.figure.surface import CM, Surface, mix, ramp, sheet, spot, triangles, unit

_JUMPER, _COLLAR, _TROUSERS, _SHOES, _SOLES = map(linear_color, (0x2A7F88, 0xF4F1EA, 0x39425A, 0x6A4430, 0xD9D2C4))
"""The jumper's colour is far from the skin's, to set off the hands."""
_CLOTH, _LEATHER = Material(name="cloth", roughness=0.95), Material(name="shoes", roughness=0.5)
_CUFF_GAP, _CUFF_LENGTH = 0.8 * CM, 4.5 * CM
_HEM_BELOW_PELVIS, _HEM_LENGTH = 1.0 * CM, 4.5 * CM
_LEG_RADIUS = 5.6 * CM
_SIDES = ("left", "right")


def bareness(body: Body, points: np.ndarray) -> np.ndarray:
    """Metres past the neckline or a cuff; negative under the clothes."""
    return np.maximum(_past_neckline(body, points), _past_cuffs(body, points))


def clothes(body: Body) -> list[Mesh]:
    skin = body.source.group("body")
    distances, nearest = KDTree(body.points[skin]).query(body.points, k=4)
    shares = 1 / (distances + 1e-4)
    weights = np.einsum("vk,vkj->vj", shares / shares.sum(axis=1, keepdims=True), body.weights[skin][nearest])
    stocking = Surface(body.points, triangles(body.source.quads["helper-tights"]), weights).trimmed()
    stocking = _with_high_neck(body, stocking)
    stocking = replace(stocking, weights=(stocking.weights + stocking.averaging() @ stocking.weights) / 2)
    return [*_jumper(body, stocking), _trousers(body, stocking), _shoes(body, stocking)]


def _with_high_neck(body: Body, stocking: Surface) -> Surface:
    """The stocking ends near the shoulders. Carry it on over the skin, and up the neck."""
    skin = Surface(body.points, triangles(body.source.quads["body"]), body.weights).trimmed()
    tree, normals = KDTree(skin.points), skin.normals
    loop = max(stocking.loops(), key=lambda loop: stocking.points[loop, 1].mean())[::-1]
    top = np.r_[body.eyes[0], body.joint("neck")[1:]] + np.array([0, 12, 1.5]) * CM
    rings, weights = [stocking.points[loop]], []
    for _ in range(11):
        ring = rings[-1] + 1.1 * CM * unit(top - rings[-1])
        nearest = tree.query(ring, k=5)[1]
        up = unit(normals[nearest].mean(axis=1))
        height = ((ring - skin.points[nearest].mean(axis=1)) * up).sum(axis=1, keepdims=True)
        rings.append(ring + up * (0.35 * CM - height))
        weights.append(skin.weights[nearest].mean(axis=1))
    extension = sheet(np.array(rings), body.weights[0], closed=True)
    numbers = np.r_[loop, len(stocking.points) + np.arange(len(weights) * len(loop))]
    return Surface(
        np.vstack([stocking.points, *rings[1:]]),
        np.vstack([stocking.faces, numbers[extension.faces[:, ::-1]]]),
        np.vstack([stocking.weights, *weights]),
    )


def _past_neckline(body: Body, points: np.ndarray) -> np.ndarray:
    x, y, z = (points - np.r_[body.eyes[0], body.joint("neck")[1:]]).T
    return np.minimum(y - 4.4 * CM + 0.62 * z - 4.5 * x**2, 12 * CM - abs(x))


def _past_cuffs(body: Body, points: np.ndarray) -> np.ndarray:
    distances = []
    for side in _SIDES:
        wrist = body.joint(f"{side}_wrist")
        along = (points - wrist) @ unit(wrist - body.joint(f"{side}_elbow")) + _CUFF_GAP
        distances.append(np.minimum(along, 25 * CM - np.linalg.norm(points - wrist, axis=1)))
    return np.maximum(*distances)


def _draped(surface: Surface, tension: np.ndarray, rounds: int) -> Surface:
    """Cloth spans the body's hollows: it is smoothed only where that lifts it."""
    averaging = surface.averaging()
    for _ in range(rounds):
        normals = surface.normals
        lift = ((averaging @ surface.points - surface.points) * normals).sum(axis=1).clip(0)
        surface = replace(surface, points=surface.points + (tension * lift)[:, None] * normals)
    return surface


def _jumper(body: Body, stocking: Surface) -> list[Mesh]:
    hem = body.joint("pelvis")[1] - _HEM_BELOW_PELVIS
    x, y, _ = (stocking.points - body.eyes * (1, 0, 0)).T
    on_trunk = ramp(abs(x), 15 * CM, 10 * CM) * ramp(_past_neckline(body, stocking.points), -5 * CM, -10 * CM)
    cloth = _draped(stocking, 0.9 * on_trunk * ramp(y, hem - 6 * CM, hem), rounds=60)
    cloth = cloth.cut(cloth.points[:, 1] - hem + 6 * CM).subdivided().smoothed(8)

    points = cloth.points
    from_cuffs, from_hem = -_past_cuffs(body, points), points[:, 1] - hem
    loose = ramp(from_cuffs, _CUFF_LENGTH - CM, _CUFF_LENGTH + 2.5 * CM) * ramp(
        from_hem, _HEM_LENGTH - CM, _HEM_LENGTH + 3 * CM
    )
    loose *= ramp(_past_neckline(body, points), -2 * CM, -14 * CM)
    ease = 0.1 * CM + loose * (0.4 * CM + _folds(body, points)) + 0.3 * CM * ramp(from_hem, 12 * CM, 0)
    cloth = replace(cloth, points=points + ease[:, None] * cloth.normals)

    whole = cloth.cut(-_past_neckline(body, cloth.points))
    knit = whole.cut(
        np.minimum(whole.points[:, 1] - hem - _HEM_LENGTH, -_past_cuffs(body, whole.points) - _CUFF_LENGTH)
    )
    parts = [knit.as_mesh(_JUMPER, _CLOTH)]
    for loop in knit.loops():
        centre = knit.points[loop].mean(axis=0)
        if centre[1] > body.joint("spine3")[1]:
            parts.append(_collar(body, knit, loop))
        elif abs(centre[0]) < 10 * CM:
            parts.append(_ribbing(knit, loop, whole, np.array([0, -_HEM_LENGTH, 0]), ribs=110))
        else:
            side = "left" if centre[0] > 0 else "right"
            along = unit(body.joint(f"{side}_wrist") - body.joint(f"{side}_elbow"))
            parts.append(_ribbing(knit, loop, whole, _CUFF_LENGTH * along, ribs=24, grip=0.35 * CM))
    return parts


def _folds(body: Body, points: np.ndarray) -> np.ndarray:
    """Metres of soft creases, where the sleeves gather at the elbows and the cuffs, and the body at the hem."""
    x, y, z = points.T
    folds = 0.22 * np.sin(y / 0.9 / CM + 2.2 * np.sin(x / 5 / CM) + z / 4 / CM)
    folds *= np.exp(-(((y - body.joint("pelvis")[1] - 9 * CM) / (6 * CM)) ** 2)) * (abs(x) < 22 * CM)
    for side in _SIDES:
        elbow, wrist = body.joint(f"{side}_elbow"), body.joint(f"{side}_wrist")
        along = (points - elbow) @ unit(wrist - body.joint(f"{side}_shoulder"))
        waves = np.sin(along / 0.62 / CM + 1.8 * np.sin(z / 2.4 / CM) + 1.5 * np.sin((y + abs(x)) / 3 / CM))
        folds += waves * (0.25 * spot(points, elbow, 8 * CM) + 0.25 * spot(points, 0.35 * elbow + 0.65 * wrist, 6 * CM))
    return folds * CM


def _resampled(surface: Surface, loop: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced points round an opening, and their skin weights."""
    values = np.hstack([surface.points, surface.weights])[np.r_[loop, loop[0]]]
    lengths = np.r_[0, np.linalg.norm(np.diff(values[:, :3], axis=0), axis=1).cumsum()]
    stations = np.linspace(0, lengths[-1], count, endpoint=False)
    even = np.stack([np.interp(stations, lengths, column) for column in values.T], axis=1)
    return even[:, :3], even[:, 3:]


def _ribbing(knit: Surface, loop: np.ndarray, whole: Surface, length: np.ndarray, ribs: int, grip: float = 0.0) -> Mesh:
    """A ribbed band that carries on from an opening, follows the cloth that was cut off there, and turns in."""
    start, weights = _resampled(knit, loop, 2 * ribs)
    outward = unit(np.cross(np.roll(start, -1, axis=0) - np.roll(start, 1, axis=0), -length))
    outward *= np.sign(((start - start.mean(axis=0)) * outward).sum())
    nearest = KDTree(whole.points).query(start + length)[1]
    narrowing = (
        gaussian_filter1d(((whole.points[nearest] - start) * outward).sum(axis=1), ribs / 12, mode="wrap") - grip
    )
    ridge = np.arange(2 * ribs) % 2
    profile = ((-0.12, -0.25), (0.02, 0.06), (0.5, 0.05), (0.94, 0.06), (1.0, -0.1), (0.97, -0.9))
    rows = [
        start + share * length + (share * narrowing + (out + 0.05 * ridge) * CM)[:, None] * outward
        for share, out in profile
    ]
    blend = np.array([share for share, _ in profile]).clip(0, 1)[:, None, None]
    last = gaussian_filter1d(whole.weights[nearest], ribs / 6, axis=0, mode="wrap")
    band = sheet(np.array(rows), weights + blend * (last - weights), closed=True)
    return band.as_mesh(_JUMPER * np.tile(0.72 + 0.2 * ridge, len(rows))[:, None], _CLOTH)


def _collar(body: Body, knit: Surface, loop: np.ndarray) -> Mesh:
    """It rises from the neckline, folds over, and lies on the jumper in two rounded wings."""
    line, _ = _resampled(knit, loop, 72)
    line = gaussian_filter1d(line, 1.8, axis=0, mode="wrap")
    first = np.argmin(abs(line[:, 0] - body.eyes[0]) + (line[:, 2] < line[:, 2].mean()))
    order = (first + np.arange(len(line) + 1)) % len(line)
    line = line[order]
    from_front = 1 - abs(np.linspace(-1, 1, len(line)))
    outward = unit((line - line.mean(axis=0)) * (1, 0, 1))
    parting = np.sign(np.linspace(1, -1, len(line)))[:, None] * unit(np.gradient(line, axis=0))

    edge, tree, normals = line, KDTree(knit.points), knit.normals
    width, spread = (3.0 + 1.7 * ramp(from_front, 0.5, 0.05)) * CM, 0.62 * ramp(from_front, 0.45, 0.0)
    stand = (0.2 + 0.6 * ramp(from_front, 0, 0.4))[:, None] * CM * np.array([0, 1, 0])
    rows = [line - 0.7 * CM * outward - (0, 0.6 * CM, 0), line + stand - 0.35 * CM * outward, line + 1.1 * stand]
    for share in np.linspace(0.2, 1, 5):
        edge = edge + unit(outward - (0, 0.8, 0) + 1.3 * spread[:, None] * parting) * width[:, None] / 5
        nearest = tree.query(edge, k=6)[1]
        up = unit(normals[nearest].mean(axis=1))
        edge = edge - up * ((edge - knit.points[nearest].mean(axis=1)) * up).sum(axis=1, keepdims=True)
        rows.append(gaussian_filter1d(edge + 0.5 * CM * up + (1 - share) * stand, 1.8, axis=0, mode="nearest"))
    rows.append(rows[-1] - 0.55 * CM * up)
    grid = np.array(rows)
    collar = sheet(grid[:, ::-1], gaussian_filter1d(knit.weights[tree.query(grid[:, ::-1])[1]], 2, axis=1))
    return collar.as_mesh(_COLLAR, replace(_CLOTH, name="collar", double_sided=True))


def _trousers(body: Body, stocking: Surface) -> Mesh:
    waist, ankle = body.joint("pelvis")[1] + 1 * CM, body.joint("left_ankle")[1]
    cloth = _draped(stocking, 0.8 * ramp(stocking.points[:, 1], waist - 22 * CM, waist - 14 * CM), rounds=30)
    cloth = cloth.cut(np.minimum(waist - cloth.points[:, 1], cloth.points[:, 1] - ankle - 2.5 * CM))
    cloth = cloth.cut(0.5 - cloth.weights[:, JOINT["left_shoulder"] :].sum(axis=1))
    points = cloth.points + (0.9 * ramp(cloth.points[:, 1:2], waist, waist - 10 * CM) - 0.5) * CM * cloth.normals
    for side, sign in zip(_SIDES, (1, -1), strict=True):  # Straight legs, from the knee down.
        knee, foot = body.joint(f"{side}_knee"), body.joint(f"{side}_ankle")
        axis = mix(knee, foot, (knee[1] - points[:, 1]) / (knee[1] - foot[1]))
        slack = (_LEG_RADIUS - np.linalg.norm(points - axis, axis=1)).clip(0) * (sign * points[:, 0] > 0)
        points = points + unit(points - axis) * (slack * ramp(points[:, 1], knee[1] + 12 * CM, knee[1]))[:, None]
    return replace(cloth, points=points).smoothed(2).as_mesh(_TROUSERS, _CLOTH)


def _shoes(body: Body, stocking: Surface) -> Mesh:
    shoes = stocking.cut(body.joint("left_ankle")[1] + 6 * CM - stocking.points[:, 1])
    floor = body.points[body.source.group("body"), 1].min()
    shoes = _draped(shoes, np.full(len(shoes.points), 0.6), rounds=10).smoothed(2)
    points = shoes.points + 0.6 * CM * shoes.normals
    points[:, 1] = np.maximum(floor, points[:, 1] - 0.8 * CM * ramp(points[:, 1], floor + 3 * CM, floor))
    colors = mix(_SHOES, _SOLES, ramp(points[:, 1], floor + 1.4 * CM, floor + 0.6 * CM))
    return replace(shoes, points=points).as_mesh(colors, _LEATHER)
