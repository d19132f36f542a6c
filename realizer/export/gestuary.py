"""Greta's library of gestures, in which a stroke is a list of wrist waypoints."""

from collections.abc import Mapping
from itertools import chain
from pathlib import Path

import numpy as np
from lxml import etree
from scipy.spatial.transform import Rotation

from realizer.export.greta_character import Character
from realizer.export.markup import Element, child, document, read_xml
from realizer.export.sampling import Sampler, nearest_strokes, spread
from realizer.export.score import Act
from schemas import Pointing
from schemas.form import SIDES
from schemas.space import sign

HAND_SHAPES = {
    "RELAXED": "relax", "POINT": "FORM_POINT1", "FLAT": "FORM_OPEN", "OPEN": "FORM_OPENAPART", "CUP": "bend_curved",
    "FIST": "FORM_FIST", "PINCH": "symbol_1_closed", "RING": "closed_inside", "THUMB": "number_one_ok",
    "TWO": "FORM_2APART", "THREE": "FORM_3APART", "FOUR": "open_thumbin",
}  # fmt: skip

WAYPOINT_RATE = 20
"""Waypoints have no times. Greta gives every step under a tenth of an arm's length the same 0.164 s, and squeezes
them to fit the stroke but never stretches them. Many short steps thus keep our timing, even for a slow voice."""

_LEAST_STEP = 1.02
"""Greta turns the chest by 0.1 radian for each of the skeleton's units that a wrist steps, seen from above; but by
170 times less if the step is over one unit."""
_METRE_ARM = 5
"""An arm shorter than this is in metres, where every step is under one unit and small."""
_AXES = ("horizontalLocation", "verticalLocation", "frontalLocation")
_HANGING_WRIST = np.array([0.42, -0.44, 0.1])


def read_gestuary(path: Path | str | None) -> Element:
    """The user's gestuary, or a new one."""
    if path is not None:
        return read_xml(Path(path), "gestuary")
    root = etree.Element("gestuary")
    # Greta looks for its rest pose here first, and the default character's gestuary has none.
    phase = child(child(root, "gesture", category="rest", id="along"), "phase")
    for side in SIDES:
        _add_hand(phase, side, _HANGING_WRIST, "relax", Rotation.identity().as_quat())
    return root


def rest_poses(root: Element) -> set[str]:
    """Their names in lower case, since Greta ignores case."""
    return {entry.get("id", "").lower() for entry in root.findall("{*}gesture") if entry.get("category") == "rest"}


def with_gestures(root: Element, gestures: Mapping[str, Act], sampler: Sampler, character: Character) -> str:
    """The gestuary with an entry for each lexeme, in place of any from an earlier export."""
    names = {f"gesture={lexeme}".lower() for lexeme in gestures}
    for entry in root.findall("{*}gesture"):
        if f"{entry.get('category')}={entry.get('id')}".lower() in names:
            root.remove(entry)
    phases = {}
    for lexeme, act in gestures.items():
        entry = child(root, "gesture", category="gesture", id=lexeme)
        phases[act] = [child(entry, "phase") for _ in _waypoint_times(act)]
    for side in SIDES:
        if own := {act: elements for act, elements in phases.items() if side in act.sides}:
            _add_waypoints(own, side, sampler, character)
    return document(root)


def _waypoint_times(act: Act) -> np.ndarray:
    return spread(act.times["strokeStart"], act.times["strokeEnd"], WAYPOINT_RATE)


def _add_waypoints(phases: Mapping[Act, list[Element]], side: str, sampler: Sampler, character: Character) -> None:
    """All of one hand's gestures are one path, since the step from one to the next can shake the chest too."""
    arm = character.arms[side]
    wrists, turns, shapes = zip(*(_hand_path(act, side, sampler, character) for act in phases), strict=True)
    targets = arm.targets_for(np.concatenate(wrists))
    places = character.in_gestuary(side, targets if arm.length < _METRE_ARM else _without_small_steps(targets))
    waypoints = zip(chain(*phases.values()), places, chain(*shapes), np.concatenate(turns), strict=True)
    for phase, place, shape, xyzw in waypoints:
        _add_hand(phase, side, place, HAND_SHAPES[shape], xyzw)


def _hand_path(act: Act, side: str, sampler: Sampler, character: Character) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The wrists, quaternions and hand shapes that put this character's fingertip or palm where ours is."""
    arm, times = character.arms[side], _waypoint_times(act)
    ours = sampler.hand(side, times)
    shapes, seconds_away = nearest_strokes(act.events, side, times)
    # Greta's unturned hand hangs, with its thumb forward.
    turns = Rotation.from_matrix(ours.rotations) * Rotation.from_euler("z", 90 * sign(side), degrees=True)
    by_palm = character.from_plan(ours.palms) - turns.apply(arm.palm)
    by_fingertip = character.from_plan(ours.fingertips) - turns.apply(arm.fingertip)
    hands, points = turns.apply(arm.fingertip), np.equal(shapes, "POINT")[:, None]
    # Our figure leans to draw low or far. Greta does not, so its hand tilts instead, unless that would spoil an aim.
    aims = any(isinstance(event.behavior, Pointing) for event in act.events)
    tilts = Rotation.from_rotvec(arm.tilts_to_reach(by_fingertip, hands) * (points & (not aims)))
    shifts = points * (by_fingertip + hands - tilts.apply(hands) - by_palm)
    # Between strokes our finger may be half bent, so its tip says nothing about the wrist.
    drawing = seconds_away <= seconds_away.min() + 0.5 / WAYPOINT_RATE
    shifts = np.column_stack([np.interp(times, times[drawing], axis) for axis in shifts[drawing].T])
    return by_palm + shifts, (tilts * turns).as_quat(canonical=True), shapes


def _without_small_steps(path: np.ndarray) -> np.ndarray:
    """Seen from above, the wrist stays where it is until it is half a step behind, and then takes a whole step."""
    steady = path.copy()
    for index in range(1, len(steady)):
        step = path[index, ::2] - steady[index - 1, ::2]
        axis = np.abs(step).argmax()
        if abs(step[axis]) <= _LEAST_STEP * 0.55:
            step[:] = 0
        elif abs(step[axis]) < _LEAST_STEP:
            step[axis] = np.copysign(_LEAST_STEP, step[axis])
        steady[index, ::2] = steady[index - 1, ::2] + step
    return steady


def _add_hand(phase: Element, side: str, place: np.ndarray, shape: str, xyzw: np.ndarray) -> None:
    hand = child(phase, "hand", side=side)
    position = child(hand, "uniformPosition")
    for axis, value in zip(_AXES, place, strict=True):
        child(position, axis, value=value, fixed="true")
    child(hand, "handShape", value=shape)
    child(hand, "wristOrientation", **dict(zip("xyzw", xyzw, strict=True)), **{"global": "true"})
