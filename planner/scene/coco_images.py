"""Which entry of a COCO file describes a picture, and at what size. Each tool renames pictures in its own way."""

import re
import unicodedata
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from PIL import ExifTags, Image

from bml_support.errors import InputError
from bml_support.picture import Picture

Entry = dict[str, Any]

ASPECT_TOLERANCE = 0.02
"""By this share a scaled copy's proportions may differ from the picture's, through rounding."""
_LABEL_STUDIO_PREFIXES = re.compile(r"^([0-9a-f]{8}(-|__))+")
"""One is added on uploading, and another on exporting from a server."""
_ROBOFLOW_SUFFIX = re.compile(r"(_[a-z]{3,4})?\.rf\.[0-9a-z]+(?=\.\w+$)")
_QUARTER_TURNS = (5, 6, 7, 8)
"""The EXIF orientations that swap width and height."""


def entry_for(picture: Picture, document: Entry, notify: Callable[[str], None]) -> Entry:
    images = [image for image in document["images"] if isinstance(image, dict) and "id" in image]
    if picture.path is None:
        if len(images) != 1:
            raise InputError(f"the file describes {len(images)} pictures, and this one has no file name")
        return images[0]
    name, wanted = picture.path.name, [part.lower() for part in picture.path.absolute().parts]
    likeness = [max(_likeness(one, wanted) for one in _names(image)) for image in images]
    highest = max(likeness, default=0)
    if not highest:
        # The only picture of a file may have been renamed since; its size then has to vouch for it.
        if len(images) == 1 and _stated_size(images[0], default=(0, 0)) == picture.size:
            return images[0]
        names = ", ".join(_names(image)[0] for image in images[:3]) + (", ..." if len(images) > 3 else "")
        raise InputError(f"there is no picture named {name} here, only: {names or 'none'}")
    best = [image for image, value in zip(images, likeness, strict=True) if value == highest]
    if len({str(image["id"]) for image in best}) == 1:
        return best[0]
    if _from_label_studio(document) and len({_names(image)[0] for image in best}) == 1:
        notify(f"{name} was annotated {len(best)} times, and the newest annotation is used")
        return best[0]
    if all(map(_from_roboflow, best)):
        raise InputError(f"Roboflow made {len(best)} altered copies of {name}; export without augmentation")
    raise InputError(f"{len(best)} pictures here are named {name}")


def annotated_size(image: Entry, picture: Picture, document: Entry, notify: Callable[[str], None]) -> tuple[int, int]:
    """The width and height that the coordinates refer to. A scaled copy fits; a cropped or turned one does not."""
    width, height = _stated_size(image, default=picture.size)
    if _same_proportions((width, height), picture.size):
        return width, height
    told = f"the annotations are for {width} by {height} pixels"
    if _same_proportions((height, width), picture.size) and _turned_by_exif(picture):
        if _from_label_studio(document):  # It states the size as stored, but its editor shows the picture upright.
            return height, width
        raise InputError(f"{told}, as the picture is stored, but its EXIF tag turns it; annotate an upright copy")
    if _from_roboflow(image) and min(width, height) > 0:
        notify(f"{told}, which is taken to be Roboflow's stretched copy; if that was cropped or padded, use the copy")
        return width, height
    raise InputError(f"{told}, but upright the picture is {picture.size[0]} by {picture.size[1]}")


def _names(image: Entry) -> list[str]:
    """The name in the file, and the original's name where Roboflow kept it."""
    extra = image.get("extra")
    original = [str(extra["name"])] if isinstance(extra, dict) and extra.get("name") else []
    return [str(image.get("file_name") or image.get("coco_url") or "").strip(), *original]


def _likeness(file_name: str, wanted: list[str]) -> float:
    """How many trailing parts of two paths agree; less than one for the same name in another guise."""
    address = re.sub(r"^(https?://[^?]*)\?(?!d=).*", r"\1", file_name)  # A signed address ends in its signature.
    parts = re.split(r"[/\\]|\?d=", unquote(address).lower())
    agree = next((n for n, (a, b) in enumerate(zip(parts[::-1], wanted[::-1], strict=False)) if a != b), len(parts))
    if agree:
        return agree
    original = _ROBOFLOW_SUFFIX.sub("", parts[-1])
    guises = _plain_stem(original), _plain_stem(_LABEL_STUDIO_PREFIXES.sub("", original))
    return 0.5 if _plain_stem(wanted[-1]) in guises else 0


def _plain_stem(name: str) -> str:
    """Tools put underscores or hyphens for a name's spaces and brackets."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", PurePosixPath(name).stem)))


def _stated_size(image: Entry, default: tuple[int, int]) -> tuple[int, int]:
    return round(float(image.get("width") or default[0])), round(float(image.get("height") or default[1]))


def _same_proportions(a: tuple[int, int], b: tuple[int, int]) -> bool:
    return min(a) > 0 and abs(a[0] / a[1] * b[1] / b[0] - 1) <= ASPECT_TOLERANCE


def _turned_by_exif(picture: Picture) -> bool:
    if picture.path is None:
        return False
    try:
        with Image.open(picture.path) as image:
            return image.getexif().get(ExifTags.Base.Orientation) in _QUARTER_TURNS
    except OSError:  # An SVG or a page of a PDF.
        return False


def _from_label_studio(document: Entry) -> bool:
    info = document.get("info")
    return isinstance(info, dict) and info.get("contributor") == "Label Studio"


def _from_roboflow(image: Entry) -> bool:
    return bool(_ROBOFLOW_SUFFIX.search(_names(image)[0].lower()))
