"""Which thing each cue is about. Word order decides where it can, and the parse tree where it cannot."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from planner.language.cues import words_of
from planner.language.mentions import Kind, Mention
from planner.language.phrase import Aspect, Cue, Told
from planner.language.syntax import clause_of, is_negated, subject_of, verb_before
from planner.language.vocabulary import POSTURE_VERBS, RELATIONS, word_set

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

INSIDE = "inside"
"""The value of a position that a landmark holds, bears or owns: "on the table", "the barn's roof"."""

_RELATIONS = [(value, re.compile(rf"\b(?:{words}) $")) for value, words in RELATIONS.items()] + [
    (INSIDE, re.compile(r"\b(?:on|in|inside|at|by|of|with|against|from) $"))
]
_FILLER = re.compile(
    r"(?:[\s,:(—–-]|\b(?:about|roughly|around|just|right|something|somewhat|approximately|exactly|more or less|"
    r"kind of|sort of|a bit|a little|all|both|each|maybe|perhaps|very|quite|rather|only|way|\w+ly)\b)*"
)
_OF = re.compile(r" (?:of|by) (?:(?:all|both|each|one|some)(?: of)? )?")
_NOT_VISIBLE = word_set(
    "sound taste smell feel work talk speak say sing behave act happen think cost bark laugh cry sleep eat drink "
    "play function operate ring beep meow live start end begin open close break dance drive move wave shout purr"
)
_PRESENTING = word_set(
    "be have see show draw find imagine picture want need build make get buy notice spot put place set lay stack "
    "park plant hang curl bend stretch spread wear"
)


class Attacher:
    """Hands a sentence's cues to the phrases of its mentions."""

    def __init__(self, doc: "Doc", mentions: list[Mention]) -> None:
        self._doc, self._mentions, self._text = doc, mentions, doc.text
        self._host: dict[Mention, Mention] = {}
        self._list: dict[Mention, list[Mention]] = {}

    def attach(self, cues: list[Cue]) -> None:
        cues = self._with_landmarks(cues)
        self._find_lists()
        for cue in cues:
            words = words_of(cue, self._doc)
            owner, attributive = self._owner(cue, words)
            if owner is None or not self._is_spatial(cue, words, owner):
                continue
            if landmark := next((one for one in self._mentions if one.phrase is cue.landmark), None):
                if owner is landmark or (cue.value == INSIDE and not attributive and not _says_where(words[0])):
                    continue
                self._host[landmark], landmark.phrase.background = owner, True
            attributive &= cue.told is Told.STATED
            cue = replace(cue, attributive=attributive, negated=self._is_denied(cue, words))
            for member in [owner] if attributive else self._list.get(owner, [owner]):
                member.phrase.cues.append(cue)
        self._find_owners()
        self._find_comparisons()

    def _with_landmarks(self, cues: list[Cue]) -> list[Cue]:
        """Add "above the door" and the like, and complete "to the left of"."""
        found = []
        for cue in cues:
            of = _OF.match(self._text, cue.end) if cue.aspect is Aspect.POSITION and cue.told is Told.STATED else None
            if not of or " by " in of[0]:
                found.append(cue)
            elif (landmark := self._starting_at(of.end())) and landmark.kind is not Kind.ABSTRACT:
                found.append(replace(cue, landmark=landmark.phrase))
        for mention in self._mentions:
            start = mention.phrase.start
            before = self._text[max(start - 16, 0) : start].lower()
            value, match = next(((v, m) for v, words in _RELATIONS if (m := words.search(before))), (None, None))
            if match and mention.kind is not Kind.ABSTRACT and mention.head.tag_ != "PRP$":
                first = start - len(match[0])
                if not any(
                    cue.start <= first <= cue.end + 1 and (first < cue.end or match[0] == "of ") for cue in cues
                ):
                    found.append(
                        Cue(Aspect.POSITION, Told.STATED, value, None, first, start - 1, first, landmark=mention.phrase)
                    )
        return sorted(found, key=lambda cue: cue.start)

    def _find_lists(self) -> None:
        """In "I see a cup and the plate is here", the cup and the plate are no list."""
        run = self._mentions[:1]
        for first, second in pairwise(self._mentions):
            between = self._text[first.phrase.end : second.phrase.start].strip().lower()
            has_verb = any(
                word.tag_ in ("VBZ", "VBP", "VBD", "MD")
                for word in self._doc[second.span.end : clause_of(second.head).end]
            )
            new_clause = verb_before(run[0].head) is not None and has_verb
            placed = run[0].span.start > 0 and run[0].span[0].nbor(-1).pos_ == "ADP" and self._before(run[0].span[0])
            if between not in (",", "and", ", and", "&") or new_clause or placed:
                run = [second]
                continue
            run = [*run, second]
            if between != ",":
                self._list.update(dict.fromkeys(run, run))
                run[0].phrase.partners = [member.phrase for member in run[1:]]

    def _owner(self, cue: Cue, words: "Span") -> tuple[Mention | None, bool]:
        """The mention, and whether the cue is part of its noun phrase."""
        first = words[0]
        if inside := next((one for one in self._mentions if one.span.start <= first.i < one.span.end), None):
            subject = (
                self._subject(inside.head) if inside.head.dep_ == "attr" and inside.kind is not Kind.ABSTRACT else None
            )
            if subject and subject is not inside and subject.kind is Kind.THING:  # "The pagoda is a tall building."
                inside.phrase.background = True
                return subject, False
            return inside, True
        of = _OF.match(self._text, cue.end) if cue.landmark is None and cue.told is not Told.WITHHELD else None
        if of and (owner := self._starting_at(of.end())):  # "the shape of the cup", "a row of cups"
            return owner, " of " in of[0]
        if cue.told is Told.NAMED and first.lower_ in ("how", "where", "what"):
            return self._after(words[-1], cue), False
        transitive = first.pos_ == "VERB" and len(words) == 1 and cue.aspect and cue.value != "ring"
        if transitive and (direct := self._starting_at(cue.end + 1)):  # "I arranged the books"
            return self._owned(direct), False
        return self._owner_by_order(cue, words)

    def _owner_by_order(self, cue: Cue, words: "Span") -> tuple[Mention | None, bool]:
        first, subject = words[0], self._subject(words.root)
        before = self._before(first)
        gap = self._text[before.phrase.end : cue.start].lower() if before else ""
        if (
            before
            and (before.head.tag_ == "PRP$" or gap.startswith("'"))
            and len(gap.split()) < 3
            and first.pos_ == "NOUN"
        ):
            return before, False  # "its shape", "the cup's size"
        if before and (_FILLER.fullmatch(gap) or self._only_cues_between(before, cue)):
            return self._neighbour(cue, first, before, subject, "," in gap)
        if before is None or (verb_before(first) is None and self._is_fronted(cue, words)):
            return self._after(words[-1], cue) or subject, cue.value == INSIDE
        if subject and subject.phrase is not cue.landmark:
            return subject, False
        if (word := subject_of(words.root)) is not None and word.tag_ == "PRP":  # "I see a cup, and it is..."
            return (before if before.span.start > word.i else self._after(words[-1], cue)), False
        return self._host.get(before, before), False

    def _neighbour(
        self, cue: Cue, first: "Token", before: Mention, subject: Mention | None, comma: bool
    ) -> tuple[Mention | None, bool]:
        """The cue follows a noun phrase: "the cup on the left", "winds up the hill like this"."""
        if comma and self._is_fronted(cue, words_of(cue, first.doc)):
            return self._after(first, cue), cue.value == INSIDE
        participle = first.tag_ in ("VBN", "VBG") and first.dep_ in ("acl", "amod")
        placed = cue.aspect is Aspect.POSITION and cue.told is Told.STATED and not comma
        ordinal = before.phrase.modifiers[1:2] in (("second",), ("third",), ("fourth",), ("fifth",))
        if first.tag_ in ("VBZ", "VBP", "VBD") and subject:
            return subject, False
        if participle or ordinal or (placed and before.kind is not Kind.ABSTRACT):
            return before, True
        if before in self._host:
            return self._host[before], False
        if subject and subject is not before and (before.head.dep_ == "pobj" or before.kind is Kind.ABSTRACT):
            return subject, False
        return before, verb_before(before.head) is not None

    def _only_cues_between(self, before: Mention, cue: Cue) -> bool:
        """Whether the cue carries on from the last one: "a lamp shaped | like this"."""
        last = before.phrase.cues[-1] if before.phrase.cues else None
        return bool(
            last and last.end > before.phrase.end and _FILLER.fullmatch(self._text[last.end : cue.start].lower())
        )

    def _is_fronted(self, cue: Cue, words: "Span") -> bool:
        """ "...and on the right is a plate", "..., and here a fork"."""
        clause = clause_of(words[0])
        following = self._after(words[-1], cue)
        if cue.aspect is not Aspect.POSITION or following is None or self._before(words[0]) in self._within(clause):
            return False
        return following.span.start < clause.end or (
            clause.start > 0
            and clause[0].nbor(-1).pos_ == "CCONJ"
            and self._text[cue.end : following.phrase.start] == ", "
        )

    def _is_spatial(self, cue: Cue, words: "Span", owner: Mention) -> bool:
        """ "Sounds like this" and "hold the cup like this" say how, not what shape."""
        if words[0].lower_ == "where":
            return words.start == 0 or words[0].nbor(-1).pos_ in ("AUX", "VERB", "PRON")
        verb = verb_before(words[0])
        if cue.aspect is not None or verb is None or any(one.start <= verb.idx < one.end for one in owner.phrase.cues):
            return True
        if verb.i < owner.span.start:
            return verb.lemma_ in _PRESENTING or verb.lemma_ == "look"
        return verb.lemma_ not in _NOT_VISIBLE

    def _is_denied(self, cue: Cue, words: "Span") -> bool:
        asked = self._text.rstrip().endswith("?") and self._doc[0].tag_ in ("WRB", "WP", "WDT")
        return is_negated(words[0]) or (asked and cue.told is Told.NAMED)

    def _find_owners(self) -> None:
        """ "The barn's roof" is the roof inside the barn."""
        for owner, part in pairwise(self._mentions):
            if self._owned(owner) is part:
                owner.phrase.background = True
                where = Cue(Aspect.POSITION, Told.STATED, INSIDE, attributive=True, landmark=owner.phrase)
                part.phrase.cues.append(where)

    def _find_comparisons(self) -> None:
        """What follows "like", "as" or "around" only describes. What follows "smaller than" is the larger."""
        for other in self._mentions:
            before = self._text[max(other.phrase.start - 12, 0) : other.phrase.start].lower()
            if re.search(r"\b(?:like|as|than|around|surround\w*|encircl\w+|resembles?|size of|shape of) $", before):
                liked = before.endswith("like ") and other.span[0].nbor(-1).pos_ == "VERB"
                other.phrase.background |= not liked and not before.endswith(" of ")
            for cue in [cue for one in self._mentions for cue in one.phrase.cues]:
                if cue.value in ("small", "large") and self._text[cue.end : other.phrase.start].lower() == " than ":
                    opposite = "large" if cue.value == "small" else "small"
                    other.phrase.cues.append(replace(cue, value=opposite, anchor=other.phrase.focus))
                    break

    def _owned(self, owner: Mention) -> Mention:
        """What a possessive mention owns; any other mention is itself."""
        possessive = re.compile(r"'s? " if owner.head.tag_ != "PRP$" else " ").match(self._text, owner.phrase.end)
        return (possessive and self._starting_at(possessive.end())) or owner

    def _subject(self, token: "Token") -> Mention | None:
        word = subject_of(token)
        if word is None:
            return None
        if mention := next((one for one in self._mentions if one.span.start <= word.i < one.span.end), None):
            return mention
        # "The shape of the cup", "one of the cups" and "its shape" stand for the cup.
        inner = [one for one in self._mentions if word.is_ancestor(one.head)]
        return inner[0] if inner and word.pos_ != "VERB" else None

    def _starting_at(self, offset: int) -> Mention | None:
        return next((one for one in self._mentions if one.phrase.start == offset), None)

    def _within(self, span: "Span") -> list[Mention]:
        return [one for one in self._mentions if span.start <= one.head.i < span.end]

    def _before(self, token: "Token") -> Mention | None:
        return next((one for one in reversed(self._mentions) if one.span.end <= token.i), None)

    def _after(self, token: "Token", cue: Cue) -> Mention | None:
        later = (one for one in self._mentions if one.span.start > token.i and one.phrase is not cue.landmark)
        return (first := next(later, None)) and self._owned(first)


def _says_where(preposition: "Token") -> bool:
    """ "The cat sits on the sofa" does, and "the cat looks at the bird" does not."""
    verb = verb_before(preposition)
    placing = verb is not None and verb.lemma_ in POSTURE_VERBS.split("|")
    return placing and preposition.lower_ not in ("of", "with", "from")
