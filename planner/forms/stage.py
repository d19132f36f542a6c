"""The space in front of the chest in which hands depict, and fitting a drawing into it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from planner.forms.grips import pointer
from planner.forms.manner import Manner, Place
from planner.scene.measure.curves import Points
from schemas.form import Grip, Hand, Stroke, Vector
from schemas.space import SHOULDER_X, shortfall, sign

LOW, HIGH = np.array([-48.0, -33.0]), np.array([48.0, 7.0])
"""The corners of the stage: from the navel to just under the chin. Any lower, and the fingers hang before the hips."""
FINGERS, LYING_FINGERS = np.array([0.0, 6.0]), np.array([0.0, 1.5])
"""A palm stays this much lower, since its fingers reach above it. They reach less from the top of a moulded thing."""
SHAPE_LOW, SHAPE_HIGH = np.array([-48.0, -41.0]), np.array([48.0, 7.5])
"""A thing's shape, and a sweep along a line of things, have more room: from the belt to the chin."""
HOME = np.array([0.0, -13.0])
PICTURE = np.array([80.0, 48.0])
"""The width and height that the whole picture has on the stage."""
FINGERTIP_Z, PALM_Z = 43.0, 32.0
"""Either way the wrist is about 10 cm clear of the chest."""
MOULDING_Z = 29.0
"""Palms that mould work a little nearer, so that they reach down to the belt."""
COMFORT = 5.0
"""The arm stays this far short of its full reach."""
FULL_SPAN, PLACED_SPAN, QUICK_SPAN, LEAST_SPAN = 54.0, 44.0, 24.0, 12.0
OFF_CENTRE = 15.0
"""Farther to the side than this, a gesture belongs to the hand on that side."""


@dataclass(frozen=True, eq=False)
class Stage:
    """Takes points of the picture to points of the plan."""

    sides: tuple[str, ...]
    """The hand that draws each of the paths that were fitted."""
    grip: Grip
    middle: Points
    """The point of the picture that lands on `centre`."""
    centre: Points
    scale: float
    """Centimetres a pixel."""
    rightwards: int
    home: Points
    """Where those hands work most easily."""

    @classmethod
    def fit(
        cls, paths: Sequence[Points], grip: Grip, manner: Manner, span: float = FULL_SPAN, *, roomy: bool = False
    ) -> "Stage":
        """Scale one path, or the paths on the picture's left and right, uniformly into comfortable reach.

        `roomy` asks for the larger stage.
        """
        everything = np.vstack(paths)
        extent = np.maximum(np.ptp(everything, axis=0), 1e-6)
        sides = (side_for(manner),) if len(paths) == 1 else ("RIGHT", "LEFT")[:: manner.rightwards]
        # One hand works towards its own side, and a palm more so, since the whole forearm would cross the chest.
        low, high = (SHAPE_LOW, SHAPE_HIGH) if roomy else (LOW, HIGH)
        high, aside = (high, 9.0) if grip.shape == "POINT" else (high - (LYING_FINGERS if roomy else FINGERS), 17.0)
        plane = MOULDING_Z if roomy and grip.shape != "POINT" else depth(grip)
        home = HOME + np.array([sum(map(sign, sides)) * aside, 0.0])
        wanted = home if manner.place is None else spot(manner.place, manner)
        scale = min(_span(manner, span) / extent.max(), *((high - low) / extent))
        stage = cls(sides, grip, everything.min(axis=0) + extent / 2, wanted, scale, manner.rightwards, home)
        while True:
            half = extent * stage.scale / 2
            stage = replace(stage, centre=np.minimum(np.maximum(stage.centre, low + half), high - half))
            if stage._reaches(paths, plane):
                return stage
            stage = stage.drawn_in(top=high[1] - half[1])

    def drawn_in(self, top: float | None = None) -> "Stage":
        """A little smaller, and nearer home. Its centre rises no higher than `top`, by default where it is."""
        centre = self.centre + (self.home - self.centre) * 0.08
        centre[1] = min(centre[1], self.centre[1] if top is None else top)
        return replace(self, centre=centre, scale=self.scale * 0.98)

    def points(
        self, path: Points, step: float = 0.5, *, plane: float | None = None, depths: np.ndarray | float = 0.0
    ) -> tuple[Vector, ...]:
        """Rounded to multiples of `step`.

        `plane` is their z, by default the grip's own. `depths` bring each towards the listener, in pixels.
        """
        flat = (path - self.middle) * (self.rightwards, -1) * self.scale + self.centre
        forward = np.full(len(flat), plane or depth(self.grip)) + depths * self.scale
        return tuple(rounded(point, step) for point in np.column_stack([flat, forward]).tolist())

    def hand(self, side: str, strokes: Iterable[Stroke]) -> Hand:
        """A bare index finger is raised, so that it is seen from the front."""
        grip = pointer(side) if self.grip == Grip(shape="POINT") else self.grip
        return Hand(side, tuple(strokes), shape=grip.shape, palm=grip.palm, fingers=grip.fingers)

    def _reaches(self, paths: Sequence[Points], plane: float) -> bool:
        for side, path in zip(self.sides, paths, strict=True):
            # The picture's point that is farthest from this shoulder, give or take rounding.
            shoulder = (np.array([sign(side) * SHOULDER_X, 0]) - self.centre) / self.scale * (self.rightwards, -1)
            farthest = path[[np.linalg.norm(path - self.middle - shoulder, axis=1).argmax()]]
            if shortfall(self.points(farthest, plane=plane)[0], side, self.grip) > -COMFORT - 1:
                return False
        return True


def depth(grip: Grip) -> float:
    return FINGERTIP_Z if grip.shape == "POINT" else PALM_Z


def spot(place: Place, manner: Manner) -> Points:
    """Where on the stage a place in the picture is."""
    return HOME + (np.array(place) - 0.5) * PICTURE * (manner.rightwards, -1)


def side_for(manner: Manner) -> str:
    """The hand for a one-handed gesture: the one asked for, else the one on its side, else the right."""
    x = 0.0 if manner.place is None else spot(manner.place, manner)[0]
    return manner.hand or ("LEFT" if x > 3 else "RIGHT")


def both_hands(manner: Manner) -> bool:
    """Whether both hands are free, and can both get there."""
    return manner.hand is None and (manner.place is None or abs(spot(manner.place, manner)[0]) <= OFF_CENTRE)


def for_both_hands(manner: Manner) -> Manner:
    """With its place moved towards the middle, as far as it takes for the far hand to join in."""
    if manner.hand or manner.place is None:
        return manner
    limit = (OFF_CENTRE - 0.5) / PICTURE[0]
    return replace(manner, place=(min(max(manner.place[0], 0.5 - limit), 0.5 + limit), manner.place[1]))


def rounded(point: Sequence[float], step: float = 0.5) -> Vector:
    """Noise is rounded away first, or two ends of a level edge could fall either side of a half."""
    x, y, z = (round(round(float(value), 4) / step) * step for value in point)
    return (x, y, z)


def in_order(*hands: Hand) -> tuple[Hand, ...]:
    """The right hand first, as plans list them."""
    return tuple(sorted(hands, key=lambda hand: sign(hand.side)))


def _span(manner: Manner, full: float) -> float:
    if manner.size is not None:
        return max(manner.size, LEAST_SPAN)
    return min(full, QUICK_SPAN if manner.quick else full if manner.place is None else PLACED_SPAN)
