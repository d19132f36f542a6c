"""Remembering what a model made of a picture, so that it reads each picture once."""

from collections.abc import Callable
from functools import lru_cache, wraps

from bml_support.cache import Arrays, cached
from bml_support.models import model_identity
from bml_support.picture import Picture
from planner.scene.networks.sessions import FORMAT

PICTURES_KEPT = 4
"""Each model's work on this many pictures stays in memory."""

Look = Callable[[Picture, int], Arrays]
"""Reads a picture at a size, in pixels."""


def remembered(job: str) -> Callable[[Look], Look]:
    """Keep a function's results in memory, and in the cache."""

    def decorate(look: Look) -> Look:
        @lru_cache(2 * PICTURES_KEPT)  # Each may have a close-up beside it.
        @wraps(look)
        def recall(picture: Picture, edge: int) -> Arrays:
            return cached(("look", FORMAT, model_identity(job), picture.digest, edge), lambda: look(picture, edge))

        return recall

    return decorate
