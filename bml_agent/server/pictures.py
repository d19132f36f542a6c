"""A client's picture, and what the client needs in order to draw it."""

import base64
import io
from contextlib import suppress

from PIL import Image

from bml_agent.server.messages import MAX_PICTURE_PIXELS, Show
from bml_agent.web.motion import Json
from bml_support.errors import InputError
from bml_support.picture import Picture, as_jpeg, open_image


def read_client_picture(message: Show) -> Picture | None:
    if (file := message.file()) is None:
        return None
    # Whatever cannot be opened is explained by `Picture`.
    unopened = (OSError, ValueError, SyntaxError, RuntimeError, Image.DecompressionBombError)
    with suppress(*unopened), open_image(io.BytesIO(file)) as image:
        if image.format == "EPS":  # Pillow would run it, and PostScript can read files.
            raise InputError("a client cannot show PostScript; save it as PNG, SVG or PDF")
        if image.width * image.height > MAX_PICTURE_PIXELS:
            raise InputError(f"a client's picture may have {MAX_PICTURE_PIXELS // 10**6} megapixels at most")
    return Picture.from_bytes(file)


def as_echo(picture: Picture | None) -> Json:
    """The picture as the planner sees it: upright and opaque. `size` is the original's, which boxes refer to."""
    if picture is None:
        return {"type": "picture", "jpeg": None}
    jpeg = as_jpeg(picture.as_image())
    return {"type": "picture", "jpeg": base64.b64encode(jpeg).decode(), "size": picture.size}
