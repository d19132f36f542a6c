"""From tagged words to ideas, with what a tag leaves open: the measure, the side, the count, the shape's name."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from planner.ideas import ARRANGEMENT, COUNT, EMBLEM, PATH, POSITION, PRESENT, RELATION, SHAPE, SIZE, TAPER, Idea, Told
from planner.language.nouns import singular
from planner.readers.deixis import find_fixed, frame_of
from planner.readers.lengths import lengths, number
from planner.readers.syntax import is_finite, subject_of, words_of
from planner.readers.tags import TAGS, TaggedWord
from planner.readers.vocabulary import ENDS, by_word, word_set

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_NAMED_SHAPES = by_word(
    ball="ball balls sphere spheres spherical globe globular orb plump bulbous chubby tubby",
    oval="oval elliptical ellipse egg",
    square="square squares squared",
    box="box boxy cube cubes cubic blocky shoebox",
    triangle="triangle triangles triangular wedge",
    cone="cone conical",
    pyramid="pyramid pyramidal",
    dome="dome domed domes hemisphere hump mound convex",
    bend="bent bend bends crooked kink hooked",
    crescent="crescent sickle",
    diamond="diamond rhombus",
    pentagon="pentagon pentagonal",
    hexagon="hexagon hexagons hexagonal",
    octagon="octagon octagonal",
    cylinder="cylinder cylindrical tube tubular barrel drum",
    star="star",
    heart="heart",
    cross="cross",
    **{letter: letter.lower() for letter in "LSTUV"},
)
_NAMED_ARRANGEMENTS = by_word(
    columns="columns stacks",
    column="column vertically",
    grid="grid lattice array chequerboard checkerboard criss",
    arc="arc semicircle horseshoe",
    pile="pile piled piles heap heaped heaps mound",
)
_PLACE_WORDS = by_word(
    left="left leftmost port",
    right="right rightmost starboard",
    top="top topmost upper uppermost high up overhead above summit tip peak apex crest crown",
    bottom="bottom lower lowest low down below base foot feet ground under underneath beneath",
    middle="middle centre center central heart",
    foreground="foreground front",
    background="background distance back rear end horizon",
)
_ORDINALS = by_word(**{"1": "first firstly", "2": "second secondly", "3": "third thirdly", "4": "fourth", "5": "fifth"})
_LAYERS = word_set(
    "layer slice slices mattress ice snow crust book steak sole soles top slab cushion lid coat carpet rug floor base"
)
_FURNITURE = word_set("shelf shelves wardrobe cupboard drawer drawers cabinet desk room stage cave seat sofa counter")
_UPRIGHT = word_set("neck leg stem stalk trunk pole mast chimney spire ladder curtain dress skirt coat gown boot")
"""Their length is a height."""
_LOW_ENDS = word_set("base bottom foot feet hem ankle cuff roots down downward downwards")
_INTENSIFIERS = word_set("very really so extremely incredibly")
_NO_PLACE = re.compile(r"^from here,|\bt?here (?:you|we) (?:go|are)\b(?! \w)", re.IGNORECASE)
"""Wordings whose "here" or "there" points at nothing."""
_TWICE = re.compile(r"(\w+) (?:by|to) \1\b", re.IGNORECASE)
"""As in "side by side" and "end to end"."""
_MEASURE_GAP = 16
"""The most letters between a word of size and its measure, as in "a height of nearly 60 m"."""
_HANDY_CENTIMETRES = 50
"""A longer measure is not shown where the words stress how small it is: "only two metres wide"."""
_MOST_FINGERS = 5
_SLIGHT_EMBLEMS, _SLIGHT = ("thanks", "me", "you", "we", "all"), 0.85
"""These keep only that share of their strength, so "Hi, thanks for coming" gets its wave."""


def find_ideas(doc: "Doc", tagged: Sequence[TaggedWord]) -> list[Idea]:
    """Those of the fixed wordings and of the tagged words, in the order of the text. They have no subjects yet."""
    fixed, ideas = find_fixed(doc), []
    for word in tagged:
        if word.tag == "here" and any(word.start in range(*one.span()) for one in _NO_PLACE.finditer(doc.text)):
            continue
        kind, value, _, axis = TAGS[word.tag]
        idea = Idea(kind, Told.STATED, value, axis, word.start, word.end, word.start, strength=word.certainty)
        wording = next((one for one in fixed if one.start < word.end and word.start < one.end), None)
        if wording and wording.kind == kind and _says_no_more(word, wording, doc):
            fixed[fixed.index(wording)] = replace(wording, strength=max(wording.strength, word.certainty))
        elif wording and wording.told is Told.WITHHELD and wording.strength:
            continue  # The "tall" of "this tall" states nothing.
        elif detailed := _DETAILS.get(kind, lambda idea, *_: idea)(idea, word.tag, words_of(idea, doc)):
            ideas.append(detailed)
            if wording and kind != EMBLEM and (wording.told is not Told.STATED or kind == PATH):
                fixed.remove(wording)
    # A "here" that the tagger passes over is where the speaker is, or no place at all.
    fixed = [idea for idea in fixed if idea.strength or idea.told is Told.STATED]
    return sorted([*fixed, *_with_lists_joined(ideas)], key=lambda idea: idea.start)


def _says_no_more(word: TaggedWord, wording: Idea, doc: "Doc") -> bool:
    """The tag only confirms the wording: "on the left", "the shape of", "how big"."""
    return wording.kind in (POSITION, PRESENT) or word.tag == "outline" or words_of(wording, doc)[0].lower_ == "how"


def _size(idea: Idea, tag: str, words: "Span") -> Idea:
    doc = words.doc
    nouns = {word.lower_ for word in doc}
    if idea.axis == "thick" and nouns & _LAYERS:
        idea = replace(idea, axis="layer", value="small")
    if idea.axis == "deep" and nouns & _FURNITURE:
        idea = replace(idea, axis="far")
    if idea.axis == "long" and singular((_described(words) or words[0]).lower_) in _UPRIGHT:
        idea = replace(idea, axis="tall")
    if words.start and words[0].nbor(-1).lower_ in _INTENSIFIERS and idea.axis != "layer":
        idea = replace(
            idea, value={"large": "huge", "small": "small" if idea.axis else "tiny"}.get(str(idea.value), idea.value)
        )
    for measure in lengths(doc.text):
        if max(measure.start - idea.end, idea.start - measure.end) > _MEASURE_GAP:
            continue
        between = (word for word in doc[words.end :] if word.idx < measure.start)
        if words.root.dep_ == "amod" and any(map(is_finite, between)):  # "The largest boat is 30 m long."
            continue
        if tag in ("low", "narrow", "short", "thin", "small", "tiny") and measure.centimetres > _HANDY_CENTIMETRES:
            continue
        start, end = min(idea.start, measure.start), max(idea.end, measure.end)
        return replace(
            idea, value=measure.centimetres, axis=idea.axis or measure.axis, start=start, end=end, anchor=start
        )
    return idea


def _described(adjective: "Span") -> "Token | None":
    """The neck of "a long neck" and of "its neck is long"."""
    return adjective.root.head if adjective.root.dep_ == "amod" else subject_of(adjective.root)


def _shape(idea: Idea, tag: str, words: "Span") -> Idea:
    name = _looked_up(_NAMED_SHAPES, words) or idea.value
    likeness = singular(re.split(r"\W", words.text.lower())[0]) if tag == "figure" and not name else None
    return replace(idea, value=name, likeness=likeness)


def _arrangement(idea: Idea, tag: str, words: "Span") -> Idea:
    for twice in _TWICE.finditer(words.doc.text):
        if twice.start() <= idea.start < twice.end():
            idea = replace(idea, start=twice.start(), end=twice.end())
    value = _looked_up(_NAMED_ARRANGEMENTS, words) if tag != "row" else None
    if value == "pile" and {"high", "top"} & {word.lower_ for word in words.doc[words.end : words.end + 3]}:
        value = "stack"  # "Piled three high" is tidier than a heap.
    before = words.doc[max(words.start - 3, 0) : words.start]
    counts = [round(number(word.text)) for word in before if word.like_num]
    if counts and counts[0] > 1 and (tag == "rows" or words.text.lower() in ("rows", "lines", "columns", "stacks")):
        return replace(
            idea, value="columns" if words.text.lower() in ("columns", "stacks") else "rows", count=counts[0]
        )
    return replace(idea, value=value or idea.value)


def _position(idea: Idea, tag: str, words: "Span") -> Idea | None:
    if tag == "here":
        return replace(idea, told=Told.WITHHELD) if words.text.lower() in ("here", "there") else None
    if words.text.lower() in ENDS and words.root.dep_.startswith("nsubj"):
        return None  # "The top of the tower" is a thing.
    before = words.doc[max(words.start - 2, 0) : words.end]
    value = _looked_up(_PLACE_WORDS, words)
    row = _PLACE_WORDS.get(before[-2].lower_) if len(before) > 1 else None
    if value in ("left", "right") and row in ("top", "bottom"):
        value = f"{row} {value}"
    return replace(idea, value=value, frame=frame_of(before.text)) if value else None


def _path(idea: Idea, tag: str, words: "Span") -> Idea | None:
    if tag == "down" and words.start and words[0].nbor(-1).lower_ in ("lying", "sitting"):
        return None  # A posture, in which nothing moves.
    if tag != "turn":
        return idea
    if words.text.lower() == "left" and any(word.dep_ == "nsubj" and word.tag_ == "PRP" for word in words.root.lefts):
        return None  # "We left at dawn."
    near = words.doc[words.start : words.end + 4]
    side = next((word.lower_ for word in near if word.lower_ in ("left", "right")), None)
    return (
        replace(idea, value=side, frame=frame_of(words.doc[max(words.start - 1, 0) : near.end].text)) if side else None
    )


def _relation(idea: Idea, tag: str, words: "Span") -> Idea:
    side = words.text.lower()
    return replace(idea, value=side) if side in ("left", "right") else idea


def _taper(idea: Idea, tag: str, words: "Span") -> Idea:
    """The hands go towards the end that is named. What is said to be wide at its foot narrows upwards."""
    following = [word.lower_ for word in words.doc[words.end : words.end + 5]]
    if _LOW_ENDS.isdisjoint(following) or {"top", "up"} & set(following[:3]):
        return idea
    if tag == "flare" and words.root.pos_ != "VERB":
        return replace(idea, value="narrowing")
    return replace(idea, course="down")


def _count(idea: Idea, tag: str, words: "Span") -> Idea | None:
    if tag == "item":
        return idea
    count = round(number(_ORDINALS.get(words.text.lower(), words.text)))
    return replace(idea, count=count) if 0 < count <= _MOST_FINGERS else None


def _emblem(idea: Idea, tag: str, words: "Span") -> Idea:
    """An apology is made with a hand on the chest."""
    if tag in _SLIGHT_EMBLEMS:
        idea = replace(idea, strength=idea.strength * _SLIGHT)
    return replace(idea, value="ME") if tag == "thanks" and words.text.lower().startswith(("sorry", "apol")) else idea


_DETAILS: dict[str, Callable[[Idea, str, "Span"], Idea | None]] = {
    SIZE: _size,
    SHAPE: _shape,
    ARRANGEMENT: _arrangement,
    POSITION: _position,
    PATH: _path,
    RELATION: _relation,
    TAPER: _taper,
    COUNT: _count,
    EMBLEM: _emblem,
}


def _with_lists_joined(ideas: list[Idea]) -> list[Idea]:
    """The members of a list are one idea, if there are three to five."""
    members = [idea for idea in ideas if idea.value == "list"]
    others = [idea for idea in ideas if idea.value != "list"]
    if not 3 <= len(members) <= _MOST_FINGERS:
        return others
    strength = sum(idea.strength for idea in members) / len(members)
    return [*others, replace(members[0], end=members[-1].end, count=len(members), strength=strength)]


def _looked_up(table: dict[str, str], words: "Span") -> str | None:
    """By the first part of a word such as "star-shaped"."""
    return table.get(re.split(r"\W", words.text.lower())[0])
