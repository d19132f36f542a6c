"""Masks of known shapes, and of random ones."""

import cv2
import numpy as np

from planner.scene import Thing


def mask_of(*polygons, size=(500, 500)):
    canvas = np.zeros(size, np.uint8)
    for polygon in polygons:
        cv2.fillPoly(canvas, [np.rint(polygon).astype(np.int32)], 1)
    return canvas > 0


def thing_of(*polygons, size=(500, 500)):
    return as_thing(mask_of(*polygons, size=size))


def as_thing(mask):
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    return Thing("thing", (x, y, x + width, y + height), 1.0, mask)


def box(x0, y0, x1, y1):
    return np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], float)


def oval(x, y, half_width, half_height=None, corners=90):
    angles = np.arange(corners) * 2 * np.pi / corners
    return np.column_stack([x + half_width * np.sin(angles), y - (half_height or half_width) * np.cos(angles)])


def turned(polygon, degrees):
    """Clockwise as a picture is seen, about the middle of the default canvas."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return (np.asarray(polygon, float) - 250) @ np.array([(cos, sin), (-sin, cos)]) + 250


def random_mask(seed):
    """A few ovals, bars and spikes, which may be tiny, thin or apart; one in three is symmetric."""
    random = np.random.default_rng(seed)
    polygons = []
    for _ in range(random.integers(1, 6)):
        x, y = random.uniform(170, 330, 2)
        piece = oval(x, y, *np.exp(random.uniform(0.5, 5, 2)), corners=random.choice([3, 4, 40]))
        polygons.append(turned(piece, random.choice([0, random.uniform(0, 360)])))
    mask = mask_of(*polygons)
    return mask | mask[:, ::-1] if seed % 3 == 0 else mask


TRIANGLE = np.array([(250, 80), (430, 380), (70, 380)], float)
TREE = (oval(250, 170, 130), box(225, 250, 275, 470))
LAMP = ([(200, 40), (300, 40), (370, 190), (130, 190)], box(243, 190, 257, 430), box(170, 430, 330, 460))
HOUSE = ([(250, 60), (450, 230), (50, 230)], box(110, 230, 390, 440))
STAR = 250 + (oval(0, 0, 220, corners=10) * np.resize([1, 0.4], 10)[:, None])
ANIMAL = (
    oval(270, 250, 130, 65),
    box(170, 280, 192, 460),
    box(345, 280, 367, 460),
    [(150, 240), (60, 50), (85, 40), (200, 205)],
)
