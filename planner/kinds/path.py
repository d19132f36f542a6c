"""Where something goes: up, across, round, through."""

from functools import partial

from planner.forms.paths import PATHS, path
from planner.ideas import PATH, PRESENT, Idea
from planner.kinds.kind import Depict, Kind, Referents, labelled


def _depict(idea: Idea, found: Referents) -> Depict:
    return labelled(found.things, partial(path, str(idea.value)))


KIND = Kind(name=PATH, depict=_depict, values=PATHS, quick_stroke=0.8, quick_hold=0.25, draws=True, carries=(PRESENT,))
