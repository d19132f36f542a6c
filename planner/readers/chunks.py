"""Where a sentence's noun phrases and pronouns are. The tags decide, as they go wrong less often than the tree."""

from collections.abc import Container
from typing import TYPE_CHECKING

from planner.ideas import Idea, Told
from planner.language.nouns import is_concrete, singular
from planner.readers.cues import words_of
from planner.readers.mentions import PRONOUNS, Mention, Reference, as_mention, kind_of
from planner.readers.vocabulary import word_set

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_PICTURES = {"picture", "photo", "photograph", "image", "scene", "shot", "view", "frame"}
_AMOUNTS = word_set(
    "pair couple group bunch lot number set kind sort type piece slice cluster herd flock pile bit none series"
)


def find_mentions(doc: "Doc", cues: list[Idea], labels: Container[str]) -> list[Mention]:
    """`labels` are things whatever the dictionary says: the user has annotated them."""
    cue_at = {token.i: cue for cue in cues for token in words_of(cue, doc)}
    mentions = []
    for token in doc:
        if token.i in cue_at:
            continue
        if _is_pronoun(token):
            mentions.append(as_mention(doc[token.i : token.i + 1], Reference.PRONOUN))
        elif _is_head(token, cue_at) and not _is_transparent(token):
            span = doc[_first_word(token, cue_at) : token.i + 1]
            mentions.append(as_mention(span, kind_of(span, labels), labels))
    return mentions


def _is_pronoun(token: "Token") -> bool:
    if token.lower_ in ("this", "that", "these", "those"):
        return token.dep_ in ("nsubj", "nsubjpass") and token.tag_ == "DT"
    return token.lower_ in PRONOUNS


def _is_noun(token: "Token", cue_at: dict[int, Idea]) -> bool:
    return token.pos_ in ("NOUN", "PROPN") and token.i not in cue_at and token.is_alpha


def _is_head(token: "Token", cue_at: dict[int, Idea]) -> bool:
    following = token.doc[token.i + 1 : token.i + 2]
    if len(following) and (following[0].text == "-" and not token.whitespace_):
        return False
    if len(following) and _is_noun(following[0], cue_at) and following[0].dep_ != "npadvmod":
        return False
    if token.lower_ in ("one", "ones", "other", "others"):
        return not len(following) or (following[0].pos_ != "ADJ" and following[0].lower_ not in ("of", "one", "ones"))
    return _is_noun(token, cue_at)


def _is_transparent(head: "Token") -> bool:
    """The picture itself, the "pair" of "a pair of skis" and a thing's "body" are not what is talked about."""
    noun = singular(head.lower_)
    of_follows = head.doc[head.i + 1 : head.i + 2].text.lower() == "of"
    if noun in _PICTURES:
        return _means_the_picture(head)
    hedge = noun in ("bit", "tad", "touch", "lot") and head.i > 0 and head.nbor(-1).lower_ in ("a", "little")
    return (
        hedge
        or noun == "body"
        or (noun in _AMOUNTS and of_follows)
        or (head.dep_ == "npadvmod" and not is_concrete(noun))
    )


def _means_the_picture(head: "Token") -> bool:
    """As opposed to a picture on a wall in it."""
    if head.dep_.startswith("nsubj"):
        return head.head.lemma_ in ("show", "have", "contain", "depict", "feature")
    return not any(child.dep_ == "compound" or child.lower_ == "a" for child in head.children) or (
        head.doc[head.i + 1 : head.i + 2].text.lower() == "of"
    )


def _first_word(head: "Token", cue_at: dict[int, Idea]) -> int:
    """Leftwards over the modifiers. Commas and "and" are crossed only on the way to a determiner."""
    doc, sure = head.doc, head.i
    for index in range(head.i - 1, -1, -1):
        token, cue = doc[index], cue_at.get(index)
        if cue is not None and (cue.told is not Told.STATED or words_of(cue, doc)[0].pos_ in ("ADP", "AUX")):
            break
        if cue is None and token.pos_ == "DET":
            return index
        joins = token.text == "," or token.lower_ == "and"
        if joins and doc[index + 1].pos_ in ("NOUN", "PROPN") and index + 1 not in cue_at:
            break
        if not joins and not _modifies(token, cue, doc[index + 1]):
            break
        if sure == index + 1 and not joins:
            sure = index
    return sure


def _modifies(token: "Token", cue: Idea | None, following: "Token") -> bool:
    if token.pos_ in ("NOUN", "PROPN") and cue is None:
        return (
            following.pos_ in ("NOUN", "PROPN") or following.text == "-" or token.dep_ in ("compound", "nmod", "amod")
        )
    if cue is not None and (cue.attributive or cue.end > token.idx + len(token) or token.pos_ != "VERB"):
        return True
    if token.pos_ == "ADV":
        return following.pos_ == "ADJ"
    return token.pos_ in ("ADJ", "NUM") or token.dep_ == "amod" or token.tag_ == "HYPH"
