"""Several phrases may name one place on a chart together, as in "Bikes peaked in April". It is pointed at once."""

from itertools import product

from planner.grounding import Grounder
from planner.ideas import Phrase, Sentence
from planner.scene import Thing
from planner.scene.boxes import share_inside
from planner.scene.graphics import DIP, PEAK, Element

_MOST_WORDS_BETWEEN = 3
"""A series that is named further ahead of its place is a topic of its own, and there is time to point at both."""


def each_place_once(
    named: dict[Phrase, list[Thing]], sentence: Sentence, grounder: Grounder
) -> dict[Phrase, list[Thing]]:
    """The label of a point or a bar stands for the peak or dip that is there, and for the series named just before."""
    extremes = [phrase for phrase in sentence.phrases if phrase.nouns in ((PEAK,), (DIP,))]
    places = [phrase for phrase, things in named.items() if phrase not in extremes and _is_place(phrase, things)]
    kept, namings = dict(named), [(place, place) for place in places]
    for extreme, place in product(extremes, places):
        there = [thing for thing in named[place] if any(_coincide(thing, one) for one in grounder.things(extreme))]
        # In "peaked in March" the words say where, even if the line is higher somewhere else.
        if there or _words_between(extreme, place, sentence) in (["in"], ["at"], ["around"]):
            kept.pop(extreme, None)
            kept[place] = there or named[place]
            namings.append((extreme, place))
    listed = {one for phrase in sentence.phrases if phrase.partners for one in (phrase, *phrase.partners)}
    for series, (naming, place) in product(named.keys() - listed - set(places), namings):
        between = _words_between(series, naming, sentence)
        if between is not None and len(between) <= _MOST_WORDS_BETWEEN and _lies_on(kept[place], named[series]):
            kept.pop(series, None)
    return kept


def _is_place(phrase: Phrase, things: list[Thing]) -> bool:
    """It is the lines' points at a label of the axis, or the one bar that a label has in common with another phrase."""
    kinds = [thing.kind if isinstance(thing, Element) else None for thing in things]
    return set(kinds) == {"point"} or (kinds in (["bar"], ["segment"]) and bool(phrase.selection.within))


def _coincide(one: Thing, other: Thing) -> bool:
    """A line's highest pixel is seldom exactly above its label."""
    if isinstance(one, Element) and isinstance(other, Element) and one.kind == other.kind == "point":
        return one.whole is other.whole and share_inside(one.box, other.box) > 0
    return one is other


def _lies_on(place: list[Thing], series: list[Thing]) -> bool:
    return all(one in series or (isinstance(one, Element) and one.whole in series) for one in place)


def _words_between(first: Phrase, second: Phrase, sentence: Sentence) -> list[str] | None:
    """`None` if they come the other way round."""
    return sentence.text[first.end : second.start].lower().split() if first.focus < second.focus else None
