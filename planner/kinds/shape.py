"""A thing's shape: from the picture, or as the words name it."""

from functools import partial

from planner import forms
from planner.ideas import POSITION, SHAPE, SIZE, Idea, Told
from planner.kinds.kind import Depict, Kind, Referents, labelled

_OPEN_ENDED = ("curve", "long", "tall")
"""Names that leave much to the picture."""


def _depict(idea: Idea, found: Referents) -> Depict | None:
    name, stated = idea.value, idea.told is Told.STATED
    if found.things and (not stated or name is None or name in _OPEN_ENDED):
        name = (idea.course or name) if stated else None
        if not (isinstance(name, str) and forms.contradicts(found.things[0], name)):
            return partial(forms.shape, found.things[0], neighbours=found.rivals)
    return labelled(found.things, partial(forms.named_shape, name)) if isinstance(name, str) else None


KIND = Kind(name=SHAPE, depict=_depict, draws=True, carries=(SIZE, POSITION))
