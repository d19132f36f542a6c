"""Text that a voice cannot speak: another script, or another language."""

from collections.abc import Sequence
from dataclasses import replace

from bml_support.errors import InputError
from bml_support.language import LANGUAGES, foreign_script, other_language
from realizer.speech.text import Token


def speakable(tokens: Sequence[Token], language: str, speaker: str) -> tuple[list[Token], list[str]]:
    """The tokens, with words in another script silenced, and notices. Text mostly in another script is refused."""
    if language not in LANGUAGES:
        return list(tokens), []
    limit = f"{speaker} is for {LANGUAGES[language]}"
    foreign = {token: script for token in tokens if (script := foreign_script(token.spoken))}
    kept = [replace(token, spoken="") if token in foreign else token for token in tokens]
    notices = []
    if foreign:
        first, script = next(iter(foreign.items()))
        if 2 * sum(len(token.text) for token in foreign) > sum(len(token.text) for token in tokens):
            raise InputError(f'the text is in {script} script ("{first.text[:30]}"), but {limit}')
        more = f" and {len(foreign) - 1} more" if len(foreign) > 1 else ""
        notices.append(f'left out "{first.text}"{more} in {script} script: {limit}')
    if other := other_language([token.text + token.pause for token in kept if token.spoken], language):
        notices.append(f"the text seems to be {LANGUAGES[other]}, but {limit}")
    return kept, notices
