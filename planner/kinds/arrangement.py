"""How several things are laid out."""

from functools import partial

from planner import forms
from planner.ideas import ARRANGEMENT, POSITION, PRESENT, Idea, Told
from planner.kinds.kind import Depict, Kind, Referents, every, labelled


def _depict(idea: Idea, found: Referents) -> Depict | None:
    things = found.things
    if idea.value in ("rows", "columns"):
        return labelled(things, partial(forms.ranks, things, idea.value == "columns", idea.count))
    if idea.value in forms.SHAPES and idea.value not in forms.ARRANGEMENTS:  # "The geese form a V."
        drawn = partial(forms.named_shape, str(idea.value))
        return partial(forms.arrangement, things) if len(things) > 2 else labelled(things, drawn)
    pictured = idea.told is not Told.STATED or idea.value is None
    if pictured and len(things) > 1 and idea.value not in ("pile", "stack"):  # The centres of a pile look scattered.
        return partial(forms.arrangement, things)
    return labelled(things, partial(forms.named_arrangement, idea.value)) if isinstance(idea.value, str) else None


KIND = Kind(
    name=ARRANGEMENT,
    depict=_depict,
    values=(*forms.ARRANGEMENTS, "rows", "columns"),
    draws=True,
    quick_stroke=0.8,
    in_paper=ARRANGEMENT,
    pick=every,
    collective=True,
    carries=(POSITION, PRESENT),
)
