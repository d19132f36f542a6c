"""What a listener could take a movement for, from its geometry alone.

A gesture's lexeme, comment and box are never looked at. Lengths are centimetres, with x to the listener's right.
"""

import numpy as np

from schemas import Form
from schemas.space import unit

MOVES = 7
"""A hand that travels less than this is taken to be held."""


class Trace:
    """One hand's part of a form."""

    def __init__(self, hand):
        grip = hand.grip(hand.strokes[-1])
        self.strokes = [np.array(stroke.points, float) for stroke in hand.strokes]
        self.parts = hand.strokes
        self.points = np.vstack(self.strokes)
        self.start, self.end = self.points[0], self.points[-1]
        self.move, self.extent = self.end - self.start, np.ptp(self.points, axis=0)
        self.steps = np.diff(self.points, axis=0)
        self.length = np.linalg.norm(self.steps, axis=1).sum()
        self.shape, self.shrugs = grip.shape, grip.shoulder > 2
        self.palm, self.fingers = (
            np.array(unit(one, hand.side)) if one else np.zeros(3) for one in (grip.palm, grip.fingers)
        )
        self.held = self.length < MOVES
        self.dabs = len(self.strokes) > 1 and all(len(stroke) == 1 for stroke in self.strokes)
        self.smooth = any(stroke.smooth for stroke in hand.strokes)
        self.lifts = sum(np.abs(a[-1] - b[0]).max() > 1 for a, b in zip(self.strokes, self.strokes[1:], strict=False))

    def reversals(self, axis):
        signs = np.sign(self.steps[np.abs(self.steps[:, axis]) > 1.5, axis])
        return int((signs[1:] != signs[:-1]).sum())

    @property
    def bow(self):
        """How far it strays from the line between its ends, as the listener sees it, and as a share of that line."""
        chord, offsets = self.move[:2], (self.points - self.start)[:, :2]
        return float(np.abs(offsets @ (chord[1], -chord[0])).max() / max(chord @ chord, 1))


def readings(form: Form) -> set[str]:
    """In the vocabulary of the labels. A movement may have a few: a hand that rises is "up", and also "more"."""
    hands = sorted(map(Trace, form.hands), key=lambda hand: hand.points[:, 0].mean())
    if len(hands) == 1:
        return _one_hand(hands[0])
    if hands[0].held != hands[1].held:
        return _against_landmark(*sorted(hands, key=lambda hand: hand.held))
    return _two_hands(*hands)


def head_readings(lexeme: str) -> set[str]:
    """The standard defines a nod as a turn about the ears' axis, and a shake about the neck's."""
    return {"NOD": {"yes"}, "SHAKE": {"no"}}.get(lexeme, {"unsure"})


def _one_hand(hand):
    (x, y, z), (dx, dy, dz) = hand.end, hand.move
    if hand.shape == "THUMB":
        return {"praise"}
    if hand.shape != "PINCH" and hand.fingers[1] > 0.9 and hand.palm[2] > 0.6 and hand.extent[0] < 15:
        return {"count"}
    if hand.shape == "PINCH" and hand.extent[1] < 12:
        return {"small", "thin"} if hand.length < 12 else {"thin"}
    if hand.held and hand.shape == "POINT":
        return {"point", *_places(x, y)}
    if hand.held:
        return {"me"} if z < 24 else {"point"}
    if hand.shape == "OPEN" and hand.points[:, 1].min() > 5 and hand.reversals(0) > 1:
        return {"greet"}
    if hand.palm[2] < -0.5 and dz < -10:
        return {"you", "we"} if hand.reversals(2) else {"forward"}
    if hand.palm[1] > 0.6 and hand.shape != "CUP":
        if hand.length > 2 * np.linalg.norm(hand.move):
            return {"we", "all"}
        if dy > 15:
            return {"more", "up"}
        return {"point", *_places(x, y, aside=33)} if abs(dx) > 8 else {"question", "you"}
    if hand.dabs:
        heights = np.diff(hand.points[:, 1])
        return {"series"} if abs(np.sign(heights).sum()) == len(heights) else {"scatter"}
    if hand.lifts and all(len(stroke) == 2 for stroke in hand.strokes) and hand.shape == "FLAT":
        return {"row"}
    return _path(hand)


def _places(x, y, aside=20):
    named = {"left": x < -aside, "right": x > aside, "high": y > 3, "below": y < -19}
    return {name for name, holds in named.items() if holds} or {"middle"}


def _path(hand):
    (dx, dy, dz), (_, height, depth) = hand.move, hand.extent
    if hand.reversals(0) and hand.reversals(2) and depth > 8:
        return {"wind", "around"} if abs(dy) > 20 else {"around", "ring"}
    if np.linalg.norm(hand.move) < 0.2 * hand.length and height > 6:
        return _figure([hand])
    if hand.reversals(0) > 1:
        return {"wind"} if height > 15 else {"across"}
    if hand.reversals(1) > 1:
        return {"wind"}
    if dz > 18 and dz > abs(dx):
        return {"forward", "deep"}
    if dz > 8 and hand.length < 20:
        return {"you"}
    if len(hand.points) > 4 and not hand.smooth and min(abs(dx), abs(dy)) > 15 and not hand.reversals(1):
        return {"series", "stack", "up"}
    if hand.bow > 0.13 and abs(hand.fingers[0]) < 0.9:
        return _figure([hand]) | {"curve"}
    if abs(dy) > 1.5 * abs(dx):
        if hand.palm[1] < -0.9:  # A level hand marks a height.
            return {"tall", "high"} if hand.end[1] > 10 else {"low", "down", "less"}
        return {"up", "tall"} if dy > 0 else {"down"}
    if abs(dx) > 2.5 * abs(dy):
        if abs(hand.fingers[0]) > 0.9 and abs(hand.end[0]) > 40:  # The fingers lead the way.
            return {"left" if dx < 0 else "right"}
        return {"across", "row", "wide"} | ({"flat"} if hand.palm[1] < -0.6 else set())
    return {"curve"} if hand.smooth or len(hand.points) > 2 else {"slant"}


def _figure(hands):
    """A drawn or moulded shape. Any is an outline, and a plain one is also its own name."""
    points = np.vstack([hand.points[:, :2] for hand in hands])
    low, high = points.min(axis=0), points.max(axis=0)
    unit_points = (points - low) / np.maximum(high - low, 1)
    top, bottom = (np.ptp(unit_points[rows, 0]) for rows in (unit_points[:, 1] > 0.85, unit_points[:, 1] < 0.15))
    first = hands[0].steps[0]
    peaked = top < 0.45 * bottom and abs(first[1]) > 0.7 * abs(first[0])
    if not any(stroke.smooth for hand in hands for stroke in hand.parts[:1]):
        return {"outline", "pointed"} if peaked else {"outline", "box"} if min(top, bottom) > 0.7 else {"outline"}
    if max(top, bottom) > 0.9:
        return {"outline", "curve"} | ({"pointed"} if peaked and len(hands) == 2 else set())
    return {"outline", "round"} | ({"ring"} if hands[0].shape == "POINT" else set())


def _against_landmark(moving, holding):
    """One hand stays, and the other ends somewhere with respect to it."""
    dx, dy, dz = moving.end - holding.end
    if moving.dabs:
        return _one_hand(moving)
    if moving.shape == "POINT":
        return {"outline"}
    if moving.reversals(0) > 1 and dy > 0:
        return {"stack", "on"}
    if dz > 14:
        return {"forward", "deep"}
    if dy < -25:
        return {"deep", "down"}
    if dy < -6:
        return {"through", "forward"} if moving.move[2] > 12 else {"under"} if abs(dz) < 8 else {"below", "beside"}
    if dy > 6 and abs(dx) < 12:
        if holding.palm[1] > 0.6:
            return {"in"} if holding.shape == "CUP" else {"thick"}
        return {"on"} if dy < 14 else {"on", "high", "under"}
    if abs(moving.end[0]) < 6:
        return {"middle", "beside"}
    return {"beside"} | ({"left" if dx < 0 else "right"} if abs(dx) > 35 else set())


def _two_hands(left, right):
    first, last = (right.points[index] - left.points[index] for index in (0, -1))
    if left.shrugs:
        return {"unsure"}
    if left.held:
        return _gap(last)
    if left.dabs:
        return {"scatter"}
    if left.palm[1] > 0.6 and left.extent[0] < 5 and left.move[1] * right.move[1] <= 0:
        return {"either"}
    if left.move[0] * right.move[0] > 0 and abs(left.move[0]) > 0.3 * abs(left.move[1]):
        return {"slant"}
    if left.shape == "POINT" or len(left.points) != len(right.points) or len(left.strokes) > 1:
        return _figure([left, right])
    gaps = right.points[:, 0] - left.points[:, 0]
    rise = left.extent[1]
    if left.shape == "OPEN" and left.palm[1] > 0.6:
        return {"greet", "all"}
    if len(gaps) > 2 and rise > 12:
        if gaps[1:-1].min() < gaps[[0, -1]].min() - 8:
            return {"taper", "outline"}
        if gaps[1:-1].max() > gaps[[0, -1]].max() + 8:
            return {"all", "big"} if left.shape == "OPEN" else {"round", "swell", "outline"}
        return _figure([left, right])
    if left.shape == "OPEN":
        return {"big", "wide"} | ({"swell"} if last[0] > first[0] else set())
    if first[0] < 12 and left.move[1] < -8 and last[0] > first[0] + 8:  # From a peak down both of its slopes.
        return {"pointed", "slant", "outline"}
    if rise > 18:
        if abs(last[0] - first[0]) < 8:
            return {"thin", "tall"} if last[0] < 20 else {"tall"}
        upwards_narrower = (last[0] - first[0]) * left.move[1] < 0
        return ({"taper"} if last[0] < first[0] else {"swell"}) | ({"pointed"} if upwards_narrower else set())
    if last[0] > first[0]:
        return {"flat", "wide"} if left.palm[1] < -0.6 else {"wide", "big"}
    return {"thick"} if last[0] > 22 else {"small", "thin"}


def _gap(between):
    across, up = np.abs(between[:2])
    if up > across:
        return {"tall"} if up > 40 else {"thick", "low", "tall"} if up > 10 else {"thin", "thick", "low"}
    return {"wide", "big", "thick"} if across > 36 else {"wide", "thick", "small"} if across > 10 else {"thin", "small"}
