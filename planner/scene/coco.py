"""COCO annotation files, as CVAT, Label Studio and pycocotools write them: boxes, polygons and run lengths."""

import json
import math
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from bml_support.errors import InputError
from bml_support.picture import Picture
from planner.scene.annotations import Annotation, as_noun, fit_to
from planner.scene.coco_masks import polygon_mask, run_length_mask
from planner.scene.thing import Mask

MAX_BYTES = 1_000_000_000
MAX_ANNOTATIONS = 1000
"""For one picture."""


def read_coco(path: Path, picture: Picture) -> list[Annotation]:
    """The annotations of this picture, from a file that may describe many."""
    document = _read_json(path)
    try:
        image = _entry_for(picture, document["images"], path)
        nouns = {category["id"]: as_noun(str(category.get("name") or "")) for category in document["categories"]}
        entries = [entry for entry in document["annotations"] if entry["image_id"] == image["id"]]
        size = _annotated_size(image, picture, path)
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(f"this is not a COCO file: {_cause(error)}", path) from error
    if len(entries) > MAX_ANNOTATIONS:
        raise InputError(f"{len(entries)} annotations of one picture are more than {MAX_ANNOTATIONS}", path)
    annotations = []
    for number, entry in enumerate(entries, 1):
        try:
            if not nouns.get(entry["category_id"]):
                raise ValueError(f"no named category has the id {entry['category_id']}")
            annotations.append(_annotation(entry, nouns[entry["category_id"]], size, picture))
        except (KeyError, TypeError, ValueError, IndexError, OverflowError, AttributeError, InputError) as error:
            raise InputError(f"annotation {entry.get('id', number)} cannot be used: {_cause(error)}", path) from error
    # A crowd is one region over many instances. CVAT flags every painted mask so, hence only COCO's own kind goes:
    # the one that stands beside outlined instances of its noun and falls into several pieces.
    single = {one.noun for one, entry in zip(annotations, entries, strict=True) if not entry.get("iscrowd")}
    return [
        one
        for one, entry in zip(annotations, entries, strict=True)
        if not (entry.get("iscrowd") and one.noun in single and _in_pieces(one.mask))
    ]


def _in_pieces(mask: Mask | None) -> bool:
    from scipy import ndimage

    return mask is not None and ndimage.label(mask)[1] > 2


def _cause(error: Exception) -> str:
    return f"{error} is missing" if isinstance(error, KeyError) else str(error)


def _read_json(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"the file is larger than {MAX_BYTES // 10**9} GB", path)
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", path, error.lineno) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not JSON in UTF-8: {error}", path) from error
    if not isinstance(document, dict):
        raise InputError("this is not a COCO file with images, categories and annotations; export as COCO", path)
    return document


def _entry_for(picture: Picture, images: list[Any], path: Path) -> Any:
    if picture.path is None:
        if len(images) != 1:
            raise InputError(f"the file describes {len(images)} pictures, and this one has no file name", path)
        return images[0]
    wanted = [part.lower() for part in picture.path.absolute().parts]
    likeness = [_likeness(image["file_name"], wanted) for image in images]
    best = [image for image, value in zip(images, likeness, strict=True) if value == max(likeness)]
    # The only picture of a file may have been renamed since; its size then has to vouch for it.
    renamed = len(images) == 1 and (images[0].get("width"), images[0].get("height")) == picture.size
    if not any(likeness) and not renamed:
        names = ", ".join(image["file_name"] for image in images[:3]) + (", ..." if len(images) > 3 else "")
        raise InputError(f"there is no picture named {picture.path.name} here, only: {names or 'none'}", path)
    if len(best) > 1:
        raise InputError(f"{len(best)} pictures here are named {picture.path.name}", path)
    return best[0]


def _likeness(file_name: str, wanted: list[str]) -> float:
    """How many trailing parts of two paths agree; less than one for the same name in another guise."""
    parts = re.split(r"[/\\]|\?d=", unquote(file_name).lower())
    agree = next((n for n, (a, b) in enumerate(zip(parts[::-1], wanted[::-1], strict=False)) if a != b), len(parts))
    # Label Studio puts eight hex digits before an uploaded file's name, and underscores for its spaces.
    stem = Path(re.sub(r"^[0-9a-f]{8}(-|__)", "", parts[-1])).stem
    return agree or 0.5 * (as_noun(stem) == as_noun(Path(wanted[-1]).stem))


def _annotated_size(image: Any, picture: Picture, path: Path) -> tuple[int, int]:
    """Annotations of a scaled copy fit; those of a cropped or turned one do not."""
    width, height = int(image.get("width") or picture.size[0]), int(image.get("height") or picture.size[1])
    if min(width, height) <= 0 or abs(width / height * picture.size[1] / picture.size[0] - 1) > 0.02:
        raise InputError(
            f"the annotations are for {width} by {height} pixels, but upright the picture is "
            f"{picture.size[0]} by {picture.size[1]}",
            path,
        )
    return width, height


def _annotation(entry: Any, noun: str, size: tuple[int, int], picture: Picture) -> Annotation:
    shape = picture.pixels.shape[:2]
    outline = entry.get("segmentation")
    if outline:
        mask = run_length_mask(outline, shape) if isinstance(outline, dict) else polygon_mask(outline, size, shape)
        if mask.any():
            return Annotation(noun, picture.box_of(mask), mask)
    x, y, width, height = np.array(entry["bbox"], float) * np.tile(np.divide(picture.size, size), 2)
    if not (np.isfinite(x + y + width + height) and width > 0 and height > 0):
        raise ValueError(f"its bbox {entry['bbox']} is not x, y, width and height")
    # CVAT writes a turned rectangle unturned, with its angle beside it.
    angle = math.radians((entry.get("attributes") or {}).get("rotation") or 0)
    cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
    centre = np.array([x + width / 2, y + height / 2])
    reach = np.array([width * cos + height * sin, width * sin + height * cos]) / 2
    x0, y0, x1, y1 = np.r_[centre - reach, centre + reach].tolist()
    return fit_to(picture, Annotation(noun, (x0, y0, x1, y1)))
