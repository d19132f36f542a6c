"""Seeded talks of any length, with random drawings, sizes, pointings, everyday gestures and beats."""

import math
import random
import re

from schemas import Block, Form, Gesture, Hand, Mark, Plan, Pointing, Speech, Stroke, SyncRef

OPENINGS = ("Visitors always remember", "Older pictures clearly show", "Nobody here expected", "Our guide described")
THINGS = ("the bridge", "a window", "the fountain", "that lantern", "the doorway", "a statue", "the garden")
ENDINGS = ("which you can see from the square", "as it has been for many years", "and it is still the same today")
ADVERBS = ("just", "quite", "nearly", "much", "roughly", "rather", "almost", "simply", "even", "only")


def talk(seed: int, sentences: int, brief: bool = False) -> Plan:
    """Each sentence has one gesture and a few beats, and lasts about six seconds; a brief one, three."""
    rng, behaviors = random.Random(seed), []
    for number in range(sentences):
        opening = f"{rng.choice(OPENINGS)} {rng.choice(THINGS)} "
        ending = f"{rng.choice(ADVERBS)} so." if brief else f"like this, {rng.choice(ENDINGS)}."
        text, name = opening + ending, f"s{number}"
        stressed = [word.start() for word in re.finditer(r"\w{5,}", text)]
        marks = (Mark("show", len(opening)), *(Mark(f"w{offset}", offset) for offset in stressed))
        behaviors += [Speech(id=name, text=text, marks=marks), gesture(rng, f"g{number}", SyncRef(name, "show"))]
        behaviors += [
            Gesture(id=f"b{number}{mark.id}", lexeme="BEAT", sync={"strokeStart": SyncRef(name, mark.id, -0.1)})
            for mark in marks[1:]
        ]
    return Plan((Block("talk", tuple(behaviors)),))


def gesture(rng: random.Random, name: str, start: SyncRef) -> Gesture | Pointing:
    sync, kind = {"strokeStart": start}, rng.choice(("outline", "outline", "symmetric", "size", "point", "everyday"))
    if kind == "point":
        return Pointing(id=name, target=rng.choice(("LEFT", "RIGHT", "TOP_LEFT", "BOTTOM_RIGHT")), sync=sync)
    if kind == "everyday":
        return Gesture(id=name, lexeme=rng.choice(("WAVE", "SHRUG", "OFFER", "NEGATE", "COUNT", "ME")), sync=sync)
    if kind == "size":
        hand = Hand("LEFT", (Stroke(((rng.uniform(6, 35), -18, 33),)),), shape="FLAT", palm="IN")
        return Gesture(id=name, lexeme="SIZE", sync=sync, form=Form((hand, hand.mirrored())))
    if kind == "symmetric":
        points = tuple((rng.uniform(5, 26), y, 45) for y in (5, -7, -19, -30))
        hand = Hand("LEFT", (Stroke(points, smooth=rng.random() < 0.5),), shape="POINT")
        return Gesture(id=name, lexeme="TRACE", sync=sync, form=Form((hand, hand.mirrored()), together=True))
    hand = outline(rng)
    return Gesture(id=name, lexeme="TRACE", sync=sync, form=Form((rng.choice((hand, hand.mirrored())),)))


def outline(rng: random.Random) -> Hand:
    count, centre = rng.randint(3, 7), (rng.uniform(0, 15), rng.uniform(-16, -6))
    corners = [(rng.uniform(9, 20), 2 * math.pi * (n + rng.uniform(-0.2, 0.2)) / count) for n in range(count)]
    points = [(centre[0] + r * math.sin(angle), centre[1] + r * math.cos(angle), 45.0) for r, angle in corners]
    return Hand("LEFT", (Stroke((*points, points[0]), smooth=rng.random() < 0.4),), shape="POINT")
