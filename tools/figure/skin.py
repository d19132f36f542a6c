"""The skin that shows: head, neck and hands. Colours are painted on the vertices, and the brows in a texture."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy.interpolate import CubicSpline
from scipy.spatial import KDTree

from realizer.body.mesh import Material, Mesh, Morph, linear_color, vertex_normals
from realizer.body.skeleton import JOINT, branch
from tools.figure.body import Body
from tools.figure.clothes import bareness
from tools.figure.surface import CM, Surface, mix, png, ramp, spot, triangles

SKIN = linear_color(0xE3B093)
_BLUSH, _LIPS, _MOUTH, _LIDS, _LINER, _NAILS = map(
    linear_color, (0xE08F80, 0xC66A6A, 0x7E2C32, 0xB98672, 0x3A221C, 0xEFB9AE)
)
_BROW = (104, 78, 70)
"""It multiplies the skin's colour."""
_BROW_LINE = np.array([(1.35, 1.86), (2.3, 2.16), (3.4, 2.36), (4.45, 2.28), (5.45, 1.76)])
_BROW_WIDTHS = (0.5, 0.54, 0.48, 0.36, 0.06)
"""Centimetres from between the eyes, from the nose outwards."""
_TEXTURE_PIXELS, _TEXTURE_CM = 512, 14.0
_SKULL_SIDE = ((-5, 0), (5.9, 7.0))
"""Heights, and half of the head's width there, in centimetres."""
_UNDER_CLOTHES = 3 * CM
_THUMB_SWELL = 0.25 * CM
_MIN_SHIFT = 3e-5


def skin_parts(body: Body) -> list[Mesh]:
    whole = Surface(body.points, triangles(body.source.quads["body"]), body.weights)
    whole = replace(whole, points=_softened(body, whole))
    shown = (bareness(body, body.points) > -_UNDER_CLOTHES)[whole.faces].all(axis=1)
    hands = body.weights[:, [*branch(JOINT["left_elbow"]), *branch(JOINT["right_elbow"])]].sum(axis=1) > 0.5
    on_hands = hands[whole.faces[:, 0]]

    # The texture is projected from the front. What lies behind the temples takes its blank edge.
    x, y, z = body.on_face(body.points).T
    uv = np.c_[0.5 + x / _TEXTURE_CM, 0.5 - y / _TEXTURE_CM + ramp(z, -3, -5)].clip(0, 1)
    material = Material(name="face", texture=_brows(), repeats=False, roughness=0.52)
    head = with_morphs(whole.as_mesh(_face_colors(body), material, uv), body.morphs)
    # The thumb's root swings much further than MakeHuman's weights were painted for, and would crease.
    averaging, weights = whole.averaging(), whole.weights
    on_thumbs = sum(spot(whole.points, body.joint(f"{side}_thumb2"), 3 * CM) for side in ("left", "right"))
    for _ in range(12):
        weights = mix(weights, averaging @ weights, 0.08 + 0.8 * on_thumbs)
    hand = replace(whole, weights=weights).as_mesh(_hand_colors(body), Material(name="hands", roughness=0.58))
    return [head.selected(shown & ~on_hands), hand.selected(shown & on_hands)]


def _softened(body: Body, skin: Surface) -> np.ndarray:
    """With a smoother neck and thumbs, and with the ears flat, so that they stay under the hair."""
    _, y, z = body.on_face(skin.points).T
    neck = (
        ramp(y, -10.5, -13)
        * ramp(y, -30, -24)
        * ramp(z, 1, -1)
        * (body.weights[:, JOINT["left_elbow"] :].sum(axis=1) == 0)
    )
    thumbs = sum(spot(skin.points, body.joint(f"{side}_thumb2"), 2.2 * CM) for side in ("left", "right"))
    points = mix(skin.points, skin.smoothed(6).points, neck + 0.7 * thumbs)
    for side in ("left", "right"):  # The smoothing thins them.
        points += _THUMB_SWELL * skin.normals * spot(skin.points, body.joint(f"{side}_thumb3"), 3 * CM)[:, None]
    across = points[:, 0] - body.eyes[0]
    excess = (abs(across) - np.interp(y, *_SKULL_SIDE) * CM).clip(0)
    points[:, 0] -= np.sign(across) * excess * ramp(body.source.mask("ears"), 0.1, 0.6)
    return points


def with_morphs(mesh: Mesh, shifts: dict[str, np.ndarray]) -> Mesh:
    morphs = {}
    for name, shift in shifts.items():
        shift = shift * (np.linalg.norm(shift, axis=1, keepdims=True) > _MIN_SHIFT)
        morphs[name] = Morph.from_dense(shift, vertex_normals(mesh.vertices + shift, mesh.faces) - mesh.normals)
    return replace(mesh, morphs={name: morph for name, morph in morphs.items() if len(morph.indices)})


def _face_colors(body: Body) -> np.ndarray:
    source, face = body.source, body.on_face(body.points)
    half = np.c_[abs(face[:, 0]), face[:, 1:]]
    colors = np.tile(SKIN, (len(face), 1))
    colors = mix(colors, _BLUSH, 0.5 * spot(half, (4.3, -3.2, 1.0), (2.2, 1.9, 3.0)))
    colors = mix(colors, _BLUSH, 0.3 * spot(half, (0, -3.3, 4.0), 1.5) + 0.4 * source.mask("ears"))
    colors = mix(colors, _LIDS, 0.55 * spot(half, (3.7, 0.75, 1.2), (1.7, 0.7, 2.0)))
    for side in "lr":
        for lid, reach, strength in ((2, 0.26, 0.92), (1, 0.16, 0.4)):
            distances = KDTree(face[source.group(f"helper-{side}-eyelashes-{lid}")]).query(face)[0]
            colors = mix(colors, _LINER, strength * ramp(distances, reach, 0.04))
    colors = mix(colors, _LIPS, 0.9 * ramp(source.mask("lips"), 0.15, 0.85))
    return mix(colors, _MOUTH, source.mask("inside-mouth"))


def _hand_colors(body: Body) -> np.ndarray:
    colors = np.tile(SKIN, (len(body.points), 1))
    for side in ("left", "right"):
        for knuckle in body.joints[branch(JOINT[f"{side}_wrist"])[1:]]:
            colors = mix(colors, _BLUSH, 0.25 * spot(body.points, knuckle, 1.3 * CM))
    return mix(colors, _NAILS, ramp(body.source.mask("fingernails"), 0.2, 0.7))


def _brows() -> bytes:
    """A soft shape, and hairs over it that rise near the nose and lie flat further out."""
    side, random = 4 * _TEXTURE_PIXELS, np.random.default_rng(0)
    stations = np.linspace(0, 1, len(_BROW_LINE))
    line, width = CubicSpline(stations, _BROW_LINE), CubicSpline(stations, _BROW_WIDTHS)

    def pixels(points: np.ndarray) -> list[float]:
        return ((0.5 + points * (1, -1) / _TEXTURE_CM) * side).ravel().tolist()

    mask = Image.new("L", (side, side))
    along = np.linspace(0, 1, 60)
    for share in along:
        radius = width(share) / 2 * np.array([[-1, 1], [1, -1]])
        ImageDraw.Draw(mask).ellipse(pixels(line(share) + radius), fill=round(60 + 130 * min(1, 4 * share)))
    mask = mask.filter(ImageFilter.GaussianBlur(side / 280))
    for share, across in zip(random.random(420) * 0.95, random.uniform(-0.5, 0.35, 420), strict=True):
        root = line(share) + np.array([-0.15, across * width(share)])
        heading = np.arctan2(*line(share, 1)[::-1]) + np.exp(-7 * share) - 0.5 * across + random.normal(0.1, 0.08)
        tip = root + random.uniform(0.25, 0.42) * np.array([np.cos(heading), np.sin(heading)])
        ImageDraw.Draw(mask).line(pixels(np.array([root, tip])), fill=int(random.integers(170, 255)), width=3)
    cover = np.array(mask.reduce(4)) / 255
    return png(mix(np.ones(3), np.array(_BROW) / 255, np.maximum(cover, cover[:, ::-1])))
