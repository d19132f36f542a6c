"""The simulated viewer. It watches the two hands from the listener's side, and knows nothing of the plan."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter

from realizer.body.clip import Clip
from realizer.body.skeleton import Skeleton, joint

from .items import PICTURE, Figure, Item

BLUR = 3.0
"""Centimetres: the standard deviation of its sight."""
DRIFT = 12.5
"""Centimetres after a second: its memory of position takes a random walk, the same for both hands.

Set once, so that `--gestures all` scores about 60% on complex shapes from train2017. Do not change either figure:
scores before and after could not be compared.
"""
IMAGINED = np.array([80.0, 60.0])
"""Centimetres: it takes the picture to hang before the speaker's chest at this size."""
CHEST = np.array([0.0, 15.0])
"""From the shoulders, downwards."""
RAISED, LIFTED = 20.0, 2.0
"""A hand shows something this many centimetres before the shoulders, unless it has pulled back from its usual depth."""
GRID, VIEW = 40, 2.6
"""A remembered drawing is compared on this many cells, out to this many times its root mean square radius."""


@dataclass(frozen=True, eq=False)
class Track:
    """One hand while it shows something."""

    frames: np.ndarray
    points: np.ndarray
    """Centimetres rightwards and downwards, as the listener sees them."""
    steps: np.ndarray
    """How far it moves in each of those frames."""


def watch(clip: Clip, skeleton: Skeleton, start: float, end: float) -> list[Track]:
    """The raised hands between two times. It is told when to look, and never what it sees."""
    rotations, joints = skeleton.forward(clip.poses, clip.trans)
    shoulders = joints[:, [joint("LEFT", "shoulder"), joint("RIGHT", "shoulder")]].mean(axis=(0, 1))
    frames = np.arange(round(start * clip.fps), round(end * clip.fps) + 2)
    tracks = []
    for side in ("LEFT", "RIGHT"):
        hand = 100 * (_focus(rotations[frames], joints[frames], skeleton, side) - shoulders)
        depth, flat = np.percentile(hand[:, 2], 75), hand[:, :2] * (1, -1)
        if depth > RAISED:
            shown = hand[:, 2] > depth - LIFTED
            tracks.append(Track(frames[shown], flat[shown], np.linalg.norm(np.gradient(flat, axis=0), axis=1)[shown]))
    return tracks


def answers(item: Item, tracks: list[Track], fps: float, count: int, seed: int, drift: float = DRIFT) -> np.ndarray:
    """Whether each of `count` viewers picks the thing that was meant."""
    random, figures = np.random.default_rng(seed), [item.meant, *item.rivals]
    if not tracks:
        return random.integers(3, size=count) == 0
    judge = {"size": _by_size, "position": _by_position}.get(item.category, _by_shape)
    first, last = min(t.frames[0] for t in tracks), max(t.frames[-1] for t in tracks)
    walks = random.normal(0, drift / np.sqrt(fps), (count, last - first + 1, 2)).cumsum(axis=1)
    remembered = [track.points + walks[:, track.frames - first] for track in tracks]
    misfits = judge(figures, tracks, remembered, random)
    return (misfits + random.normal(0, 1e-9, misfits.shape)).argmin(axis=1) == 0


def _focus(rotations: np.ndarray, joints: np.ndarray, skeleton: Skeleton, side: str) -> np.ndarray:
    """Where one looks: at the index fingertip of a hand that points, and otherwise at the palm."""
    wrist, index, middle = (joint(side, name) for name in ("wrist", "index3", "middle3"))
    reach = np.linalg.norm(joints[:, [index, middle]] - joints[:, [wrist]], axis=2)
    tip = joints[:, index] + rotations[:, index] @ skeleton.fingertip_offset(side)
    palm = joints[:, wrist] + rotations[:, wrist] @ skeleton.palm_offset(side)
    return tip if np.median(reach[:, 0] - reach[:, 1]) > 0.03 else palm


def _by_shape(figures: list[Figure], tracks: list[Track], seen: list[np.ndarray], _: object) -> np.ndarray:
    """The blurred line that the hands drew against each candidate's, whatever their size and place."""
    drawings, steps = np.concatenate(seen, axis=1), np.concatenate([track.steps for track in tracks]) + 1e-6
    misfits = []
    lines = [_lines(figure) for figure in figures]
    for drawing in drawings:
        blur = BLUR / max(_standard(drawing, steps)[1], BLUR)
        misfits.append([-np.sum(_image(drawing, steps, blur) * _image(*line, blur)) for line in lines])
    return np.array(misfits)


def _by_size(
    figures: list[Figure], tracks: list[Track], seen: list[np.ndarray], random: np.random.Generator
) -> np.ndarray:
    """The gap between two hands at one moment, or else how far one hand went."""
    both = np.intersect1d(tracks[0].frames, tracks[-1].frames)
    if len(tracks) == 2 and len(both):
        ends = [own[:, np.searchsorted(t.frames, both[len(both) // 2])] for t, own in zip(tracks, seen, strict=True)]
    else:
        ends = [seen[0][:, 0], seen[0][:, -1]]
    gaps = np.linalg.norm(ends[1] - ends[0] + random.normal(0, BLUR * np.sqrt(2), ends[0].shape), axis=1)
    sizes = np.array([np.ptp(figure[0] * IMAGINED / PICTURE, axis=0).max() for figure in figures])
    return np.abs(np.log(gaps[:, None] / sizes))


def _by_position(figures: list[Figure], _: object, seen: list[np.ndarray], random: np.random.Generator) -> np.ndarray:
    places = np.concatenate(seen, axis=1).mean(axis=1)
    places += random.normal(0, BLUR, places.shape)
    middles = np.array([(figure[0].min(axis=0) + figure[0].max(axis=0)) / 2 for figure in figures])
    return np.linalg.norm(places[:, None] - CHEST - (middles / PICTURE - 0.5) * IMAGINED, axis=2)


def _lines(figure: Figure) -> tuple[np.ndarray, np.ndarray]:
    """Points along every polygon's boundary, and the length that each stands for."""
    points, steps = [], []
    for polygon in figure:
        loop = np.vstack([polygon, polygon[:1]])
        along = np.append(0, np.linalg.norm(np.diff(loop, axis=0), axis=1).cumsum())
        even = np.linspace(0, along[-1], 200, endpoint=False)
        points.append(np.column_stack([np.interp(even, along, values) for values in loop.T]))
        steps.append(np.full(200, along[-1] / 200))
    return np.vstack(points), np.concatenate(steps)


def _standard(points: np.ndarray, steps: np.ndarray) -> tuple[np.ndarray, float]:
    centred = points - np.average(points, axis=0, weights=steps)
    radius = float(np.sqrt(np.average((centred**2).sum(axis=1), weights=steps))) + 1e-9
    return centred / radius, radius


def _image(points: np.ndarray, steps: np.ndarray, blur: float) -> np.ndarray:
    cells = np.clip((_standard(points, steps)[0] / VIEW + 1) * GRID / 2, 0, GRID - 1).astype(int)
    counts = np.bincount(cells @ (GRID, 1), steps, GRID**2).reshape(GRID, GRID)
    image = gaussian_filter(counts, blur * GRID / 2 / VIEW)
    return image / np.linalg.norm(image)
