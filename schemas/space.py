"""The plan's space, and what the standard figure can reach in it.

Centimetres from the midpoint of the shoulders in the rest pose: x to the agent's left, y up, z forward.
"""

import math

from schemas.form import Direction, Grip, Vector

ARM_LENGTH = 52.26
"""Shoulder to wrist."""
SHOULDER_X = 15.8
FINGERTIP_LENGTH = 18.3
"""Wrist to the tip of a straight index finger."""
PALM_LENGTH = 5.5
"""Wrist to the palm's centre."""

KEEP_OUT: tuple[tuple[Vector, Vector], ...] = (
    ((0.0, 22.0, 1.5), (11.0, 15.0, 13.0)),
    ((0.0, -13.0, 3.5), (17.0, 24.0, 13.0)),
    ((0.0, -46.0, 2.5), (16.5, 32.0, 12.0)),
)
"""Head, chest and hips, as ellipsoids: centre and radii."""

DIRECTIONS: dict[str, Vector] = {
    "UP": (0, 1, 0),
    "DOWN": (0, -1, 0),
    "FORWARD": (0, 0, 1),
    "BACK": (0, 0, -1),
    "LEFT": (1, 0, 0),
    "RIGHT": (-1, 0, 0),
    "OUT": (1, 0, 0),
    "IN": (-1, 0, 0),
}
"""For the left hand. `IN` is towards the body's midline, so it and `OUT` swap for the right hand."""


def sign(side: str) -> int:
    """The sign of x on that side."""
    return 1 if side == "LEFT" else -1


def hanging(side: str) -> Vector:
    """Where the palm is when the arm hangs."""
    return (sign(side) * 23.0, -54.0, 9.0)


def unit(direction: Direction, side: str) -> Vector:
    if isinstance(direction, str):
        words = direction.split()
        x = sum(DIRECTIONS[word][0] * (sign(side) if word in ("IN", "OUT") else 1) for word in words)
        direction = (x, sum(DIRECTIONS[word][1] for word in words), sum(DIRECTIONS[word][2] for word in words))
    length = math.hypot(*direction)
    return (direction[0] / length, direction[1] / length, direction[2] / length)


def shortfall(point: Vector, side: str, grip: Grip) -> float:
    """How far a point lies beyond that hand's reach; negative within it."""
    hand = FINGERTIP_LENGTH if grip.shape == "POINT" else PALM_LENGTH
    return math.dist(point, (sign(side) * SHOULDER_X, grip.shoulder or 0.0, 0.0)) - ARM_LENGTH - hand


def intrusion(point: Vector) -> float:
    """Roughly how deep a point lies inside the head or the torso; negative outside."""
    return max(
        (1 - math.hypot(*((p - c) / r for p, c, r in zip(point, centre, radii, strict=True)))) * min(radii)
        for centre, radii in KEEP_OUT
    )
