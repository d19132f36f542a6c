"""Edits of a gesture's form. Each returns the file's new bytes."""

import math
import re
from dataclasses import replace

import numpy as np

from bml_agent.studio.document import Document
from bml_agent.studio.markup import Tag
from realizer.schedule.timeline import Event
from schemas import Block, Form, Hand, InputError, format_block
from schemas.form import Vector
from schemas.pace import SAME_POINT
from schemas.plan import Gesture, Manual
from schemas.sync import format_number

_NUMBER = re.compile(r"[^\s,;()]+")


def editable_form(event: Event) -> Form | None:
    """The form as the file has it; or else the one that plays, in round numbers that are fit to be written there."""
    if isinstance(event.behavior, Manual) and event.behavior.form:
        return event.behavior.form
    if not event.form:
        return None
    hands = (hand.mapped(_rounded) for hand in event.form.hands)
    hands = (replace(h, fingers=_rounded(h.fingers)) if isinstance(h.fingers, tuple) else h for h in hands)
    return replace(event.form, hands=tuple(hands))


def move_point(document: Document, id: str, hand: int, stroke: int, point: int, to: Vector) -> bytes:
    """Other points of that hand in the same place go along, so that a closed outline stays closed."""
    hands = list(_form(document, id).hands)
    old = hands[hand].strokes[stroke].points[point]
    hands[hand] = hands[hand].mapped(lambda p: _rounded(to, 2) if math.dist(p, old) < SAME_POINT else p)
    return _write(document, id, hands)


def resize(document: Document, id: str, factor: float) -> bytes:
    """Scale the paths of both hands about their middle."""
    hands = _form(document, id).hands
    points = np.array([point for hand in hands for stroke in hand.strokes for point in stroke.points])
    middle = (points.min(axis=0) + points.max(axis=0)) / 2

    def scaled(point: Vector) -> Vector:
        return _rounded(middle + factor * (np.array(point) - middle))

    return _write(document, id, [hand.mapped(scaled) for hand in hands])


def set_shape(document: Document, id: str, hand: int, shape: str) -> bytes:
    hands = list(_form(document, id).hands)
    strokes = tuple(replace(stroke, shape=stroke.shape and shape) for stroke in hands[hand].strokes)
    hands[hand] = replace(hands[hand], shape=shape, strokes=strokes)
    return _write(document, id, hands)


def _form(document: Document, id: str) -> Form:
    if not (form := editable_form(document.event(id))):
        raise InputError(f"{id} does not move the hands")
    return form


def _rounded(point: Vector | np.ndarray, digits: int = 1) -> Vector:
    x, y, z = (round(float(value), digits) for value in point)
    return (x, y, z)


def _write(document: Document, id: str, hands: list[Hand]) -> bytes:
    event = document.event(id)
    behavior, form = event.behavior, replace(_form(document, id), hands=tuple(hands))
    assert isinstance(behavior, Manual)
    if behavior.form:
        for tag, old, new in zip(document.hands(event), behavior.form.hands, hands, strict=True):
            _update(document, tag, old, new)
    else:
        tag = document.tag(event)
        lines = format_block(Block("b", (Gesture(id="g", lexeme="G", form=form),))).splitlines()[2:-2]
        document.append(tag, [re.sub(r"(</?)(?=description)", rf"\g<1>{tag.prefix}", line[4:]) for line in lines])
    return document.checked({id: replace(behavior, form=form)})


def _update(document: Document, tag: Tag, old: Hand, new: Hand) -> None:
    """Touch only the numbers and shapes that differ."""
    if new.shape and new.shape != old.shape:
        document.set(tag, "shape", new.shape)
    for stroke, before, after in zip(tag.named("stroke"), old.strokes, new.strokes, strict=True):
        if after.shape and after.shape != before.shape:
            document.set(stroke, "shape", after.shape)
        numbers = _NUMBER.finditer(document.text, *stroke.values["points"])
        for number, was, now in zip(numbers, np.ravel(before.points), np.ravel(after.points), strict=False):
            if now != was:
                document.replace(*number.span(), format_number(now))
