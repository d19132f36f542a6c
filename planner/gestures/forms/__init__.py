"""From things in a picture, or from words, to what the hands do."""

from planner.gestures.forms.arrangements import ARRANGEMENTS, arrangement, named_arrangement, ranks
from planner.gestures.forms.manner import Depiction, Manner
from planner.gestures.forms.named import SHAPES, named_shape
from planner.gestures.forms.places import PLACES, place_of, point
from planner.gestures.forms.shapes import belies, shape
from planner.gestures.forms.sizes import SIZES, size, size_of

__all__ = [
    "ARRANGEMENTS",
    "PLACES",
    "SHAPES",
    "SIZES",
    "Depiction",
    "Manner",
    "arrangement",
    "belies",
    "named_arrangement",
    "named_shape",
    "place_of",
    "point",
    "ranks",
    "shape",
    "size",
    "size_of",
]
