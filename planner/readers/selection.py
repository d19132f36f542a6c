"""The words that pick among things of one name: "the left tower", "the biggest window", "the other red cup"."""

from collections.abc import Container, Iterator
from typing import Literal

from planner.ideas import INSIDE, POSITION, Idea, Measure, Phrase, Selection, Told
from planner.readers.deixis import FAINT
from planner.readers.mentions import Lookup, Mention
from planner.readers.vocabulary import ENDS, PLACES, word_set

COLOURS = {
    **{
        name: name
        for name in word_set("red orange yellow gold green blue turquoise purple pink brown white grey black")
    },
    "golden": "gold",
    "violet": "purple",
    "wooden": "brown",
    "beige": "brown",
    "tan": "brown",
    "gray": "grey",
    "silver": "grey",
    "dark": "black",
}
_EXTREMES: dict[Measure, tuple[str, str]] = {
    "bulk": (
        "big bigger biggest large larger largest huge giant main",
        "small smaller smallest little tiny tiniest baby",
    ),
    "height": ("tall taller tallest", "short shorter shortest"),
    "width": ("wide wider widest broad broadest thick thickest", "narrow narrower narrowest thin thinner thinnest"),
    "length": ("long longer longest", ""),
    "lowness": ("lowest", "higher highest"),
    "nearness": (
        "near nearer nearest closer closest front foreground",
        "farther farthest furthest distant rear background",
    ),
}
"""The words for the most and for the least of each measure."""
_ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "sixth": 5, "last": -1}
_DEPTHS = ("foreground", "background")


def selection_of(mention: Mention, lookup: Lookup, labels: Container[str]) -> Selection:
    phrase, words = mention.phrase, mention.modifiers
    depths = {str(idea.value) for idea in phrase.ideas if idea.value in _DEPTHS}
    return Selection(
        colours=tuple(COLOURS[word] for word in words if word in COLOURS),
        extremes=tuple(_extremes({*words, *depths})),
        rank=next((_ORDINALS[word] for word in words if word in _ORDINALS), None),
        places=tuple(idea for idea in phrase.ideas if _picks_by_place(idea, mention)),
        other=_other(mention),
        end=next((end for end in ENDS if end in phrase.nouns and end not in labels), None),
        whole=_whole(mention, lookup),
        description=_description(mention),
        salient=any(
            idea.told is not Told.STATED and idea.strength > FAINT and not idea.negated for idea in phrase.ideas
        ),
    )


def _whole(mention: Mention, lookup: Lookup) -> Phrase | None:
    """The jug of "its handle", "the handle of the jug", "the jug has a handle" and "a jug with a handle"."""
    for idea in mention.phrase.ideas:
        if idea.value == INSIDE and idea.landmark and lookup.between(idea.start, idea.end) in ("", "of"):
            return idea.landmark
    head = mention.head
    while head.dep_ == "conj":
        head = head.head
    if head.dep_ == "dobj" and head.head.lemma_ == "have":
        owner = lookup.subject(head)
    else:
        owner = lookup.containing(head.head.head) if head.dep_ == "pobj" and head.head.lower_ == "with" else None
    return owner.phrase if owner and owner is not mention and not owner.phrase.person else None


def _description(mention: Mention) -> str:
    """The noun with the words for how it looks or what it does, if there are any that no other field holds."""
    known = {*COLOURS, *_ORDINALS, *PLACES, *(word for ends in _EXTREMES.values() for word in " ".join(ends).split())}
    said = [range(idea.start, idea.end) for idea in mention.phrase.ideas]
    # "The cow lying on the grass", "the cow that is asleep". With an object, a verb says little by itself.
    clauses = [word for word in mention.head.rights if word.dep_ in ("acl", "relcl")]
    following = [
        word
        for verb in clauses
        if not any(child.dep_ in ("dobj", "neg", "aux") and child.lemma_ != "be" for child in verb.children)
        if all(child.tag_ in ("WDT", "WP") for child in verb.children if child.dep_.startswith("nsubj"))
        for word in (verb, *(child for child in verb.children if child.dep_ == "acomp"))
    ]
    words = [
        word.lower_
        for word in (*mention.span[:-1], *following)
        if word.pos_ in ("ADJ", "VERB") and not word.is_stop and word.lower_ not in known
        if not any(word.idx in letters for letters in said)
    ]
    return " ".join([*words, mention.phrase.nouns[0]]) if words and mention.phrase.nouns else ""


def _extremes(words: set[str]) -> Iterator[tuple[Measure, int]]:
    for measure, (most, least) in _EXTREMES.items():
        if direction := bool(word_set(most) & words) - bool(word_set(least) & words):
            yield measure, direction


def _picks_by_place(idea: Idea, mention: Mention) -> bool:
    """ "The cars are at the top" is about all of them, and picks none."""
    if idea.kind != POSITION or idea.value in (None, *_DEPTHS) or idea.negated:
        return False
    return idea.attributive or not mention.phrase.plural or mention.modifiers[:1] != ["the"]


def _other(mention: Mention) -> Literal["required", "preferred"] | None:
    if mention.phrase.text == "one":
        return "preferred"
    return "required" if {"other", "another", "next"} & {*mention.modifiers, mention.head.lower_} else None
