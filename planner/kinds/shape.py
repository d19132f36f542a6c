"""A thing's shape: from the picture, or as the words name it."""

from functools import partial

from planner import forms
from planner.forms import Manner
from planner.forms.screen import draw_course
from planner.ideas import PATH, POSITION, PRESENT, SHAPE, SIZE, TAPER, Idea, Told
from planner.kinds.kind import Depict, Kind, Referents, labelled
from planner.scene.graphics import Element


def _depict(idea: Idea, found: Referents) -> Depict | None:
    name = idea.value if isinstance(idea.value, str) else None
    noun = idea.subject.nouns[-1] if idea.subject and idea.subject.nouns else ""
    # "She leans forward" tells of a person's shape, but does not ask for her outline.
    spared = idea.told is Told.STATED and idea.subject and idea.subject.person and name
    if found.things and isinstance(line := found.things[0], Element) and line.path is not None:
        return partial(draw_course, line)
    if found.things and not spared:
        thing, said = found.things[0], name if idea.told is Told.STATED else None
        return lambda manner: forms.shape(thing, manner, found.rivals, in_front=found.in_front(thing), said=said)
    if name:
        return labelled(found.things, lambda manner: forms.named_shape(name, manner, noun))
    # A picture that lacks the thing says that it is not there, so its class does not stand in for it.
    model = idea.likeness or ("" if found.pictured else noun)
    if model and (typical := forms.typical_shape(model, Manner())):
        return lambda manner: forms.typical_shape(model, manner) or typical
    return None


KIND = Kind(
    name=SHAPE,
    depict=_depict,
    values=forms.SHAPES,
    draws=True,
    quick_stroke=0.8,
    quick_hold=0.25,
    in_paper=SHAPE,
    carries=(SIZE, POSITION, PRESENT, PATH, TAPER),
)
