"""The words that pick among things of one name: "the left tower", "the biggest window", "the other red cup"."""

from collections.abc import Container, Iterator
from typing import Literal

from planner.ideas import POSITION, Idea, Measure, Phrase, Selection, Told
from planner.language.nouns import has_part, is_a
from planner.readers.deixis import FAINT
from planner.readers.mentions import OF, Lookup, Mention
from planner.readers.vocabulary import COLOURS, ENDS, PLACES, word_set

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
    is_end = not {"a", "an", *COLOURS} & set(words)  # "A red top" is a garment or a lid.
    return Selection(
        colours=tuple(COLOURS[word] for word in words if word in COLOURS),
        extremes=tuple(_extremes({*words, *depths})),
        rank=next((_ORDINALS[word] for word in words if word in _ORDINALS), None),
        places=tuple(idea for idea in phrase.ideas if _picks_by_place(idea, mention)),
        other=_other(mention),
        end=next((end for end in ENDS if is_end and end in phrase.nouns and end not in labels), None),
        whole=_whole(mention, lookup),
        description=_description(mention),
        wording=_wording(mention),
        salient=any(
            idea.told is not Told.STATED and idea.strength > FAINT and not idea.negated for idea in phrase.ideas
        ),
    )


def _whole(mention: Mention, lookup: Lookup) -> Phrase | None:
    """The jug of "its handle", "the handle of the jug", "the jug has a handle" and "a jug with a handle"."""
    possessor = next((one for one in lookup.mentions if one is not mention and lookup.owned(one) is mention), None)
    owner = _named_after(mention, lookup) or possessor or _holder(mention, lookup)
    return owner.phrase if owner and owner is not mention and not owner.phrase.abstract else None


def _named_after(part: Mention, lookup: Lookup) -> Mention | None:
    """After "of". A bare noun there is what a thing holds or is made of: "a glass of milk", "a spool of thread"."""
    of = OF.match(lookup.text, part.phrase.end)
    first = lookup.starting_at(of.end()) if of and of[0].lower().startswith(" of") else None
    if first is None:
        return None
    owner = lookup.owned(first)
    is_bare = first is owner and first.span[0].pos_ not in ("DET", "PRON", "PROPN", "NUM")
    is_its_part = any(
        noun in ENDS or has_part(whole, noun) for noun in part.phrase.nouns for whole in owner.phrase.nouns
    )
    are_parts = part.phrase.plural and owner.phrase.plural and part.modifiers[:1] == ["the"]  # "the roofs of houses"
    return owner if not is_bare or is_its_part or are_parts else None


def _holder(part: Mention, lookup: Lookup) -> Mention | None:
    """What has or wears it. What a person has may be anywhere, unless it is of the body or is worn."""
    head = part.head
    while head.dep_ == "conj":
        head = head.head
    if head.dep_ == "dobj" and head.head.lemma_ in ("have", "wear"):
        owner = lookup.subject(head)
    else:
        owner = lookup.containing(head.head.head) if head.dep_ == "pobj" and head.head.lower_ == "with" else None
    kinds = ("body part", "body covering", "clothing")
    is_on_body = head.head.lemma_ == "wear" or any(is_a(noun, kind) for noun in part.phrase.nouns for kind in kinds)
    return owner if owner and (is_on_body or not owner.phrase.person) else None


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


def _wording(mention: Mention) -> str:
    """Words of place, order and number are left out, since a vision model makes nothing of them."""
    noun = next(iter(mention.phrase.nouns), "")
    skipped = {*noun.split(), *_ORDINALS, *PLACES}
    words = [
        word.lower_
        for word in mention.span[:-1]
        if word.is_alpha and not (word.is_stop or word.like_num or word.lower_ in skipped)
    ]
    return " ".join([*words, noun]) if words and noun else ""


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
