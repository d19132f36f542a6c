"""A parsed text, with the parser's usual slips mended, and the few questions that the rules ask of it."""

import re
from typing import TYPE_CHECKING, Any

from planner.language.nouns import is_concrete, singular
from planner.language.parser import load_parser
from planner.language.vocabulary import POSTURE_VERBS, SHAPE_VERBS, word_set

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

NEGATIONS = {"not", "n't", "nt", "never", "no", "nor", "neither", "none", "without", "hardly", "nowhere", "instead"}
_BREAKS = {",", ";", ":", "—", "–", "--", "(", ")", "...", "…", "while", "whereas", "because", "although", "though"}
_VERB = re.compile(
    f"(?:{SHAPE_VERBS}|{POSTURE_VERBS}|look|form|point|rise|stick|stretch|measure|tower|line|flie)(e?s)?"
)
_AFTER_VERB = word_set("like this over here there in on at to up down out a an about around upwards downwards .")
_MOST_TOKENS = 120
_QUOTES = str.maketrans("’‘“”", "''\"\"")


def split_sentences(text: str) -> list[tuple[int, str]]:
    """Each sentence and its offset. Text without full stops is cut up too, which keeps the work linear."""
    nlp = load_parser()
    sentences = nlp.create_pipe("sentencizer")(nlp.make_doc(text)).sents
    pieces = (one[first : first + _MOST_TOKENS] for one in sentences for first in range(0, len(one), _MOST_TOKENS))
    return [(piece.start_char, piece.text) for piece in pieces]


def parse(text: str) -> "Doc":
    """One sentence. Offsets are those of `text`."""
    nlp = load_parser()
    text = text.translate(_QUOTES)
    doc = nlp(text.lower() if text.isupper() and len(text.lower()) == len(text) else text)
    words = [_stand_in(token) or token.text for token in doc]
    if words != [token.text for token in doc]:
        plain = nlp(type(doc)(doc.vocab, words, [bool(token.whitespace_) for token in doc]))
        columns: list[int | str] = ["TAG", "POS", "MORPH", "HEAD", "DEP"]
        parsed: Any = plain.to_array(columns)
        doc = nlp.get_pipe("lemmatizer")(nlp.make_doc(doc.text).from_array(columns, parsed))
    return doc


def _stand_in(token: "Token") -> str | None:
    """An unambiguous word to parse in place of a verb read as a noun ("the roof curves"), or the reverse."""
    doc = token.doc
    if not 0 < token.i < len(doc) - 1:
        return None
    before, after = token.nbor(-1), token.nbor()
    verb = _VERB.fullmatch(token.lower_)
    if verb and token.pos_ == "NOUN" and after.lower_ in _AFTER_VERB and is_concrete(singular(before.lower_)):
        agrees = bool(verb[1]) == (singular(before.lower_) == before.lower_)
        if agrees and not any(map(is_finite, clause_of(token))):
            return "goes" if verb[1] else "go"
    opened = before.pos_ == "DET" or before.tag_ in ("PRP$", "POS") or before.dep_ in ("amod", "compound")
    closed = after.pos_ in ("AUX", "ADP", "PUNCT") or after.tag_ == "VBZ"
    if opened and closed and token.pos_ in ("ADJ", "VERB", "AUX") and before.lower_ not in ("this", "that"):
        in_list = token.pos_ == "ADJ" and after.text in (",", "-")
        has_subject = token.pos_ != "ADJ" and before.pos_ in ("NOUN", "PROPN") and after.pos_ != "AUX"
        if not in_list and not has_subject and is_concrete(noun := singular(token.lower_)):
            return "cup" if noun == token.lower_ else "cups"
    return None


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
        if word.lower_ in NEGATIONS and word.nbor().lower_ not in ("only", "just", "miss", "doubt", "far"):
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
