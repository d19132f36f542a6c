"""Finding things in photographs, with the real models."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw
from skimage import data

from planner.scene import Picture, SceneAnalyzer
from planner.scene.boxes import overlaps
from planner.scene.classes import CLASSES, coco_classes
from planner.scene.inventory import nouns_in

COFFEE = Picture.from_array(data.coffee())
CUP, SAUCER = (172, 18, 411, 305), (76, 70, 481, 390)


@pytest.fixture(scope="module", autouse=True)
def empty_cache(tmp_path_factory):
    next(nouns_in("the cup"))  # The parser is downloaded into the usual cache.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IMAGGEN_BML_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def look_at(picture, **options):
    return SceneAnalyzer("compact").open(picture, **options)


def overlap(a, b):
    return overlaps(np.array([a]), np.array([b])).item()


@pytest.mark.parametrize(("noun", "box"), [("cup", CUP), ("Mugs", CUP), ("saucer", SAUCER)])
def test_a_noun_gets_its_box_and_a_mask_that_fits_it(noun, box):
    [thing] = look_at(COFFEE).find(noun)
    assert overlap(thing.box, box) > 0.8
    assert overlap(COFFEE.box_of(thing.mask), box) > 0.8


@pytest.mark.parametrize(
    "noun", ["giraffe", "motorbike", "tower", "piano", "<image> & co.", "very " * 40 + "tall tree"]
)
def test_an_absent_noun_is_not_found(noun):
    assert look_at(COFFEE).find(noun) == []


def test_all_24_coins_are_found_singly_and_best_first():
    coins = look_at(Picture.from_array(data.coins())).find("coin")
    assert len(coins) == 24
    assert [coin.score for coin in coins] == sorted((coin.score for coin in coins), reverse=True)
    assert np.sum([coin.mask for coin in coins], axis=0).max() == 1


def test_boxes_are_in_the_original_and_masks_in_the_working_picture():
    [cup] = look_at(Picture.from_image(COFFEE.as_image().resize((3000, 2000)))).find("cup")
    assert overlap(cup.box, np.multiply(CUP, 5)) > 0.8
    assert cup.mask.shape == (683, 1024)


def test_a_given_box_is_cut_out_along_the_outline():
    image = Image.new("RGB", (400, 300), "white")
    ImageDraw.Draw(image).polygon([(50, 250), (200, 40), (350, 250)], "brown")
    scene = look_at(Picture.from_image(image), boxes=["roof=50,40,350,250", "speck=399,0,400.5,1"])
    [roof], drawn = scene.find("roof"), np.asarray(image)[..., 2] < 128
    assert roof.box == (50, 40, 350, 250)
    assert (roof.mask & drawn).sum() / (roof.mask | drawn).sum() > 0.95
    assert scene.find("speck")[0].mask.any()
    assert scene.inventory() == ["roof", "speck"]


def test_a_given_box_leaves_other_nouns_to_the_detector():
    scene = look_at(COFFEE, boxes=["cup=10,10,60,60"])
    assert [cup.box for cup in scene.find("cup")] == [(10, 10, 60, 60)]
    assert overlap(scene.find("saucer")[0].box, SAUCER) > 0.8


def test_the_inventory_begins_with_the_subject():
    scene = look_at(COFFEE)
    assert scene.inventory()[0] == "cup"
    assert all(map(scene.find, scene.inventory()))


def test_descriptions_give_only_their_concrete_head_nouns():
    text = "I see two orange cups on a stone wall, a water tower and a sense of calm in the background."
    assert list(nouns_in(text)) == ["cup", "stone wall", "water tower"]


def test_removing_the_background_keeps_the_subject_and_its_parts():
    picture = Picture.from_array(data.stereo_motorcycle()[0])
    subject = SceneAnalyzer("compact", remove_background=True).open(picture)
    assert subject.find("motorcycle")
    assert subject.find("wheel")
    assert look_at(picture).find("bench")
    assert not subject.find("bench")


def test_everyday_words_lead_to_coco_classes_and_look_alikes_do_not():
    from planner.scene.detectors import detr

    assert set(CLASSES) <= set(detr.load().config.label2id)
    assert [coco_classes(noun) for noun in ("sofa", "fridge", "sign", "wheel")] == [["couch"], ["refrigerator"], [], []]


def test_a_picture_seen_before_needs_no_torch_under_any_name(tmp_path):
    scene = look_at(COFFEE)
    expected = (
        scene.inventory(),
        [(cup.box, cup.score, int(cup.mask.sum())) for cup in scene.find("cup")],
        scene.find("piano"),
    )
    COFFEE.as_image().save(tmp_path / "copy.png")
    script = (
        "import sys; from planner.scene import SceneAnalyzer; scene = SceneAnalyzer('compact').open(sys.argv[1]);"
        "cups = [(cup.box, cup.score, int(cup.mask.sum())) for cup in scene.find('cup')];"
        "print((scene.inventory(), cups, scene.find('piano')), 'torch' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script, tmp_path / "copy.png"], capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == (f"{expected} False", "")
