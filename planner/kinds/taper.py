"""A thing that narrows, widens or swells."""

from planner.forms.tapers import TAPERS, taper
from planner.ideas import PRESENT, SHAPE, SIZE, TAPER, Idea
from planner.kinds.kind import Depict, Kind, Referents, labelled


def _depict(idea: Idea, found: Referents) -> Depict:
    return labelled(found.things, lambda manner: taper(str(idea.value), downwards=idea.course == "down"))


KIND = Kind(
    name=TAPER,
    depict=_depict,
    values=TAPERS,
    quick_stroke=0.9,
    quick_hold=0.3,
    draws=True,
    priority=1.2,
    in_paper=SHAPE,
    carries=(SIZE, PRESENT),
)
