"""How the things of a sentence stand to each other: landmarks, lists, owners and comparisons."""

import re
from dataclasses import replace
from itertools import pairwise

from planner.ideas import INSIDE, POSITION, Idea, Told
from planner.readers.lookup import OF, Lookup
from planner.readers.mentions import Mention, Reference
from planner.readers.syntax import clause_of, is_finite, verb_before
from planner.readers.vocabulary import RELATIONS

_PREPOSITIONS = {
    value: re.compile(rf"\b(?:{words}) $")
    for value, words in (RELATIONS | {INSIDE: "on|in|inside|at|by|of|with|against|from"}).items()
}
_LIKENED = re.compile(r"\b(?:like|as|than|around|surround\w*|encircl\w+|resembles?) $")


def with_landmarks(cues: list[Idea], lookup: Lookup) -> list[Idea]:
    """Complete "to the left of", and add "above the door" and the like. "In the middle of the night" is no place."""
    found = []
    for cue in cues:
        of = OF.match(lookup.text, cue.end) if cue.kind == POSITION and cue.told is Told.STATED else None
        if not of or " by " in of[0]:
            found.append(cue)
        elif (landmark := lookup.starting_at(of.end())) and landmark.reference is not Reference.ABSTRACT:
            found.append(replace(cue, landmark=landmark.phrase))
    for mention in lookup.mentions:
        placing = _placing(mention, lookup)
        if placing and not any(_takes_up(cue, placing, lookup) for cue in cues):
            found.append(placing)
    return sorted(found, key=lambda cue: cue.start)


def _placing(landmark: Mention, lookup: Lookup) -> Idea | None:
    """The preposition before a mention."""
    if landmark.reference is Reference.ABSTRACT or landmark.head.tag_ == "PRP$":
        return None
    end = landmark.phrase.start
    for value, pattern in _PREPOSITIONS.items():
        if match := pattern.search(lookup.between(end - 16, end)):
            start = end - len(match[0])
            return Idea(POSITION, Told.STATED, value, None, start, end - 1, start, landmark=landmark.phrase)
    return None


def _takes_up(cue: Idea, placing: Idea, lookup: Lookup) -> bool:
    """Whether the preposition belongs to another cue, as "of" does in "a row of cups"."""
    follows = placing.start == cue.end + 1 and lookup.between(placing.start, placing.end) in ("of", "by")
    return follows or cue.start <= placing.start < cue.end


def find_lists(lookup: Lookup) -> dict[Mention, list[Mention]]:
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
    has_verb = any(map(is_finite, lookup.doc[mention.span.end : clause_of(mention.head).end]))
    placed = lookup.before(first.span[0]) is not None and first.span[0].nbor(-1).pos_ == "ADP"
    return not placed and not (has_verb and verb_before(first.head) is not None)


def note_owners(lookup: Lookup) -> None:
    """ "The barn's roof" is the roof inside the barn."""
    for owner, part in pairwise(lookup.mentions):
        if lookup.owned(owner) is part:
            owner.phrase.background = True
            part.phrase.ideas.append(Idea(POSITION, Told.STATED, INSIDE, attributive=True, landmark=owner.phrase))


def note_descriptions(lookup: Lookup) -> None:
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


def note_comparisons(lookup: Lookup) -> None:
    """What follows "like", "as" or "around" only describes. What follows "smaller than" is the larger."""
    sizes = [cue for one in lookup.mentions for cue in one.phrase.ideas if cue.value in ("small", "large")]
    for other in lookup.mentions:
        phrase = other.phrase
        if match := _LIKENED.search(lookup.between(phrase.start - 14, phrase.start)):
            phrase.background |= match[0] != "like " or other.span[0].nbor(-1).pos_ != "VERB"
        if cue := next((cue for cue in sizes if lookup.between(cue.end, phrase.start) == " than "), None):
            phrase.ideas.append(replace(cue, value="large" if cue.value == "small" else "small", anchor=phrase.focus))
