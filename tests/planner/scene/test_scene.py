"""Finding things in photographs, with the real models."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageDraw
from skimage import data

from planner.scene import Finding, Picture, SceneAnalyzer
from planner.scene.boxes import overlaps
from planner.scene.classes import CLASSES, coco_classes
from planner.scene.detected import CERTAIN
from planner.scene.detectors import compact, detr, evidence, siglip
from planner.scene.detectors.candidates import propose
from planner.scene.detectors.search import Search
from planner.scene.detectors.weighing import load_scales
from planner.scene.inventory import nouns_in

pytestmark = pytest.mark.model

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
    coins = look_at(Picture.from_array(data.coins())).look_for("coins", plural=True).things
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
    assert look_at(picture).find("box")  # It stands on a shelf at the back.
    assert not subject.find("box")


def test_everyday_words_lead_to_coco_classes_and_look_alikes_do_not():
    assert detr.detect(COFFEE, CLASSES).scores.max() > 0.9
    assert [coco_classes(noun) for noun in ("sofa", "fridge", "sign", "wheel")] == [["couch"], ["refrigerator"], [], []]


def test_a_picture_seen_before_needs_no_model_under_any_name(tmp_path):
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
        "print((scene.inventory(), cups, scene.find('piano')), bool({'torch', 'onnxruntime'} & set(sys.modules)))"
    )
    run = subprocess.run([sys.executable, "-c", script, tmp_path / "copy.png"], capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == (f"{expected} False", "")


def test_a_part_is_found_inside_its_whole_and_is_never_the_whole():
    scene = look_at(Picture.from_array(data.astronaut()))
    [person], [helmet] = scene.find("person")[:1], scene.find("helmet")[:1]
    [face] = scene.look_for("face", whole=person).things
    assert overlap(face.box, (178, 60, 272, 178)) > 0.5
    assert not scene.look_for("face", whole=helmet).things


def test_the_cup_has_its_handle_and_no_spout():
    scene = look_at(COFFEE)
    [cup] = scene.find("cup")
    assert overlap(scene.look_for("handle", whole=cup).things[0].box, (193, 227, 260, 311)) > 0.7
    assert not scene.look_for("spout", whole=cup).things


def test_the_whole_phrase_picks_an_instance_which_stays_the_same_thing():
    cat = Image.fromarray(data.chelsea()).resize((300, 200))
    image = Image.new("RGB", (640, 240), "white")
    image.paste(cat, (10, 20))
    image.paste(cat.convert("L"), (330, 20))
    scene = look_at(Picture.from_image(image))
    ginger, grey = sorted(scene.look_for("cat", plural=True).things, key=lambda thing: thing.box)
    assert scene.look_for("cat", description="ginger cat").things == [ginger]
    assert scene.look_for("cat", description="grey cat").things == [grey]


def test_the_words_before_a_noun_put_the_instance_first_that_they_fit():
    image = Image.new("RGB", (640, 240), "white")
    cup = Image.fromarray(data.coffee()).resize((300, 200))
    image.paste(cup, (10, 20))
    image.paste(Image.merge("RGB", cup.split()[::-1]), (330, 20))
    scene = look_at(Picture.from_image(image))
    red, blue = (scene.look_for("saucer", wording=f"{colour} saucer").things for colour in ("red", "blue"))
    assert red[0].box[2] < 320 < blue[0].box[0]
    assert set(red) == set(blue)


@pytest.mark.parametrize("pixels", [np.zeros((32, 32, 3)), np.full((40, 900, 3), 255), np.full((300, 400, 3), 128)])
def test_a_blank_picture_shows_nothing(pixels):
    picture = Picture.from_array(pixels.astype(np.uint8))
    for search in (Search("cup"), Search("tower", plural=True), Search("lid", whole=(0.2, 0.2, 0.6, 0.6))):
        assert compact.detect(picture, search).scores.max(initial=0) < CERTAIN


def test_the_weights_were_fitted_to_the_measures_that_are_taken():
    search = Search("cup")
    found = propose(COFFEE, search)
    seen = evidence.of_each(COFFEE, found, search)
    taken = seen, evidence.from_near(COFFEE, found.boxes[0], 0, search), evidence.beside_best(COFFEE, found, seen, 0)
    assert [list(one) for one in taken] == [scale.measures.tolist() for scale in load_scales()]
    assert all(np.isfinite(values).all() for one in taken for values in one.values())


def test_siglips_map_of_a_word_peaks_on_the_thing():
    patches = siglip.patches(Picture.from_array(data.astronaut()))
    for word, box in {"face": (0.33, 0.1, 0.55, 0.36), "helmet": (0.53, 0.65, 1, 1), "flag": (0, 0, 0.2, 1)}.items():
        assert siglip.cover(np.array([box]))[0, patches.fits(word).argmax()] > 0


def test_a_noun_does_not_get_the_region_of_one_that_fits_it_better():
    alone, together = look_at(COFFEE), look_at(COFFEE)
    together.expect(["jug", "cup", "plate", "saucer"])
    assert alone.look_for("jug").doubt  # The cup might be one.
    assert together.look_for("jug") == Finding()
    assert overlap(alone.find("plate")[0].box, SAUCER) > 0.8
    assert not together.find("plate")
    assert overlap(together.find("cup")[0].box, CUP) > 0.8


def test_threads_that_share_a_scene_get_the_same_things():
    scene, nouns = look_at(COFFEE), ["cup", "saucer", "piano", "spoon"] * 3
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(scene.find, nouns))
    assert found == [scene.find(noun) for noun in nouns]
    assert [len(things) for things in found[:4]] == [1, 1, 0, 1]
