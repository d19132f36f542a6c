"""A parsed text, with the parser's usual slips mended, and the few questions that the rules ask of it."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from planner.ideas import Idea
from planner.language.nouns import is_concrete, is_visible, singular
from planner.language.parser import dictionary, load_parser
from planner.readers.vocabulary import POSTURE_VERBS, SHAPE_VERBS, word_set

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

NEGATIONS = {"not", "n't", "nt", "never", "no", "nor", "neither", "none", "without", "hardly", "nowhere", "instead"}
_BREAKS = {",", ";", ":", "—", "–", "--", "(", ")", "...", "…", "while", "whereas", "because", "although", "though"}
_VERB = re.compile(
    f"(?:{SHAPE_VERBS}|{POSTURE_VERBS}|look|form|point|rise|stick|stretch|measure|tower|line|flie)(e?s)?"
)
_NOT_DENYING = word_set("only just miss doubt far more less quite")
"""After a negation, these leave the rest of the clause asserted. So does the comparative of "no bigger than"."""
_CALLS = word_set("look watch see notice note stop wait check")
"""Before a dash or a colon, these call for attention and name no thing."""
_ONE = word_set("a an one this that each every another")
_SEVERAL = word_set("these those both several many")
_AMOUNTS = word_set("few couple dozen hundred thousand million lot half many")
"""After "a", these count several things."""
_ONWARDS = word_set("into onto through towards toward up down out off away back")
"""These follow a verb far more often than a noun."""
_PLACING = word_set("behind beneath below above inside outside opposite")
"""After a noun, these say where it is, although the dictionary has them as nouns too."""
_MOST_TOKENS = 120
_QUOTES = str.maketrans("’‘“”", "''\"\"")


def split_sentences(text: str) -> list[tuple[int, str]]:
    """Each sentence and its offset. Text without full stops is cut up too, which keeps the work linear."""
    sentences = _sentencizer()(load_parser().make_doc(text)).sents
    pieces = (one[first : first + _MOST_TOKENS] for one in sentences for first in range(0, len(one), _MOST_TOKENS))
    return [(piece.start_char, piece.text) for piece in pieces]


@cache
def _sentencizer() -> Any:
    return load_parser().create_pipe("sentencizer")


def parse(text: str) -> "Doc":
    """One sentence. Offsets are those of `text`."""
    nlp = load_parser()
    text = text.translate(_QUOTES)
    doc = nlp(text.lower() if text.isupper() and len(text.lower()) == len(text) else text)
    words = list(map(_stand_in, doc))
    if words != [token.text for token in doc]:
        plain = nlp(type(doc)(doc.vocab, words, [bool(token.whitespace_) for token in doc]))
        columns: list[int | str] = ["TAG", "POS", "MORPH", "HEAD", "DEP"]
        parsed: Any = plain.to_array(columns)
        doc = nlp.get_pipe("lemmatizer")(nlp.make_doc(doc.text).from_array(columns, parsed))
    return doc


def _stand_in(token: "Token") -> str:
    """The word itself, or an unambiguous one to parse in its place."""
    if _is_item_name(token):
        return _plain_noun(token)
    if not 0 < token.i < len(token.doc) - 1:
        return token.text
    if token.tag_ == "POS" and token.lower_ == "'s" and not _has_verb(token.doc) and token.doc[0].pos_ != "VERB":
        return "is"
    if _is_really_verb(token):
        return "goes" if token.lower_.endswith("s") else "go"
    if _is_lost_verb(token):
        plural, single = ("carry", "carries") if _opens_object(token.nbor()) else ("go", "goes")
        return single if token.lower_.endswith("s") else plural
    if _is_really_noun(token) or _is_only_noun(token) or _ends_compound(token):
        return _plain_noun(token)
    return token.text


def _plain_noun(token: "Token") -> str:
    """Of the same number."""
    return "cup" if singular(token.lower_) == token.lower_ else "cups"


def _is_item_name(token: "Token") -> bool:
    """As in "Handle: it's over here", which is no order to handle anything."""
    is_set_off = token.i == 0 and len(token.doc) > 2 and token.nbor().text in (":", "–", "—")
    return is_set_off and token.pos_ == "VERB" and token.lower_ not in _CALLS and is_concrete(singular(token.lower_))


def _has_verb(doc: "Doc") -> bool:
    return any(is_finite(word) or (0 < word.i < len(doc) - 1 and _is_really_verb(word)) for word in doc)


def _is_really_verb(token: "Token") -> bool:
    """As in "the roof curves like this", which would otherwise have no verb."""
    word, subject = token.lower_, token.nbor(-1).lower_
    if token.pos_ not in ("NOUN", "PROPN") or token.nbor().pos_ in ("NOUN", "AUX") or token.nbor().lower_ == "of":
        return False
    if token.nbor(-1).like_num and subject != "one" and word.endswith("s"):  # "the two towers"
        return False
    verbal = _VERB.fullmatch(word) or (token.lemma_ in dictionary("verb") and not is_concrete(singular(word)))
    agrees = word.endswith("s") == (singular(subject) == subject)
    has_verb = any(is_finite(other) and other.lower_ not in ("round", "like", "down") for other in clause_of(token))
    return bool(verbal) and agrees and is_visible(singular(subject)) and not has_verb


def _is_lost_verb(token: "Token") -> bool:
    """A verb that could name a thing too, as in "a surfer heads for the waves". "Two traffic lights" has none."""
    word, subject, after = token.lower_, token.nbor(-1), token.nbor()
    if token.pos_ not in ("NOUN", "PROPN") or after.lower_ in ("of", "-") or not _could_be_verb(word):
        return False
    clause = clause_of(token)
    opening = token.doc[clause.start : subject.i]
    if not (subject.pos_ in ("NOUN", "PROPN") or _is_no_adjective(subject)) or not is_visible(singular(subject.lower_)):
        return False
    several = singular(subject.lower_) != subject.lower_
    if several == word.endswith("s") or not all(map(_is_in_noun_phrase, opening)):
        return False
    if any(is_finite(other) and other.tag_ != "VBD" and other.i > token.i + 1 for other in clause):
        return False
    if is_finite(after) and (after.pos_ == "AUX" or after.lower_.endswith("s") or _number(opening) != "one"):
        return after.lower_ == "shut"  # The one participle that is often tagged as a present tense.
    if _number(opening) == ("several" if several else "one"):  # As a noun, it would not agree with its determiner.
        return several or after.pos_ != "NOUN" or not any(map(is_finite, clause))
    if _number(opening) or any(map(is_finite, clause)):
        return False
    is_compound = is_visible(f"{subject.lower_} {singular(word)}")
    goes_on = after.lower_ in _ONWARDS or (after.pos_ == "ADV" and after.lower_ not in ("here", "there"))
    goes_on |= after.lower_ in ("on", "in") and after.i + 1 < len(token.doc) and after.nbor().pos_ == "ADP"
    is_sentence = len(opening) > 0 and clause.start == 0 and token.doc[-1].text == "."
    return is_sentence and not is_compound and (_opens_object(after) or goes_on or several)


def _could_be_verb(word: str) -> bool:
    stems = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return not dictionary("verb").isdisjoint(stems)


def _is_in_noun_phrase(token: "Token") -> bool:
    return token.pos_ in ("DET", "ADJ", "NOUN", "PROPN", "NUM") or token.tag_ in ("PRP$", "POS", "HYPH", "VBN", "VBG")


def _number(opening: "Span") -> Literal["one", "several"] | None:
    """How many things the first words of a noun phrase announce."""
    if not len(opening) or any(word.tag_ == "POS" or word.lower_ in _AMOUNTS for word in opening[1:]):
        return None
    if opening[0].lower_ in _ONE:
        return "one"
    return "several" if opening[0].lower_ in _SEVERAL or any(word.like_num for word in opening[:2]) else None


def _opens_object(token: "Token") -> bool:
    return token.pos_ in ("DET", "NOUN") or token.tag_ in ("PRP", "PRP$")


def _is_no_adjective(token: "Token") -> bool:
    """A thing's name that was tagged as an adjective or a pronoun, which the dictionary says it cannot be."""
    is_mistagged = token.tag_ in ("JJ", "PRP") and not token.is_stop and token.lower_ not in dictionary("adj")
    return is_mistagged and is_concrete(token.lower_)


def _is_only_noun(token: "Token") -> bool:
    """As in "there is seaweed behind him", and "a sugar rose decorates it"."""
    before, after = token.nbor(-1), token.nbor()
    if _is_no_adjective(token):
        is_hyphenated = "-" in (before.text, after.text)
        return not is_hyphenated and (after.pos_ not in ("ADJ", "PUNCT", "CCONJ") or after.i == len(token.doc) - 1)
    is_subject = token.tag_ == "VBD" and before.tag_ == "NN" and after.tag_ == "VBZ"
    return is_subject and not token.lower_.endswith("ed") and is_concrete(token.lower_) and token.dep_ != "relcl"


def _ends_compound(token: "Token") -> bool:
    """As in "the trash can is full" and "there is a fire hydrant", but not "the trash can wait"."""
    before, after = token.nbor(-1), token.nbor()
    if token.pos_ in ("NOUN", "PROPN") or before.pos_ not in ("NOUN", "PROPN"):
        return False
    if not is_visible(singular(token.lower_)) or not is_visible(f"{before.lower_} {singular(token.lower_)}"):
        return False
    if token.tag_ == "MD":
        is_inflected = after.pos_ != "ADV" and bool(re.search("(?:[^s]s|[^e]ed)$", after.lower_))
        return is_inflected or is_finite(after) or after.pos_ == "ADP" or after.text == "."
    return not token.is_stop and any(is_finite(other) and other != token for other in clause_of(token))


def _is_really_noun(token: "Token") -> bool:
    """As in "the orange is" and "the left sink looks"."""
    before, after = token.nbor(-1), token.nbor()
    if token.pos_ in ("NOUN", "PROPN", "NUM", "PRON") or not is_concrete(singular(token.lower_)):
        return False
    opened = before.lower_ in ("the", "a", "an") or before.tag_ in ("PRP$", "POS")
    is_argument = token.dep_.startswith("nsubj") or (token.dep_ in ("dobj", "pobj") and token.tag_ in ("JJR", "RBR"))
    opened |= before.lower_ in ("this", "that") and is_argument  # "this lighter", but not "about this round"
    opened |= token.i > 1 and before.pos_ == "ADJ" and token.nbor(-2).pos_ == "DET"
    opened |= token.i > 1 and before.lower_ in ("left", "right") and token.nbor(-2).lower_ == "the" and token.i == 2
    opened |= before.pos_ in ("NOUN", "PROPN") and after.pos_ == "AUX" and token.pos_ != "AUX"
    opened &= not (token.lower_ in _PLACING and before.pos_ in ("NOUN", "PROPN"))
    goes_on = after.pos_ in ("NOUN", "PROPN", "ADJ", "NUM") or after.lower_ in (",", "-", "one", "ones", "and")
    verb_next = (
        bool(_VERB.fullmatch(after.lower_)) and after.lower_.endswith("s") and not is_concrete(singular(after.lower_))
    )
    return opened and (
        not goes_on or verb_next or after.lower_ in ("furthest", "farthest", "nearest", "closest", "next")
    )


def words_of(idea: Idea, doc: "Doc") -> "Span":
    span = doc.char_span(idea.start, idea.end, alignment_mode="expand")
    assert span is not None
    return span


def is_finite(token: "Token") -> bool:
    return token.tag_ in ("VBZ", "VBP", "VBD", "MD")


def breaks(token: "Token") -> bool:
    return token.lower_ in _BREAKS or token.pos_ == "CCONJ" or (token.text == "-" and bool(token.whitespace_))


def clause_of(token: "Token") -> "Span":
    """The stretch around a word without a comma or a conjunction."""
    doc, start, end = token.doc, token.i, token.i + 1
    while not doc[start].is_sent_start and not breaks(doc[start - 1]):
        start -= 1
    while end < len(doc) and not doc[end].is_sent_start and not breaks(doc[end]):
        end += 1
    return doc[start:end]


def is_negated(token: "Token") -> bool:
    """A negation reaches to the end of its clause and on over "or", but not out of a relative clause."""
    doc, start = token.doc, clause_of(token).start
    if start and doc[start - 1].lower_ in ("nor", "neither"):
        return True
    if start > 1 and doc[start - 1].lower_ == "or":
        start = clause_of(doc[start - 2]).start
    for word in doc[start : token.i]:
        bounds = word.lower_ in ("no", "hardly") and word.nbor().tag_ in ("JJR", "RBR")
        if word.lower_ in NEGATIONS and word.nbor().lower_ not in _NOT_DENYING and not bounds:
            inner = word.head.dep_ in ("relcl", "acl") or word.lower_ == "without" or word.head.dep_ == "pobj"
            scope = word if word.lower_ == "without" else word.head
            if not inner or scope.is_ancestor(token) or scope == token:
                return True
    return False


def subject_of(token: "Token") -> "Token | None":
    """What the nearest predicate above a word is about."""
    for node in (token, *token.ancestors):
        roles = {child.dep_: child for child in node.children if child != token and not child.is_ancestor(token)}
        subject = roles.get("attr") if "expl" in roles else roles.get("nsubj") or roles.get("nsubjpass")
        if subject is not None and subject.tag_ not in ("WDT", "WP"):
            return subject
        if node.dep_ in ("relcl", "acl"):
            return node.head
    return None


def verb_before(token: "Token") -> "Token | None":
    """The last verb before a word in its clause."""
    earlier = token.doc[clause_of(token).start : token.i]
    return next((word for word in reversed(list(earlier)) if word.pos_ in ("VERB", "AUX")), None)
