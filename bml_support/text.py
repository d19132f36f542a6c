"""Text as users save it: UTF-8, UTF-16 or UTF-32 with a byte order mark, or Windows' Western encoding."""

import codecs
import json
from pathlib import Path
from typing import TYPE_CHECKING

from bml_support.errors import InputError

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

_LAST_RESORT = "windows-1252"
"""After this one the library only guesses."""
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def decode_text(data: bytes, file: Path | str | None = None, *, xml: bool = False) -> str:
    """The text without a byte order mark, and with every line ended by a line feed. `file` is for the message.

    `xml` may also be in the encoding that it declares, or in UTF-16 without a byte order mark.
    """
    if data in _EMPTY:
        return ""
    decoded = _decoded(data, xml)
    text = decoded.unicode_markup
    is_guess = (_LAST_RESORT, "strict") in decoded.tried_encodings[:-1]
    if text is None or "\0" in text or is_guess:
        spreadsheet = "" if xml else ", or from a spreadsheet as CSV"
        raise InputError(f"this is not plain text; save it as UTF-8 text{spreadsheet}", file)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes, *, xml: bool = False) -> str:
    """The one in which `decode_text` reads it."""
    return _decoded(data, xml).original_encoding or "utf-8"


def _decoded(data: bytes, xml: bool) -> "UnicodeDammit":
    from bs4.dammit import EncodingDetector, UnicodeDammit

    own = [json.detect_encoding(data), EncodingDetector.find_declared_encoding(data) or "utf-8"] if xml else ["utf-8"]
    return UnicodeDammit(data, user_encodings=[*own, _LAST_RESORT])


def read_text(path: Path, max_bytes: int) -> str:
    """A text file's content. One that is larger than `max_bytes` is refused."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    if len(data) > max_bytes:
        raise InputError(f"this file may have {max_bytes / 10**6:g} MB at most", path)
    return decode_text(data, path)
