"""The user's own boxes and COCO files."""

import json

import numpy as np
import pytest
from PIL import Image

from bml_support.errors import InputError
from planner.scene import Picture, SceneAnalyzer, parse_box
from planner.scene.coco import read_coco

ROWS, COLUMNS = np.mgrid[:60, :80]
NOTCHED_DISC = (np.hypot(COLUMNS - 50, ROWS - 25) < 15) & ~((COLUMNS > 50) & (abs(ROWS - 25) < 4))
PYCOCOTOOLS_COUNTS = (
    "TT2;_14M2M4M2O0O2N2O0O2O0000000000^OXO0h00XO0h00XO0h00XO0h00XO0i0OWO0j00VO0k0OUO0m0OSO0n00RO0o0OQO0R1NnN0U1OkN0X1"
    "NhN0jl0"
)
TRIANGLE = {"segmentation": [[10, 50, 40, 10, 70, 50]], "bbox": [10, 10, 60, 40]}


def run_lengths(mask):
    flat = np.r_[False, mask.T.ravel()]
    return {"size": list(mask.shape), "counts": np.diff([0, *np.flatnonzero(np.diff(flat)), mask.size]).tolist()}


@pytest.fixture
def picture(tmp_path):
    Image.new("RGB", (80, 60)).save(tmp_path / "my barn.png")
    return Picture.from_file(tmp_path / "my barn.png")


@pytest.fixture
def coco(tmp_path):
    def write(*annotations, labels=("roof",), encoding="utf-8", **image):
        document = {
            "images": [
                {"id": 7, "file_name": "other.png", "width": 10, "height": 10},
                {"id": 0, "file_name": "my barn.png", "width": 80, "height": 60, **image},
            ],
            "categories": [{"id": number, "name": label} for number, label in enumerate(labels)],
            "annotations": [{"id": 3, "image_id": 0, "category_id": 0, **one} for one in annotations],
        }
        (tmp_path / "coco.json").write_text(json.dumps(document), encoding)
        return tmp_path / "coco.json"

    return write


@pytest.mark.parametrize(
    "text", ["water tower=1,2,30,40", " Water_Towers = 1, 2, 30.0, 40 ", "water tower=[1 2 30 40]"]
)
def test_a_box_is_read_as_people_type_it(text):
    assert (parse_box(text).noun, parse_box(text).box) == ("water tower", (1, 2, 30, 40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "NOUN=X0") for text in ("roof", "=1,2,3,4", "roof=1,2,3", "roof=1,2,nan,4", "roof=a,b,c,d")),
        ("roof=30,30,10,10", "not width and height"),
        ("roof=0.1,0.1,0.9,0.9", "not fractions"),
        ("roof=100,10,200,50", "outside the picture, which is 80 by 60"),
    ],
)
def test_a_bad_box_is_explained(picture, text, cause):
    with pytest.raises(InputError, match=cause):
        SceneAnalyzer().open(picture, boxes=[text])


@pytest.mark.parametrize("outline", [run_lengths(NOTCHED_DISC), {"size": [60, 80], "counts": PYCOCOTOOLS_COUNTS}])
def test_run_lengths_give_the_exact_mask(picture, coco, outline):
    [one] = read_coco(coco({"segmentation": outline, "iscrowd": 1}), picture)
    assert (one.mask == NOTCHED_DISC).all()
    assert one.box == (36, 11, 65, 40)


def test_random_masks_survive_run_lengths(picture, coco):
    for mask in np.random.default_rng(0).random((10, 60, 80)) < 0.5:
        assert (read_coco(coco({"segmentation": run_lengths(mask)}), picture)[0].mask == mask).all()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "name", ["my barn.png", "images/default/My Barn.PNG", "images\\1f2e3d4c-my_barn.png", "/data/my%20barn.jpg"]
)
def test_a_polygon_is_found_under_the_names_that_tools_write(picture, coco, name, encoding):
    [one] = read_coco(coco(TRIANGLE, file_name=name, encoding=encoding), picture)
    assert one.mask.sum() == pytest.approx(60 * 40 / 2, rel=0.06)
    assert one.box == pytest.approx((10, 10, 70, 50), abs=1)


def test_annotations_of_a_larger_copy_are_scaled(picture, coco):
    [one] = read_coco(coco({"segmentation": [], "bbox": [20, 20, 40, 60]}, width=160, height=120), picture)
    assert (one.box, one.mask) == ((10, 10, 30, 40), None)


def test_a_turned_rectangle_gives_the_box_round_it(picture, coco):
    [one] = read_coco(coco({"bbox": [20, 25, 40, 10], "attributes": {"occluded": False, "rotation": 90.0}}), picture)
    assert one.box == pytest.approx((35, 10, 45, 50))


def test_a_crowd_is_no_instance_but_a_painted_mask_is(picture, coco):
    crowd, painted = ({"segmentation": run_lengths(mask), "iscrowd": 1} for mask in (COLUMNS % 20 < 5, NOTCHED_DISC))
    assert len(read_coco(coco(TRIANGLE, crowd, painted), picture)) == 2


def test_labels_answer_to_other_words_and_nothing_else_is_found(picture, coco):
    labels = "Couch", "dining_table", "Dogs", "motorcycle", "window 1", "window 2", "hot dog", "cat"
    path = coco(*({**TRIANGLE, "category_id": number} for number in range(len(labels) - 1)), labels=labels)
    scene = SceneAnalyzer().open(picture, path)
    counts = {"sofa": 1, "table": 1, "dog": 1, "poodle": 1, "animal": 1, "motorbike": 1, "window": 2, "furniture": 2}
    assert {noun: len(scene.find(noun)) for noun in counts} == counts
    assert scene.find("cat") == scene.find("wheel") == scene.find("") == []
    assert set(scene.inventory()) == scene.labels > {"couch", "dining table", "dog"}


@pytest.mark.parametrize(
    ("annotation", "image", "cause"),
    [
        (TRIANGLE, {"file_name": "shed.png"}, r"no picture named my barn\.png"),
        (TRIANGLE, {"width": 60, "height": 80}, "60 by 80 pixels, but upright"),
        ({**TRIANGLE, "category_id": 9}, {}, "annotation 3.*no named category has the id 9"),
        ({}, {}, "'bbox' is missing"),
        ({"bbox": [1, 1, float("nan"), 5]}, {}, "not x, y, width and height"),
        ({"bbox": [500, 1, 5, 5]}, {}, "outside the picture"),
        ({"segmentation": [[0, 0, 1e30, 5, 9, 9]]}, {}, "far outside"),
        ({"segmentation": {"size": [60, 80], "counts": [5, 5]}}, {}, "do not cover"),
    ],
)
def test_a_fault_in_the_file_is_named(picture, coco, annotation, image, cause):
    with pytest.raises(InputError, match=rf"coco\.json: .*{cause}"):
        read_coco(coco(annotation, **image), picture)


@pytest.mark.parametrize(
    ("text", "cause"), [('{\n"a":', ":2: this is not JSON"), ("[]", "export as COCO"), ("{}", "images")]
)
def test_another_kind_of_file_is_named(picture, tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_coco(tmp_path / "a.json", picture)
