"""Greta's library of gestures, in which a stroke is a list of wrist waypoints."""

from pathlib import Path

import numpy as np
from lxml import etree
from scipy.spatial.transform import Rotation

from realizer.export.markup import Element, child, document
from realizer.export.sampling import Sampler, hand_shapes, spread
from realizer.export.score import Act
from schemas import InputError
from schemas.space import ARM_LENGTH, sign

HAND_SHAPES = {
    "RELAXED": "relax", "POINT": "FORM_POINT1", "FLAT": "FORM_OPEN", "OPEN": "FORM_OPENAPART", "CUP": "bend_curved",
    "FIST": "FORM_FIST", "PINCH": "symbol_1_closed", "RING": "closed_inside", "THUMB": "number_one_ok",
    "TWO": "FORM_2APART", "THREE": "FORM_3APART", "FOUR": "open_thumbin",
}  # fmt: skip
MAX_BYTES = 100_000_000

WAYPOINT_RATE = 20
"""Waypoints have no times. Greta gives every step under a tenth of an arm's length the same 0.164 s, and squeezes
them to fit the stroke but never stretches them. Many short steps thus keep our timing, even for a slow voice."""

_SHOULDER_HEIGHT = 0.528
"""Above the hanging elbow, where Greta's vertical axis starts, in arm lengths."""
_LEAST_STEP = 0.02
"""Greta turns the chest with each step of a wrist, 170 times as far if the step is under 1 cm. In arm lengths."""
_AXES = ("horizontalLocation", "verticalLocation", "frontalLocation")


def read_gestuary(path: Path | str | None) -> Element:
    """The user's gestuary, or a new one."""
    if path is None:
        root = etree.Element("gestuary")
        # Greta looks for its rest pose here first, and the default character's gestuary has none.
        phase = child(child(root, "gesture", category="rest", id="along"), "phase")
        for side in ("LEFT", "RIGHT"):
            _add_hand(phase, side, np.array([0.42, -0.44, 0.1]), "relax", np.array([0.0, 0.0, 0.0, 1.0]))
        return root
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"a gestuary may have {MAX_BYTES // 10**6} MB at most", path)
        root = etree.fromstring(data, etree.XMLParser(remove_blank_text=True, resolve_entities="internal"))
    except OSError as error:
        raise InputError(f"cannot read the gestuary: {error.strerror}", path) from error
    except etree.XMLSyntaxError as error:
        raise InputError(f"this is not well-formed XML: {error.msg}", path, error.lineno) from error
    if etree.QName(root).localname.lower() != "gestuary":
        raise InputError(f"this is not a Greta gestuary: its root is <{etree.QName(root).localname}>", path)
    return root


def with_gestures(root: Element, gestures: dict[str, Act], sampler: Sampler) -> str:
    """The gestuary with an entry for each lexeme, in place of any from an earlier export."""
    names = {f"gesture={lexeme}".lower() for lexeme in gestures}
    for entry in root.findall("{*}gesture"):
        if f"{entry.get('category')}={entry.get('id')}".lower() in names:
            root.remove(entry)
    for lexeme, act in gestures.items():
        times = spread(act.times["strokeStart"], act.times["strokeEnd"], WAYPOINT_RATE)
        entry = child(root, "gesture", category="gesture", id=lexeme)
        phases = [child(entry, "phase") for _ in times]
        for side in act.sides:
            wrist = sampler.wrist(side, times)
            places = _without_small_steps(wrist.points * [sign(side), 1, 1] / ARM_LENGTH + [0, _SHOULDER_HEIGHT, 0])
            # Greta's unturned hand hangs, with its thumb forward.
            turns = Rotation.from_matrix(wrist.rotations) * Rotation.from_euler("z", 90 * sign(side), degrees=True)
            shapes = hand_shapes(act.events, side, times)
            for phase, place, shape, turn in zip(phases, places, shapes, turns.as_quat(canonical=True), strict=True):
                _add_hand(phase, side, place, HAND_SHAPES[shape], turn)
    return document(root)


def _without_small_steps(places: np.ndarray) -> np.ndarray:
    """Let the wrist stay where it is, seen from above, until it has far enough to go."""
    steady = places.copy()
    for index in range(1, len(steady)):
        if np.abs(steady[index, ::2] - steady[index - 1, ::2]).max() < _LEAST_STEP:
            steady[index, ::2] = steady[index - 1, ::2]
    return steady


def _add_hand(phase: Element, side: str, place: np.ndarray, shape: str, xyzw: np.ndarray) -> None:
    hand = child(phase, "hand", side=side)
    position = child(hand, "uniformPosition")
    for axis, value in zip(_AXES, place, strict=True):
        child(position, axis, value=value, fixed="true")
    child(hand, "handShape", value=shape)
    child(hand, "wristOrientation", **dict(zip("xyzw", xyzw, strict=True)), **{"global": "true"})
