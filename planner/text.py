"""An utterance's text as it is spoken."""

import re
import unicodedata

from bml_support.errors import InputError
from bml_support.plain_text import Plain
from schemas.limits import MAX_TEXT_CHARACTERS

_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ufffe\uffff]")
"""Characters that XML forbids, or that nobody can see."""


def spoken(text: str) -> Plain:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"the text has {len(text):,} characters, and may have {MAX_TEXT_CHARACTERS:,} at most")
    if re.search("[\ud800-\udfff]", text):
        raise InputError("the text is not UTF-8")
    return Plain.of(unicodedata.normalize("NFC", _UNSEEN.sub("", text)))
