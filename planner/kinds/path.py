"""Where something goes: up, across, round, through."""

from functools import partial

from planner.forms.paths import PATHS, TRENDS, path, trend
from planner.forms.prototypes import is_graph
from planner.ideas import PATH, PRESENT, Idea
from planner.kinds.kind import Depict, Kind, Referents, labelled


def _depict(idea: Idea, found: Referents) -> Depict | None:
    subject = idea.subject and (idea.subject.antecedent or idea.subject)
    if (
        idea.subject
        and subject
        and idea.value in TRENDS
        and any(map(is_graph, subject.nouns or subject.text.split()[-1:]))
    ):
        legs = [one for one in idea.subject.ideas if one.kind == PATH and one.value in TRENDS and not one.negated]
        if any(leg.start < idea.start for leg in legs):
            return None  # The gesture for the first leg goes on through this one.
        return labelled(found.things, partial(trend, [str(leg.value) for leg in legs or [idea]]))
    return labelled(found.things, partial(path, str(idea.value)))


KIND = Kind(name=PATH, depict=_depict, values=PATHS, quick_stroke=0.8, quick_hold=0.25, draws=True, carries=(PRESENT,))
