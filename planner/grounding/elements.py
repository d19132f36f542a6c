"""Which elements of a slide or chart a phrase means. Where that is not clear, it means none."""

import colorsys
from collections.abc import Callable, Sequence
from dataclasses import replace

from planner.grounding.instances import by_measure, by_place
from planner.ideas import Phrase, Selection
from planner.scene import Thing
from planner.scene.graphics import DIP, PEAK, Element, Graphic

_HUES = {
    "red": (358, 24),
    "orange": (29, 18),
    "brown": (22, 24),
    "gold": (46, 14),
    "yellow": (54, 18),
    "green": (120, 58),
    "turquoise": (178, 22),
    "blue": (215, 42),
    "purple": (277, 38),
    "pink": (330, 38),
}
"""Each colour's hue, and how far from it the word is still used, in degrees."""
_GREYS = {"black": (0.0, 0.3), "grey": (0.55, 0.38), "white": (1.0, 0.1)}
"""Each one's lightness, and how far from that."""
_LEAST_CHROMA = 0.07
_PALE, _DARK = 0.7, 0.42
_SAME_FIT = 0.12


def pick_elements(
    graphic: Graphic,
    noun: str,
    found: list[Element],
    phrase: Phrase,
    things: Callable[[Phrase], list[Thing]],
    lately: Sequence[Thing],
) -> list[Thing]:
    """`found` are those of the phrase's noun. `things` grounds another phrase, and `lately` has the latest first."""
    selection = phrase.selection
    if selection.colours:
        parts = [one for one in graphic.of_kind("segment") if one.whole in found]
        found = _with_colour([one for one in found if all(one is not part.whole for part in parts)] + parts, selection)
    narrowed = _within(found, phrase, things, either_way=noun in (PEAK, DIP) or all(one.whole for one in found))
    if noun in (PEAK, DIP) and noun not in map(str.lower, graphic.names):
        followed = [one for one in lately[:1] if one in found and one.kind == "line"]
        among = narrowed or followed or found
        return [graphic.extreme(among, highest=noun == PEAK)] if among else []
    found = narrowed or found
    last = next((one for one in lately if one in found), None)
    if selection.other and last:
        index = found.index(last)
        found = found[index + 1 : index + 2] if len(found) > 2 else [one for one in found if one is not last]
    picked = _ranked(list(found), selection, phrase.plural)
    if len(picked) > 1 and not phrase.plural and len({one.noun for one in found}) + (noun in graphic.kinds) > 1:
        return [last] if last in picked and last else []
    return picked


def _within(
    found: list[Element], phrase: Phrase, things: Callable[[Phrase], list[Thing]], either_way: bool
) -> list[Element]:
    """What they share with the first other phrase that picks among them: the bar of "games" and "2021".

    Of two labels, the first keeps all of its elements. But a year on a line chart is on the line named after it, too.
    """
    for other in phrase.selection.within if len(found) > 1 or (found[:1] and found[0].kind == "bar") else ():
        if other.start < phrase.start or other.background or either_way:
            others = [one for one in things(other) if isinstance(one, Element)]
            shared = [one for one in found if one in others or one.whole in others]
            shared += [one for one in others if one.whole in found and one.kind != "point"]
            if shared and shared != found:
                return shared
    return []


def _ranked(found: list[Thing], selection: Selection, plural: bool) -> list[Thing]:
    """By size, place or order: "the two tallest", "the second from the right", "the last"."""
    rank, count = selection.rank, selection.count or 1
    if not found or (plural and not selection.count and rank is None and not selection.places + selection.extremes):
        return found
    ranks = range(-count, 0) if rank == -1 else range(rank or 0, (rank or 0) + count)
    several = plural and not selection.count
    if selection.extremes:
        picks = [by_measure(found, replace(selection, rank=one), several) for one in ranks]
    elif selection.places:
        picks = [by_place(found, str(selection.places[0].value), one, several) for one in ranks]
    else:
        picks = [found if rank is None else found[one : one + 1 or None] for one in ranks]
    return list(dict.fromkeys(thing for pick in picks for thing in pick))


def _with_colour(found: list[Element], selection: Selection) -> list[Element]:
    """Those that the word fits best. In a chart with a red and an orange bar, each could pass for the other."""
    named = [colour for colour in selection.colours if colour in _HUES or colour in _GREYS]
    shade = ("light" in selection.colours) - ("dark" in selection.colours)
    misfits = {one: min((_misfit(one, colour) for colour in named), default=0) for one in found}
    scores = {one: misfit - 4 * shade * _lightness(one) for one, misfit in misfits.items() if misfit <= 1}
    return [one for one, score in scores.items() if score <= min(scores.values()) + _SAME_FIT]


def _lightness(element: Element) -> float:
    return (max(element.colour) + min(element.colour)) / 510


def _misfit(element: Element, colour: str) -> float:
    """0 for the very colour, and over 1 where nobody would call it that."""
    lightness, chroma = _lightness(element), (max(element.colour) - min(element.colour)) / 255
    if colour in _GREYS:
        return abs(lightness - _GREYS[colour][0]) / _GREYS[colour][1] if chroma < 2 * _LEAST_CHROMA else 2
    if chroma < _LEAST_CHROMA:
        return 2
    hue, reach = _HUES[colour]
    off = abs((360 * colorsys.rgb_to_hsv(*element.colour)[0] - hue + 180) % 360 - 180) / reach
    is_dull = lightness < _DARK + 0.1 and chroma < 0.45
    unlike = {
        "pink": lightness < _PALE - 0.1,
        "red": lightness > _PALE or is_dull,
        "orange": is_dull,
        "brown": not is_dull,
    }
    return max(off, 0.9) if unlike.get(colour) else 0.85 * off if off <= 1 else off
