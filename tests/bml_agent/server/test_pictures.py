"""A client's picture."""

import subprocess
import sys

import pillow_heif
from PIL import Image

READ_WITH_A_LOW_LIMIT = """
import sys, types
from bml_agent.server import pictures
pictures.MAX_PICTURE_PIXELS = 1000
pictures.read_client_picture(types.SimpleNamespace(file=sys.stdin.buffer.read))
"""


def test_the_size_limit_holds_for_a_heic_that_is_the_first_picture_of_the_process(tmp_path):
    pillow_heif.from_pillow(Image.new("RGB", (64, 64))).save(path := tmp_path / "phone.heic")
    result = subprocess.run([sys.executable, "-c", READ_WITH_A_LOW_LIMIT], input=path.read_bytes(), capture_output=True)
    assert b"megapixels at most" in result.stderr
