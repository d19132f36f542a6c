import pytest

from bml_support.errors import InputError
from bml_support.text import decode_text


def test_letters_are_never_lost_in_silence():
    with pytest.raises(InputError, match="save it as UTF-8"):
        decode_text("屋根、と。".encode("shift-jis"))
