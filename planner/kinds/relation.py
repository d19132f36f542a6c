"""One thing on, in or beside another."""

from functools import partial

from planner.forms.relations import RELATIONS, relation
from planner.ideas import POSITION, RELATION, Idea
from planner.kinds.kind import Depict, Kind, Referents, as_many_as_named, labelled


def _depict(idea: Idea, found: Referents) -> Depict:
    return labelled(found.things, partial(relation, str(idea.value)))


KIND = Kind(
    name=RELATION,
    depict=_depict,
    values=RELATIONS,
    quick_stroke=0.55,
    quick_hold=0.4,
    priority=0.85,
    in_paper=POSITION,
    pick=as_many_as_named,
)
