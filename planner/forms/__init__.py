"""From things in a picture, or from words, to what the hands do."""

from planner.forms.arrangements import ARRANGEMENTS, arrangement, named_arrangement, ranks
from planner.forms.manner import Depiction, Manner
from planner.forms.named import SHAPES, named_shape, typical_shape
from planner.forms.places import PLACES, place_of, point
from planner.forms.shapes import shape
from planner.forms.sizes import SIZES, size

__all__ = [
    "ARRANGEMENTS",
    "PLACES",
    "SHAPES",
    "SIZES",
    "Depiction",
    "Manner",
    "arrangement",
    "named_arrangement",
    "named_shape",
    "place_of",
    "point",
    "ranks",
    "shape",
    "size",
    "typical_shape",
]
