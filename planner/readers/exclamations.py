"""Very short sentences. The tagger has little to go on there, and takes "Stop!" for praise or "Danger!" for a hello."""

from planner.readers.tagger.tagger import word_spans
from planner.readers.tags import TaggedWord
from planner.readers.vocabulary import word_set

_MOST_WORDS = 3
_FORMULAS = {
    "welcome": "welcome",
    **dict.fromkeys(("thanks", "thank you", "sorry"), "thanks"),
    **dict.fromkeys(("nope", "nah", "wrong", "incorrect"), "no"),
    **dict.fromkeys(("maybe", "perhaps"), "unsure"),
}
"""Whole sentences, and the tag of their first word."""
_CUES = {
    "praise": word_set(
        """amazing awesome beautiful bravo brilliant brilliantly clever congrats congratulations cool correct excellent
        fabulous fantastic good great impressive lovely magnificent marvellous marvelous nailed nice nicely outstanding
        perfect proud splendid spot super superb terrific well wonderful"""
    ),
    "greet": word_set(
        """afternoon bye care cheerio cheers ciao day evening farewell goodbye goodnight greetings hello hey hi hiya
        howdy later long meet morning night safe see soon tomorrow travels trip welcome"""
    ),
    "yes": word_set(
        """absolutely agree agreed alright aye can certainly correct course definitely did do does done exactly fine
        gladly good got indeed is naturally ok okay pleasure precisely quite right sure totally true understand
        understood welcome will yeah yep yes yup"""
    ),
    "unsure": word_set(
        """anyone's beats clue depends dunno either guess hard idea know knows maybe might mystery perhaps possibly say
        sure tell uncertain unclear unknown unsure whatever who"""
    ),
}
"""The tags that the tagger gives to bare words of any meaning, and the words of which each then needs one."""


def checked(sentence: str, tagged: list[TaggedWord]) -> list[TaggedWord]:
    """The tags of a short sentence, without those that its words give no ground for. A longer one's are left alone."""
    spans = word_spans(sentence)
    if len(spans) > _MOST_WORDS:
        return tagged
    words = [sentence[start:end].lower() for start, end in spans]
    if "?" not in sentence and (tag := _FORMULAS.get(" ".join(words))):
        return [TaggedWord(tag, spans[0][0], spans[0][1], 1.0)]
    return [word for word in tagged if word.tag not in _CUES or not _CUES[word.tag].isdisjoint(words)]
