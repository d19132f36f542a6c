"""Very short sentences. The tagger has little to go on there, and takes "Stop!" or "Bad news." for praise."""

from planner.readers.tagger.tagger import word_spans
from planner.readers.tags import TaggedWord
from planner.readers.vocabulary import word_set

_MOST_WORDS = 3
_FORMULAS = {"welcome": "welcome", "thanks": "thanks", "thank you": "thanks", "sorry": "thanks"}
"""Whole sentences, and the tag of their first word."""
_PRAISE = word_set(
    """amazing awesome beautiful bravo brilliant brilliantly clever congrats congratulations cool correct excellent
    fabulous fantastic good great impressive lovely magnificent marvellous marvelous nailed nice nicely outstanding
    perfect proud splendid spot super superb terrific well wonderful"""
)


def checked(sentence: str, tagged: list[TaggedWord]) -> list[TaggedWord]:
    """The tags of a short sentence, without praise that its words do not give. A longer one's are left alone."""
    spans = word_spans(sentence)
    if len(spans) > _MOST_WORDS:
        return tagged
    words = [sentence[start:end].lower() for start, end in spans]
    if "?" not in sentence and (tag := _FORMULAS.get(" ".join(words))):
        return [TaggedWord(tag, spans[0][0], spans[0][1], 1.0)]
    return [word for word in tagged if word.tag != "praise" or not _PRAISE.isdisjoint(words)]
