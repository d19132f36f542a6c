"""A picture as every later step sees it: upright, 8-bit RGB, and at most 1024 pixels on its longest edge."""

import hashlib
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from bml_support.errors import InputError
from bml_support.files import split_page
from bml_support.vector import draw_page, draw_svg

WORKING_EDGE = 1024
MIN_EDGE = 8
MAX_PIXELS = 170_000_000
"""Just below the size at which Pillow itself refuses."""
MAX_DOCUMENT_BYTES = 500_000_000
_JPEG_QUALITY = 90
_HEADER_BYTES = 16_384
"""An SVG or a PDF says what it is within these."""
_PALE, _INK, _DARK_GREY = 225, 128, 64
"""Of 255: the mean above which a cut-out is nearly white, the level below which a pixel is ink, and a backdrop."""
_LEAST_INK_SHARE = 1 / 500


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: NDArray[np.uint8] = field(repr=False)
    """The working picture: rows, columns, RGB. Only an SVG or a PDF is drawn larger than its `size`."""
    size: tuple[int, int]
    """Width and height of the upright original, which boxes refer to."""
    path: Path | None = None

    @classmethod
    def from_file(cls, path: Path | str) -> "Picture":
        """A PDF gives its first page, or the one that the name asks for, as in `deck.pdf#page=3`."""
        path = Path(path)
        file, page = split_page(path)
        try:
            with file.open("rb") as stream:
                return cls(*_read(stream, page), path)
        except InputError as error:
            raise InputError(error.message, file) from error
        except (OSError, ValueError) as error:
            raise InputError(getattr(error, "strerror", None) or str(error), file) from error

    @classmethod
    def from_bytes(cls, data: bytes) -> "Picture":
        """The content of a picture's file."""
        return cls(*_read(io.BytesIO(data), page=1))

    @classmethod
    def from_image(cls, image: Image.Image) -> "Picture":
        _check_size(image.size)
        return cls(*_decode(image, image.size))

    @classmethod
    def from_array(cls, array: NDArray[np.generic]) -> "Picture":
        """Rows by columns of grey, RGB or RGBA values: unsigned integers over their whole range, or floats to 1."""
        if array.dtype.kind not in "ubf" or array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)):
            raise InputError(f"an array of {array.dtype} with shape {array.shape} is not a grey, RGB or RGBA picture")
        white = np.iinfo(array.dtype.name).max if array.dtype.kind == "u" else 1
        return cls.from_image(Image.fromarray(array if white == 255 else _eight_bit(array, white)))

    @cached_property
    def digest(self) -> str:
        """Names the content, whatever the file is called."""
        return hashlib.sha256(repr((self.size, self.pixels.shape)).encode() + self.pixels.tobytes()).hexdigest()[:32]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Picture) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def as_image(self) -> Image.Image:
        return Image.fromarray(self.pixels)

    def box_of(self, mask: NDArray[np.bool_]) -> tuple[float, float, float, float]:
        """The box round a mask over the working picture, in pixels of the original."""
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        x, y = self.size[0] / mask.shape[1], self.size[1] / mask.shape[0]
        return float(columns[0] * x), float(rows[0] * y), float((columns[-1] + 1) * x), float((rows[-1] + 1) * y)


def as_jpeg(image: Image.Image) -> bytes:
    """For a browser or a chat model."""
    image.convert("RGB").save(file := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return file.getvalue()


@contextmanager
def open_image(stream: BinaryIO) -> Iterator[Image.Image]:
    """`Image.open`, with HEIC too."""
    from pillow_heif import register_heif_opener

    register_heif_opener()
    # Pillow warns of large pictures and odd metadata; the first has its own limit, the second is harmless.
    with warnings.catch_warnings(action="ignore"), Image.open(stream) as image:
        yield image


def _read(stream: BinaryIO, page: int) -> tuple[NDArray[np.uint8], tuple[int, int]]:
    try:
        try:
            with open_image(stream) as image:
                size = image.size
                _check_size(size)
                image.draft(None, _working_size(size))  # JPEG decodes straight to a fraction of its size.
                return _decode(image, size)
        except UnidentifiedImageError:
            return _draw(stream, page)
    except Image.DecompressionBombError as error:
        raise InputError(f"the picture has more than {MAX_PIXELS // 10**6} megapixels") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(getattr(error, "strerror", None) or f"the picture is damaged: {error}") from error


def _draw(stream: BinaryIO, page: int) -> tuple[NDArray[np.uint8], tuple[int, int]]:
    stream.seek(0)
    start = stream.read(_HEADER_BYTES)
    if b"%PDF-" not in start and b"<svg" not in start.replace(b"\0", b""):  # UTF-16 has zeros between the letters.
        raise InputError("this is not a picture that can be read; save it as JPEG, PNG, WebP, SVG or PDF")
    if stream.seek(0, io.SEEK_END) > MAX_DOCUMENT_BYTES:
        raise InputError(f"an SVG or a PDF may have {MAX_DOCUMENT_BYTES // 10**6} MB at most")
    stream.seek(0)
    data = stream.read()
    image, size = draw_page(data, page, WORKING_EDGE) if b"%PDF-" in start else draw_svg(data, WORKING_EDGE)
    _check_size(image.size)
    return _working_pixels(image, image.size), size if min(size) >= MIN_EDGE else image.size


def _check_size(size: tuple[int, int]) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise InputError(f"the picture has more than {MAX_PIXELS // 10**6} megapixels")
    if min(_working_size(size)) < MIN_EDGE:
        raise InputError(f"a picture of {size[0]} by {size[1]} pixels is too small or thin to show anything")


def _decode(image: Image.Image, size: tuple[int, int]) -> tuple[NDArray[np.uint8], tuple[int, int]]:
    upright = ImageOps.exif_transpose(image)
    if (upright.width > upright.height) != (size[0] > size[1]):  # The tag cannot tell: TIFF's size is turned already.
        size = size[1], size[0]
    return _working_pixels(upright, size), size


def _working_size(size: tuple[int, int]) -> tuple[int, int]:
    scale = min(1.0, WORKING_EDGE / max(*size, 1))
    return round(size[0] * scale), round(size[1] * scale)


def _eight_bit(values: NDArray[np.generic], white: float) -> NDArray[np.uint8]:
    return (np.nan_to_num(values.astype(np.float32) / white).clip(0, 1) * 255).round().astype(np.uint8)


def _working_pixels(image: Image.Image, size: tuple[int, int]) -> NDArray[np.uint8]:
    if image.mode.startswith(("I", "F")):
        # Pillow would clip deep greys to white. Cameras fill 12, 14 or 16 bits, so the brightest value sets the depth.
        values = np.nan_to_num(np.asarray(image))
        image = Image.fromarray(_eight_bit(values, 2 ** max(1, int(values.max()).bit_length()) - 1))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    pixels = np.asarray(image.convert(mode).resize(_working_size(size), Image.Resampling.LANCZOS, reducing_gap=3))
    return _flatten(pixels) if mode == "RGBA" else pixels


def _flatten(rgba: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Lay a cut-out on white, or on dark grey if it is nearly white itself, has no dark ink, and would vanish."""
    colour, alpha = rgba[..., :3], rgba[..., 3:] / np.float32(255)
    pale = (colour * alpha).sum() > _PALE * 3 * alpha.sum()
    inked = alpha[colour.max(axis=2) < _INK].sum() > _LEAST_INK_SHARE * alpha.sum()
    return (colour * alpha + (_DARK_GREY if pale and not inked else 255) * (1 - alpha)).round().astype(np.uint8)
