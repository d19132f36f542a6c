"""The user's own boxes and COCO files."""

import json
import re

import numpy as np
import pytest
from PIL import Image

from bml_support.errors import InputError
from planner.scene import Picture, SceneAnalyzer, parse_box
from planner.scene import coco as coco_files

ROWS, COLUMNS = np.mgrid[:60, :80]
NOTCHED_DISC = (np.hypot(COLUMNS - 50, ROWS - 25) < 15) & ~((COLUMNS > 50) & (abs(ROWS - 25) < 4))
PYCOCOTOOLS_COUNTS = (
    "TT2;_14M2M4M2O0O2N2O0O2O0000000000^OXO0h00XO0h00XO0h00XO0h00XO0i0OWO0j00VO0k0OUO0m0OSO0n00RO0o0OQO0R1NnN0U1OkN0X1"
    "NhN0jl0"
)
TRIANGLE = {"segmentation": [[10, 50, 40, 10, 70, 50]], "bbox": [10, 10, 60, 40]}


def read_coco(path, picture, notify=pytest.fail):
    return coco_files.read_coco(path, picture, notify)


def run_lengths(mask):
    flat = np.r_[False, mask.T.ravel()]
    return {"size": list(mask.shape), "counts": np.diff([0, *np.flatnonzero(np.diff(flat)), mask.size]).tolist()}


@pytest.fixture
def picture(tmp_path):
    Image.new("RGB", (80, 60)).save(tmp_path / "my barn.png")
    return Picture.from_file(tmp_path / "my barn.png")


@pytest.fixture
def coco(tmp_path):
    def write(*annotations, labels=("roof",), encoding="utf-8", tool=None, more_images=(), **image):
        document = {
            "images": [
                {"id": 7, "file_name": "other.png", "width": 10, "height": 10},
                {"id": 0, "file_name": "my barn.png", "width": 80, "height": 60, **image},
                *more_images,
            ],
            "info": {"contributor": tool},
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
    "name",
    [
        "my barn.png",
        "images/default/My Barn.PNG",
        "images\\1f2e3d4c-my_barn.png",
        "/data/my%20barn.jpg",
        "images/b9802b2b__1a2b3c4d-my_barn.png",
        "https://example.org/photos/my%20barn.png?Signature=a/b",
        "my-barn_png.rf.0123456789abcdef0123456789abcdef.jpg",
    ],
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
    "label", ["black-tent", "BlackTent", "blackTents", "black.tent", "Tent-01", "tent_left", "tent (2)", "black-tent-2"]
)
def test_a_joined_label_answers_to_its_noun(picture, coco, label):
    scene = SceneAnalyzer().open(picture, coco(TRIANGLE, labels=[label]))
    assert len(scene.find("tent")) == 1
    assert scene.find("crate") == []


def test_a_word_keeps_its_own_hyphen_and_capitals():
    labels = "T-Shirts", "iPhone", "TVStand"
    assert [parse_box(f"{label}=1,2,3,4").noun for label in labels] == ["t-shirt", "iphone", "tv stand"]


@pytest.mark.parametrize(
    "changed",
    [
        {"segmentation": [[10 / 80, 50 / 60, 40 / 80, 10 / 60, 70 / 80, 50 / 60]]},
        {"segmentation": [[10, 50], [40, 10], [70, 50]]},
        {"segmentation": [[[10, 50], [40, 10], [70, 50]]]},
        {"segmentation": [["10", "50", "40", "10", "70", "50"], [0, 0]]},
        {"image_id": "0", "category_id": "0", "iscrowd": "0"},
        {"image_id": 0.0, "category_id": 0.0},
    ],
)
def test_other_ways_of_writing_an_annotation_give_the_same_triangle(picture, coco, changed):
    [plain], [other] = read_coco(coco(TRIANGLE), picture), read_coco(coco(TRIANGLE | changed), picture)
    assert (plain.mask == other.mask).all()


def test_a_bbox_in_fractions_is_scaled(picture, coco):
    [one] = read_coco(coco({"segmentation": [[]], "bbox": [0.25, 0.5, 0.5, 0.25]}), picture)
    assert one.box == (20, 30, 60, 45)


def test_roboflows_stretched_copy_is_matched_to_the_original(picture, coco):
    copy = {"file_name": "x_png.rf.0a1b.jpg", "extra": {"name": "my barn.png"}, "width": 160, "height": 160}
    notices = []
    [one] = read_coco(coco({"bbox": [40, 40, 80, 80]}, **copy), picture, notices.append)
    assert one.box == (20, 15, 60, 45)
    assert "stretched" in notices[0]
    with pytest.raises(InputError, match="without augmentation"):
        read_coco(coco(more_images=[copy | {"id": 1}], **copy), picture)


def test_of_two_label_studio_annotations_the_newest_is_used(picture, coco):
    older, notices = {"id": 1, "file_name": "my barn.png"}, []
    annotations = TRIANGLE, {"bbox": [1, 1, 5, 5], "image_id": 1}
    [one] = read_coco(coco(*annotations, more_images=[older], tool="Label Studio"), picture, notices.append)
    assert one.mask is not None
    assert "newest" in notices[0]
    with pytest.raises(InputError, match="2 pictures here are named"):
        read_coco(coco(*annotations, more_images=[older]), picture)


def test_label_studio_states_a_turned_photos_size_before_turning(tmp_path, coco):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (60, 80)).save(tmp_path / "my barn.jpg", exif=exif)
    phone = Picture.from_file(tmp_path / "my barn.jpg")
    [one] = read_coco(coco({"bbox": [30, 5, 45, 20]}, width=60, height=80, tool="Label Studio"), phone)
    assert one.box == (30, 5, 75, 25)
    with pytest.raises(InputError, match="EXIF"):
        read_coco(coco(TRIANGLE, width=60, height=80), phone)


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        ({"file_name": "shed.png"}, r"no picture named my barn\.png"),
        ({"width": 60, "height": 80}, "60 by 80 pixels, but upright"),
    ],
)
def test_a_file_for_another_picture_is_refused(picture, coco, image, cause):
    with pytest.raises(InputError, match=rf"coco\.json: .*{cause}"):
        read_coco(coco(TRIANGLE, **image), picture)


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        ({**TRIANGLE, "category_id": 9}, "annotation 3.*no named category has the id 9"),
        ({**TRIANGLE, "image_id": None}, "without an image_id"),
        ({}, "'bbox' is missing"),
        ({"bbox": [0, 0, 0, 0], "segmentation": []}, "not x, y, width and height"),
        ({"bbox": [1, 1, float("nan"), 5]}, "not x, y, width and height"),
        ({"bbox": None}, "not x, y, width and height"),
        ({"bbox": [500, 1, 5, 5]}, "outside the picture"),
        ({"segmentation": [[0, 0, 1e30, 5, 9, 9]]}, "far outside"),
        ({"segmentation": [[10, 10, 20, 20, 30]]}, "an x without a y"),
        ({"segmentation": {"size": [60, 80], "counts": [5, 5]}}, "do not cover"),
    ],
)
def test_a_faulty_annotation_costs_only_itself(picture, coco, faulty, cause):
    notices = []
    assert len(read_coco(coco(faulty, TRIANGLE), picture, notices.append)) == 1
    [notice] = notices
    assert re.search(rf"coco\.json: .*{cause}", notice)


def test_many_faulty_annotations_are_counted(picture, coco):
    notices = []
    read_coco(coco(*[{}] * 20), picture, notices.append)
    assert len(notices) == 6
    assert "15 more" in notices[-1]


@pytest.mark.parametrize(
    ("text", "cause"), [('{\n"a":', ":2: this is not JSON"), ("[]", "export as COCO"), ("{}", "images")]
)
def test_another_kind_of_file_is_named(picture, tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_coco(tmp_path / "a.json", picture)
