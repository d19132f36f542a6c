"""COCO annotation files, as CVAT, Label Studio, Roboflow and pycocotools write them."""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from bml_support.errors import InputError
from bml_support.picture import Picture
from bml_support.text import read_text
from planner.scene.annotations import Annotation, as_noun, fit_to
from planner.scene.coco_images import Entry, annotated_size, entry_for
from planner.scene.coco_masks import as_fractions, polygon_mask, run_length_mask
from planner.scene.thing import Mask

MAX_BYTES = 1_000_000_000
MAX_ANNOTATIONS = 1000
"""For one picture."""
MAX_NOTICES = 5
"""Further faulty annotations are only counted."""
_FAULTS = (KeyError, TypeError, ValueError, IndexError, OverflowError, AttributeError)


def read_coco(path: Path, picture: Picture, notify: Callable[[str], None]) -> list[Annotation]:
    """The annotations of this picture, from a file that may describe many. A faulty one is left out, with a notice."""

    def tell(notice: str) -> None:
        notify(f"{path}: {notice}")

    document = _read_json(path)
    try:
        image = entry_for(picture, document, tell)
        size = annotated_size(image, picture, document, tell)
        nouns = {_id(one.get("id")): as_noun(str(one.get("name") or "")) for one in _records(document["categories"])}
        entries = [one for one in _records(document["annotations"]) if _id(one.get("image_id")) == _id(image["id"])]
    except InputError as error:
        raise InputError(str(error), path) from error
    except _FAULTS as error:
        raise InputError(f"this is not a COCO file: {_cause(error)}", path) from error
    if len(entries) > MAX_ANNOTATIONS:
        raise InputError(f"{len(entries)} annotations of one picture are more than {MAX_ANNOTATIONS}", path)

    usable, faults = [], []
    for number, entry in enumerate(entries, 1):
        try:
            usable.append((_annotation(entry, nouns, size, picture), entry.get("iscrowd") in (1, "1")))
        except (*_FAULTS, InputError) as error:
            faults.append(f"annotation {entry.get('id', number)} is left out: {_cause(error)}")
    if len(faults) > MAX_NOTICES:
        faults[MAX_NOTICES:] = [f"{len(faults) - MAX_NOTICES} more faulty annotations are left out"]
    if ownerless := sum(not isinstance(one, dict) or one.get("image_id") is None for one in document["annotations"]):
        faults.append(f"annotations without an image_id are left out, {ownerless} in all")
    if not entries:
        faults.append("no annotation belongs to this picture, so nothing will be found in it")
    for fault in faults:
        tell(fault)
    # A crowd is one region over many instances. CVAT flags every painted mask so, hence only COCO's own kind goes:
    # the one that stands beside outlined instances of its noun and falls into several pieces.
    single = {one.noun for one, crowd in usable if not crowd}
    return [one for one, crowd in usable if not (crowd and one.noun in single and _in_pieces(one.mask))]


def _records(items: Any) -> list[Entry]:
    if not isinstance(items, list):
        raise TypeError("its categories and annotations must be lists")
    return [item for item in items if isinstance(item, dict)]


def _id(value: Any) -> str:
    """1, 1.0 and "1" are the same id."""
    return str(value).strip().removesuffix(".0")


def _in_pieces(mask: Mask | None) -> bool:
    from scipy import ndimage

    return mask is not None and ndimage.label(mask)[1] > 2


def _cause(error: Exception) -> str:
    return f"{error} is missing" if isinstance(error, KeyError) else str(error)


def _read_json(path: Path) -> Entry:
    try:
        document = json.loads(read_text(path, MAX_BYTES), strict=False)
    except json.JSONDecodeError as error:
        cause = f"this is not JSON: {error.msg}" if error.doc.strip() else "the file is empty"
        raise InputError(cause, path, error.lineno) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not JSON: {error}", path) from error
    if not isinstance(document, dict) or "images" not in document:
        raise InputError("this is not a COCO file with images, categories and annotations; export as COCO", path)
    return document


def _annotation(entry: Entry, nouns: dict[str, str], size: tuple[int, int], picture: Picture) -> Annotation:
    noun = nouns.get(_id(entry["category_id"]))
    if not noun:
        raise ValueError(f"no named category has the id {entry['category_id']}")
    shape = picture.pixels.shape[:2]
    outline = entry.get("segmentation")
    if outline and outline != [[]]:
        mask = run_length_mask(outline, shape) if isinstance(outline, dict) else polygon_mask(outline, size, shape)
        if not mask.any():
            raise ValueError("its segmentation covers no part of the picture")
        return Annotation(noun, picture.box_of(mask), mask)
    bbox = np.array(entry["bbox"], float)
    if bbox.shape != (4,) or not (np.isfinite(bbox).all() and (bbox[2:] > 0).all()):
        raise ValueError(f"its bbox {entry['bbox']} is not x, y, width and height")
    x, y, width, height = as_fractions(bbox.reshape(2, 2), size).ravel() * np.tile(size, 2)
    # CVAT writes a turned rectangle unturned, with its angle beside it.
    attributes = entry.get("attributes")
    angle = math.radians(float(attributes.get("rotation") or 0)) if isinstance(attributes, dict) else 0
    cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
    centre = np.array([x + width / 2, y + height / 2])
    reach = np.array([width * cos + height * sin, width * sin + height * cos]) / 2
    x0, y0, x1, y1 = (np.array([centre - reach, centre + reach]) * np.divide(picture.size, size)).ravel().tolist()
    return fit_to(picture, Annotation(noun, (x0, y0, x1, y1)))
