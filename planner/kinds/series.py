"""Things that get smaller and smaller, or bigger and bigger; and steps."""

from functools import partial

from planner.forms import place_of
from planner.forms.series import SERIES as NAMES
from planner.forms.series import series
from planner.ideas import ARRANGEMENT, PRESENT, SERIES, SIZE, Idea
from planner.kinds.kind import Depict, Kind, Referents, every, labelled


def _depict(idea: Idea, found: Referents) -> Depict:
    """The hand runs the way that the things do in the picture, and otherwise to the right."""
    by_size = sorted(found.things, key=lambda thing: thing.mask.sum(), reverse=idea.value == "shrinking")
    leftwards = len(by_size) > 1 and place_of(by_size[-1:])[0] < place_of(by_size[:1])[0]
    return labelled(found.things, partial(series, str(idea.value), "left" if leftwards else "right"))


KIND = Kind(
    name=SERIES,
    depict=_depict,
    values=NAMES,
    draws=True,
    priority=1.2,
    in_paper=ARRANGEMENT,
    pick=every,
    carries=(SIZE, ARRANGEMENT, PRESENT),
)
