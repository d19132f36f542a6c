"""The `<form>` description."""

import re
from typing import Any

from bml_support.errors import suggest
from schemas.form import HAND_SHAPES, SIDES, Direction, Form, Hand, Stroke, Vector
from schemas.limits import MAX_CENTIMETRES, MAX_POINTS
from schemas.names import FORM_NAMESPACE
from schemas.plan import Screen
from schemas.reader.attributes import Attributes, Log, RefusedValue, choice, flag, number, sha256
from schemas.reader.source import Element, namespace_of
from schemas.space import DIRECTIONS, unit

_centimetres = number(-MAX_CENTIMETRES, MAX_CENTIMETRES)


def read_form(description: Element, log: Log) -> Form | None:
    """`None` if a fault, which is logged, leaves nothing to perform."""
    forms = log.expect(description, "form")
    if len(forms) != 1:
        log.fail(description, "this description needs exactly one <form>")
        return None
    element, namespace = forms[0], namespace_of(forms[0])
    if namespace != FORM_NAMESPACE and namespace.startswith(FORM_NAMESPACE.rpartition(":")[0]):
        log.refuse(element, f"this release reads {FORM_NAMESPACE}, not {namespace}; upgrade imaggen-bml")
    hands = [_hand(child, log) for child in log.expect(element, "hand")]
    sides = [hand.side for hand in hands if hand]
    if not hands or len(set(sides)) < len(sides):
        log.fail(element, "a <form> needs one <hand>, or one for each side")
    with Attributes(element, log) as attributes:
        form = Form(
            hands=tuple(hand for hand in hands if hand),
            together=bool(attributes.get("together", flag)),
            slack=attributes.get("slack", number(0, 1)) or 0.0,
            importance=attributes.get("importance", number(0, 1)),
            picture=attributes.get("picture", str),
            picture_sha256=attributes.get("pictureSha256", sha256),
            object=attributes.get("object", str),
            box=attributes.get("box", _box),
        )
    return form if hands and len(set(sides)) == len(hands) else None


def _hand(element: Element, log: Log) -> Hand | None:
    with Attributes(element, log) as attributes:
        side, grip = attributes.need("side", choice(SIDES)), _grip(attributes)
    strokes = [_stroke(child, log) for child in log.expect(element, "stroke")]
    if not strokes:
        log.fail(element, "a <hand> needs at least one <stroke>")
    return Hand(side, tuple(filter(None, strokes)), **grip) if side and strokes and all(strokes) else None


def _stroke(element: Element, log: Log) -> Stroke | None:
    log.expect(element)
    with Attributes(element, log) as attributes:
        points, smooth = attributes.need("points", _points), bool(attributes.get("smooth", flag))
        start, grip = attributes.reference("start"), _grip(attributes)
        at = attributes.get("at", lambda text: _places(text, points)) or ()
    return Stroke(points, smooth=smooth, start=start, line=element.sourceline, at=at, **grip) if points else None


def _places(text: str, points: tuple[Vector, ...] | None) -> tuple[Vector, ...]:
    places = _points(text)
    if points and len(places) != len(points):
        raise ValueError(f"give one place for each of the stroke's {len(points)} points")
    return places


def _grip(attributes: Attributes) -> dict[str, Any]:
    return {
        "shape": attributes.get("shape", choice(HAND_SHAPES)),
        "palm": attributes.get("palm", _direction),
        "fingers": attributes.get("fingers", _direction),
        "shoulder": attributes.get("shoulder", number(-3, 10)),
    }


def read_vector(text: str) -> Vector:
    parts = re.split(r"\s*,\s*|\s+", text.strip("() "))
    if len(parts) != 3:
        raise ValueError(f"{text} is not three numbers, x,y,z")
    x, y, z = map(_centimetres, parts)
    return (x, y, z)


def read_screen(text: str) -> Screen:
    numbers = [_centimetres(part) for part in text.replace(",", " ").split()]
    if len(numbers) != 6:
        raise ValueError("a screen is its top left and bottom right corners: x,y,z x,y,z")
    x0, y0, z0, x1, y1, z1 = numbers
    if y0 <= y1 or (x0, z0) == (x1, z1):
        raise ValueError("the top left corner of a screen must be above its bottom right corner, and to one side")
    return Screen((x0, y0, z0), (x1, y1, z1))


def _points(text: str) -> tuple[Vector, ...]:
    points = re.sub(r"\s*,\s*", ",", re.sub(r"\)\s*,|;", " ", text)).split()
    if not 0 < len(points) <= MAX_POINTS:
        raise (RefusedValue if points else ValueError)(f"a stroke has from 1 to {MAX_POINTS} points")
    return tuple(map(read_vector, points))


def _direction(text: str) -> Direction:
    direction: Direction
    if text[:1].isalpha():
        words = text.upper().replace("_", " ").split()
        if unknown := next((word for word in words if word not in DIRECTIONS), None):
            raise ValueError(f"unknown direction {unknown}; {suggest(unknown, DIRECTIONS)}")
        direction = " ".join(words)
    else:
        direction = read_vector(text)
    try:
        for side in SIDES:
            unit(direction, side)
    except ZeroDivisionError:
        raise ValueError("this points nowhere") from None
    return direction


def _box(text: str) -> tuple[float, float, float, float]:
    corners = list(map(number(-1e6, 1e6), text.replace(",", " ").split()))
    if len(corners) != 4:
        raise ValueError("a box is four numbers: x0 y0 x1 y1")
    return (corners[0], corners[1], corners[2], corners[3])
