"""Which thing each idea is about, and how a sentence's things stand to each other: landmarks, lists and owners.

Word order decides where it can, and the parse tree where it cannot.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from planner.ideas import COUNT, EMBLEM, INSIDE, PATH, POSITION, PRESENT, RELATION, SHAPE, SIZE, Idea, Told
from planner.readers.deixis import FAINT
from planner.readers.mentions import OF, Lookup, Mention, Reference
from planner.readers.requests import is_all_that_is_asked, is_denied
from planner.readers.syntax import clause_of, is_finite, subject_of, verb_before, words_of
from planner.readers.tags import TaggedWord
from planner.readers.vocabulary import word_set

if TYPE_CHECKING:
    from spacy.tokens import Span

_PREPOSITIONS = {
    "top": re.compile(r"\b(?:above|over|on top of|atop) $"),
    "bottom": re.compile(r"\b(?:below|under|underneath|beneath) $"),
    "near": re.compile(r"\b(?:next to|beside|near|close to|behind|in front of|between|opposite|alongside) $"),
    INSIDE: re.compile(r"\b(?:on|in|inside|at|by|of|with|against|from) $"),
}
"""Those that pick a thing by a landmark."""
_LOOKED_AT = re.compile(r"\b(?:look|glanc|gaz|star|peek|point)\w* (?:\w+ )?at $")
"""This "at" places nothing."""
_LIKENED = re.compile(r"\b(?:like|as|than|around|surround\w*|encircl\w+|resembles?) $")
_UNSEEN = word_set(
    "sound taste smell feel work talk speak say sing behave act happen think cost bark laugh cry sleep eat drink play "
    "function operate ring beep meow live start end begin open close break dance drive move wave shout purr come step"
)
"""After these verbs, "like this" says how something is done, and not how it looks."""
_PRESENTING = word_set(
    "be have see look show draw find imagine picture want need build make get buy notice spot put place set lay "
    "stack park plant hang curl bend stretch spread wear"
)
_FILLER = re.compile(
    r"(?:[\s,:(—–-]|\b(?:about|roughly|around|just|right|something|somewhat|more or less|kind of|sort of|a bit|"
    r"a little|all|both|each|maybe|perhaps|very|quite|rather|only|way|up|down|over|\w+ly)\b)*"
)


class _Owner(NamedTuple):
    mention: Mention | None
    attributive: bool = False
    """The idea is part of that noun phrase."""


class Attacher:
    """Hands a sentence's ideas to the phrases of its mentions."""

    def __init__(self, lookup: Lookup, tagged: Sequence[TaggedWord]) -> None:
        self._lookup, self._tagged = lookup, tagged
        self._host: dict[Mention, Mention] = {}
        """For each landmark, the thing that it places."""
        self._last: tuple[Idea, Mention] | None = None

    def attach(self, ideas: list[Idea]) -> list[Idea]:
        """Returns those that ask for a gesture, and are about no thing that the sentence names."""
        lookup, lists, loose = self._lookup, _find_lists(self._lookup), []
        for idea in _with_landmarks(ideas, lookup):
            words = words_of(idea, lookup.doc)
            owner, attributive = _Owner(None) if idea.kind in (EMBLEM, COUNT) else self._owner(idea, words)
            if owner is None or owner.phrase is idea.landmark:
                if idea.strength and idea.told is Told.STATED and not is_denied(idea, words):
                    loose.append(idea)
                continue
            if idea.kind is None and not _is_visual(words, owner):
                continue
            if idea.kind in (None, SHAPE, SIZE) and not any(one.kind == SHAPE and one.value for one in ideas):
                owner = _seen_from(owner, lookup)
            if landmark := lookup.of(idea.landmark):
                self._host[landmark], landmark.phrase.background = owner, True
            attributive &= idea.told is Told.STATED and not is_all_that_is_asked(idea, words, owner)
            idea = replace(idea, attributive=attributive)
            idea = replace(idea, negated=is_denied(idea, words))
            self._last = idea, owner
            for member in [owner] if idea.attributive or idea.kind in (PATH, PRESENT) else lists.get(owner, [owner]):
                member.phrase.ideas.append(idea)
        _note_owners(lookup)
        _note_descriptions(lookup)
        _note_comparisons(lookup)
        return loose

    def _owner(self, idea: Idea, words: "Span") -> _Owner:
        lookup, first = self._lookup, words[0]
        said = (word.thing for word in self._tagged if idea.start <= word.start < idea.end and word.thing is not None)
        if (thing := next(said, None)) is not None and (named := lookup.at(thing)):
            return _Owner(named, named.span.start <= first.i < named.span.end)
        if idea.kind == PRESENT:
            return _Owner(self._presented(words))
        if idea.kind == RELATION:
            return self._placed(words)
        if idea.kind == PATH:  # What follows "cross" or "turn left at" does not move.
            return _Owner(lookup.containing(first) or lookup.subject(words.root))
        if inside := lookup.containing(first):
            return self._within(inside)
        of = OF.match(lookup.text, idea.end) if idea.landmark is None and idea.told is not Told.WITHHELD else None
        if of and (owner := lookup.starting_at(of.end())):  # "the shape of the cup", "a row of cups"
            return _Owner(lookup.owned(owner), " of " in of[0])
        if first.lower_ in ("how", "where", "what") or lookup.between(idea.start - 5, idea.start) == "what ":
            return _Owner(lookup.after(words[-1]))
        transitive = first.pos_ == "VERB" and len(words) == 1 and idea.kind and idea.value != "ring"
        if transitive and (direct := lookup.starting_at(idea.end + 1)):  # "I arranged the books"
            return _Owner(lookup.owned(direct))
        before = lookup.before(first)
        if before and before.phrase is idea.landmark:  # "to the dog's right"
            return _Owner(lookup.subject(words.root) or lookup.after(words[-1]))
        if before is None or self._is_fronted(idea, words, before):
            return self._ahead(idea, words)
        gap = lookup.between(before.phrase.end, idea.start)
        if (before.head.tag_ == "PRP$" or gap.startswith("'")) and len(gap.split()) < 3 and first.pos_ == "NOUN":
            return _Owner(before)  # "its shape", "the cup's size"
        if _FILLER.fullmatch(gap):
            return self._neighbour(idea, words, before, "," in gap)
        if self._last and _FILLER.fullmatch(lookup.between(self._last[0].end, idea.start)):  # "shaped" + "like this"
            return _Owner(self._last[1], self._last[0].attributive)
        return self._predicated(idea, words, before)

    def _presented(self, words: "Span") -> Mention | None:
        """The thing after "notice" or "this is". With none there, as in "it is worth a look", the one before."""
        lookup = self._lookup
        inside = lookup.containing(words[0])
        if inside and inside.reference is Reference.THING:
            return inside
        later = (
            one for one in lookup.mentions if one.span.start >= words.end and one.reference is not Reference.ABSTRACT
        )
        following = next(later, None)
        return lookup.owned(following) if following else lookup.before(words[0])

    def _placed(self, words: "Span") -> _Owner:
        """The thing that is on, in or beside another. It may come last: "above the door is a clock"."""
        lookup = self._lookup
        landmark = next((one.phrase for one in lookup.mentions if one.span.start >= words.end), None)
        before = lookup.before(words[0])
        if before and verb_before(words[0]) is None and before.head.i >= clause_of(words[0]).start:
            return _Owner(before, attributive=True)
        return _Owner(lookup.subject(words.root) or before or lookup.after(words[-1], landmark))

    def _ahead(self, idea: Idea, words: "Span") -> _Owner:
        """As in "on the left is a tower", but not "we are here to see the tower" or "stop there and think about it"."""
        following = self._lookup.after(words[-1], idea.landmark)
        if following and verb_before(words[0]) is not None:
            between = words.doc[words.end : following.span.start]
            following = None if any(word.pos_ == "CCONJ" or word.tag_ == "TO" for word in between) else following
        return _Owner(following or self._lookup.subject(words.root), idea.value == INSIDE)

    def _within(self, mention: Mention) -> _Owner:
        """In "the pagoda is a tall building", it is the pagoda that is tall."""
        if mention.reference is not Reference.ABSTRACT and (subject := self._lookup.described_by(mention)):
            return _Owner(subject)
        return _Owner(mention, attributive=True)

    def _neighbour(self, idea: Idea, words: "Span", before: Mention, comma: bool) -> _Owner:
        """The idea follows a noun phrase: "the cup on the left", "winds up the hill like this"."""
        first, subject = words[0], self._lookup.subject(words.root)
        if is_finite(first) and subject:
            return _Owner(subject)
        participle = first.tag_ in ("VBN", "VBG") and first.dep_ in ("acl", "amod")
        placed = idea.kind == POSITION and idea.told is Told.STATED and not comma
        if participle or (placed and before.reference is not Reference.ABSTRACT):
            described = self._lookup.described_by(before)
            return _Owner(described or before, attributive=described is None)
        if host := self._host.get(before) or self._lookup.described_by(before):
            return _Owner(host)
        if subject and subject is not before and (before.head.dep_ == "pobj" or before.reference is Reference.ABSTRACT):
            return _Owner(subject)
        earlier = self._lookup.before(before.span[0])
        if earlier and before.head.dep_ == "pobj" and (comma or before.reference is Reference.ABSTRACT):
            return _Owner(earlier)  # "a sign with eight sides, like this"
        return _Owner(before, verb_before(before.head) is not None)

    def _predicated(self, idea: Idea, words: "Span", before: Mention) -> _Owner:
        """A verb stands between the idea and the last noun phrase."""
        subject, word = self._lookup.subject(words.root), subject_of(words.root)
        if subject and subject.phrase is not idea.landmark:
            return _Owner(subject)
        if word is not None and word.tag_ == "PRP":  # It is about what "I" or "you" see, not about us.
            return _Owner(before if before.span.start > word.i else self._lookup.after(words[-1], idea.landmark))
        return _Owner(self._host.get(before, before))

    def _is_fronted(self, idea: Idea, words: "Span", before: Mention) -> bool:
        """ "..., and on the right is a plate", "..., and here a fork"."""
        clause, following = clause_of(words[0]), self._lookup.after(words[-1], idea.landmark)
        if idea.kind != POSITION or following is None or before.head.i >= clause.start:
            return False
        if verb_before(words[0]) is not None:
            return False
        set_off = clause[0].nbor(-1).pos_ == "CCONJ" and self._lookup.between(idea.end, idea.end + 1) == ","
        return following.span.start < clause.end or set_off


def _is_visual(like_this: "Span", owner: Mention) -> bool:
    """ "Sounds like this" and "hold the cup like this" say how, and show no thing."""
    verb = verb_before(like_this[0])
    if verb is None or any(one.start <= verb.idx < one.end for one in owner.phrase.ideas):
        return True
    return verb.lemma_ in _PRESENTING if verb.i < owner.span.start else verb.lemma_ not in _UNSEEN


def _seen_from(side: Mention, lookup: Lookup) -> Mention:
    """The train, for "the front of the train": no detector finds a side. Any other mention is itself."""
    is_side = side.reference is Reference.ABSTRACT and side.head.lower_ in ("front", "back", "side")
    of = OF.match(lookup.text, side.phrase.end) if is_side else None
    return (lookup.starting_at(of.end()) if of else None) or side


def _side_owner(idea: Idea, lookup: Lookup) -> Mention | None:
    """The dog of "to the dog's right" and of "on its left", but not of "the dog's left ear"."""
    if idea.kind != POSITION or idea.value not in ("left", "right"):
        return None
    side = words_of(idea, lookup.doc)[0]
    owner = lookup.before(side)
    if owner is None or lookup.containing(side) or side.dep_ != "pobj":
        return None
    gap = lookup.between(owner.phrase.end, idea.start)
    return owner if gap == "'s " or (gap == " " and owner.head.tag_ == "PRP$") else None


def _with_landmarks(ideas: list[Idea], lookup: Lookup) -> list[Idea]:
    """Complete "to the left of", and add "above the door" and the like."""
    found = []
    for idea in ideas:
        of = OF.match(lookup.text, idea.end) if idea.kind == POSITION and idea.told is Told.STATED else None
        if owner := _side_owner(idea, lookup):
            found.append(replace(idea, landmark=owner.phrase))
        elif not of or " by " in of[0]:
            found.append(idea)
        elif (landmark := lookup.starting_at(of.end())) and landmark.reference is not Reference.ABSTRACT:
            found.append(replace(idea, landmark=landmark.phrase))
        elif idea.strength:
            found.append(idea)
    for mention in lookup.mentions:
        placing = _placing(mention, lookup)
        if placing and not any(
            _takes_up(idea, placing, lookup) for idea in ideas if idea.kind not in (RELATION, PRESENT)
        ):
            found.append(placing)
    return sorted(found, key=lambda idea: idea.start)


def _placing(landmark: Mention, lookup: Lookup) -> Idea | None:
    """The preposition before a mention."""
    if landmark.reference is Reference.ABSTRACT or landmark.head.tag_ == "PRP$":
        return None
    end = landmark.phrase.start
    is_choice = lookup.between(0, end) in ("of ", "out of ")  # "Of the three birds, the left one"
    if is_choice or _LOOKED_AT.search(lookup.between(end - 32, end)):
        return None
    for value, pattern in _PREPOSITIONS.items():
        if match := pattern.search(lookup.between(end - 16, end)):
            start = end - len(match[0])
            return Idea(POSITION, Told.STATED, value, None, start, end - 1, start, landmark=landmark.phrase, strength=0)
    return None


def _takes_up(idea: Idea, placing: Idea, lookup: Lookup) -> bool:
    """Whether the preposition belongs to another idea, as "of" does in "a row of cups"."""
    follows = placing.start == idea.end + 1 and lookup.between(placing.start, placing.end) in ("of", "by")
    return follows or idea.start <= placing.start < idea.end


def _find_lists(lookup: Lookup) -> dict[Mention, list[Mention]]:
    """For each member of a list such as "the cup, the fork and the plate", all its members."""
    lists: dict[Mention, list[Mention]] = {}
    run = lookup.mentions[:1]
    for last, mention in pairwise(lookup.mentions):
        joint = lookup.between(last.phrase.end, mention.phrase.start).strip()
        if joint not in (",", "and", ", and", "&") or not _continues(run[0], mention, lookup):
            run = [mention]
            continue
        run = [*run, mention]
        if joint != ",":
            lists.update(dict.fromkeys(run, run))
            run[0].phrase.partners = [member.phrase for member in run[1:]]
    return lists


def _continues(first: Mention, mention: Mention, lookup: Lookup) -> bool:
    """Not in "I see a cup and the plate is here", nor in "the cup is on the table and the plate over there"."""
    if mention.head.tag_ == "PRP$":  # In "the cup and its saucer", "its" is the cup again.
        return False
    has_verb = any(map(is_finite, lookup.doc[mention.span.end : clause_of(mention.head).end]))
    placed = lookup.before(first.span[0]) is not None and first.span[0].nbor(-1).pos_ == "ADP"
    return not placed and not (has_verb and verb_before(first.head) is not None)


def _note_owners(lookup: Lookup) -> None:
    """ "The barn's roof" is the roof inside the barn."""
    for owner, part in pairwise(lookup.mentions):
        if lookup.owned(owner) is part:
            owner.phrase.background = True
            part.phrase.ideas.append(
                Idea(POSITION, Told.STATED, INSIDE, attributive=True, landmark=owner.phrase, strength=0)
            )


def _note_descriptions(lookup: Lookup) -> None:
    """In "the mother is a tall giraffe", the giraffe is no second thing, but another name to look for."""
    for mention in lookup.mentions:
        if (
            mention.reference is Reference.THING
            and not mention.phrase.negated
            and (subject := lookup.described_by(mention))
        ):
            mention.phrase.background = True
            if not mention.phrase.doubtful:
                subject.phrase.nouns += mention.phrase.nouns
                subject.modifiers.extend(mention.modifiers[1:])


def _note_comparisons(lookup: Lookup) -> None:
    """What follows "like", "as" or "around" only describes. What follows "smaller than" is the larger."""
    sizes = [idea for one in lookup.mentions for idea in one.phrase.ideas if idea.value in ("small", "large")]
    for other in lookup.mentions:
        phrase = other.phrase
        if match := _LIKENED.search(lookup.between(phrase.start - 14, phrase.start)):
            phrase.background |= match[0] != "like " or other.span[0].nbor(-1).pos_ != "VERB"
        if idea := next((idea for idea in sizes if lookup.between(idea.end, phrase.start) == " than "), None):
            phrase.ideas.append(
                replace(idea, value="large" if idea.value == "small" else "small", anchor=phrase.focus, strength=FAINT)
            )
