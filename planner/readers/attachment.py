"""Which thing each cue is about. Word order decides where it can, and the parse tree where it cannot."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from planner.ideas import INSIDE, POSITION, Idea, Told
from planner.readers.cues import words_of
from planner.readers.lookup import OF, Lookup
from planner.readers.mentions import Mention, Reference
from planner.readers.relations import find_lists, note_comparisons, note_descriptions, note_owners, with_landmarks
from planner.readers.senses import is_all_that_is_asked, is_denied, is_spatial, says_where
from planner.readers.syntax import clause_of, is_finite, subject_of, verb_before

if TYPE_CHECKING:
    from spacy.tokens import Span

_FILLER = re.compile(
    r"(?:[\s,:(—–-]|\b(?:about|roughly|around|just|right|something|somewhat|more or less|kind of|sort of|a bit|"
    r"a little|all|both|each|maybe|perhaps|very|quite|rather|only|way|up|down|over|\w+ly)\b)*"
)


class _Owner(NamedTuple):
    mention: Mention | None
    attributive: bool = False
    """The cue is part of that noun phrase."""


class Attacher:
    """Hands a sentence's cues to the phrases of its mentions."""

    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._host: dict[Mention, Mention] = {}
        """For each landmark, the thing that it places."""
        self._last: tuple[Idea, Mention] | None = None

    def attach(self, cues: list[Idea]) -> None:
        lookup, lists = self._lookup, find_lists(self._lookup)
        for cue in with_landmarks(cues, lookup):
            words = words_of(cue, lookup.doc)
            owner, attributive = self._owner(cue, words)
            if owner is None or not is_spatial(cue, words, owner):
                continue
            if landmark := lookup.of(cue.landmark):
                if owner is landmark or (cue.value == INSIDE and not attributive and not says_where(words[0])):
                    continue
                self._host[landmark], landmark.phrase.background = owner, True
            attributive &= cue.told is Told.STATED and not is_all_that_is_asked(cue, words, owner)
            cue = replace(cue, attributive=attributive)
            cue = replace(cue, negated=is_denied(cue, words))
            self._last = cue, owner
            for member in [owner] if cue.attributive else lists.get(owner, [owner]):
                member.phrase.ideas.append(cue)
        note_owners(lookup)
        note_descriptions(lookup)
        note_comparisons(lookup)

    def _owner(self, cue: Idea, words: "Span") -> _Owner:
        lookup, first = self._lookup, words[0]
        if inside := lookup.containing(first):
            return self._within(inside)
        of = OF.match(lookup.text, cue.end) if cue.landmark is None and cue.told is not Told.WITHHELD else None
        if of and (owner := lookup.starting_at(of.end())):  # "the shape of the cup", "a row of cups"
            return _Owner(lookup.owned(owner), " of " in of[0])
        if first.lower_ in ("how", "where", "what") or lookup.between(cue.start - 5, cue.start) == "what ":
            return _Owner(lookup.after(words[-1]))
        transitive = first.pos_ == "VERB" and len(words) == 1 and cue.kind and cue.value != "ring"
        if transitive and (direct := lookup.starting_at(cue.end + 1)):  # "I arranged the books"
            return _Owner(lookup.owned(direct))
        before = lookup.before(first)
        if before is None or self._is_fronted(cue, words, before):
            return self._ahead(cue, words)
        gap = lookup.between(before.phrase.end, cue.start)
        if (before.head.tag_ == "PRP$" or gap.startswith("'")) and len(gap.split()) < 3 and first.pos_ == "NOUN":
            return _Owner(before)  # "its shape", "the cup's size"
        if _FILLER.fullmatch(gap):
            return self._neighbour(cue, words, before, "," in gap)
        if self._last and _FILLER.fullmatch(lookup.between(self._last[0].end, cue.start)):  # "shaped" + "like this"
            return _Owner(self._last[1], self._last[0].attributive)
        return self._predicated(cue, words, before)

    def _ahead(self, cue: Idea, words: "Span") -> _Owner:
        """As in "on the left is a tower", but not "we are here to see the tower" or "stop there and think about it"."""
        following = self._lookup.after(words[-1], cue.landmark)
        if following and verb_before(words[0]) is not None:
            between = words.doc[words.end : following.span.start]
            following = None if any(word.pos_ == "CCONJ" or word.tag_ == "TO" for word in between) else following
        return _Owner(following or self._lookup.subject(words.root), cue.value == INSIDE)

    def _within(self, mention: Mention) -> _Owner:
        """In "the pagoda is a tall building", it is the pagoda that is tall."""
        if mention.reference is not Reference.ABSTRACT and (subject := self._lookup.described_by(mention)):
            return _Owner(subject)
        return _Owner(mention, attributive=True)

    def _neighbour(self, cue: Idea, words: "Span", before: Mention, comma: bool) -> _Owner:
        """The cue follows a noun phrase: "the cup on the left", "winds up the hill like this"."""
        first, subject = words[0], self._lookup.subject(words.root)
        if is_finite(first) and subject:
            return _Owner(subject)
        participle = first.tag_ in ("VBN", "VBG") and first.dep_ in ("acl", "amod")
        placed = cue.kind == POSITION and cue.told is Told.STATED and not comma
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

    def _predicated(self, cue: Idea, words: "Span", before: Mention) -> _Owner:
        """A verb stands between the cue and the last noun phrase."""
        subject, word = self._lookup.subject(words.root), subject_of(words.root)
        if subject and subject.phrase is not cue.landmark:
            return _Owner(subject)
        if word is not None and word.tag_ == "PRP":  # It is about what "I" or "you" see, not about us.
            return _Owner(before if before.span.start > word.i else self._lookup.after(words[-1], cue.landmark))
        return _Owner(self._host.get(before, before))

    def _is_fronted(self, cue: Idea, words: "Span", before: Mention) -> bool:
        """ "..., and on the right is a plate", "..., and here a fork"."""
        clause, following = clause_of(words[0]), self._lookup.after(words[-1], cue.landmark)
        if cue.kind != POSITION or following is None or before.head.i >= clause.start:
            return False
        if verb_before(words[0]) is not None:
            return False
        set_off = clause[0].nbor(-1).pos_ == "CCONJ" and self._lookup.between(cue.end, cue.end + 1) == ","
        return following.span.start < clause.end or set_off
