"""What real sentences ask of a scene, and what becomes of its answers. The detector's boxes are given."""

from types import SimpleNamespace

import numpy as np
import pytest

from planner import Planner
from planner.scene import Picture, detected, segmenter
from planner.scene.boxes import NOTHING, Detections
from schemas import format_plan

pytestmark = pytest.mark.model

LEFT, RIGHT = (0.1, 0.2, 0.4, 0.8), (0.6, 0.2, 0.9, 0.8)
PICTURE = Picture.from_array(np.random.default_rng(0).integers(0, 256, (100, 100, 3), np.uint8))


@pytest.fixture
def planned(monkeypatch):
    """Plans a text. For each noun, the detector answers with the best of its boxes that the search admits."""

    def cut_out(_, boxes):
        rows, columns = np.indices((100, 100))
        return [(x0 <= columns) & (columns < x1) & (y0 <= rows) & (rows < y1) for x0, y0, x1, y1 in boxes]

    def plan(text, instances=1, **answers):
        result = SimpleNamespace(searches={}, notices=[])

        def detect(_, search):
            result.searches.setdefault(search.noun, search)
            found = (
                Detections(*map(np.array, zip(*answers[search.noun], strict=True)))
                if search.noun in answers
                else NOTHING
            )
            return found.pick(search.admits(found.boxes)).best(instances)

        monkeypatch.setattr(detected.Detected, "_detect", detect)
        result.xml = format_plan(Planner(notify=result.notices.append).plan(PICTURE, text))
        return result

    monkeypatch.setattr(segmenter, "cut_out", cut_out)
    monkeypatch.setattr(detected.Detected, "things_at", lambda *_: [])
    return plan


def test_the_nouns_of_earlier_and_later_sentences_compete(planned):
    result = planned("I bought a tray. The jug is over here. The teapot is lovely.", jug=[(LEFT, 0.9)])
    assert {"tray", "teapot"} <= set(result.searches["jug"].rivals)


@pytest.mark.parametrize("words", ["Its spout", "The teapot's spout", "The spout of the teapot"])
def test_a_part_is_looked_for_in_its_whole(planned, words):
    result = planned(f"Look at this teapot. {words} is over here.", teapot=[(RIGHT, 0.9)])
    assert result.searches["spout"].whole == pytest.approx(RIGHT)


def test_a_pronoun_after_one_part_still_leads_to_the_next_part(planned):
    text = "Look at this doll. Its nose is shaped like this. Look at its mouth over here."
    nose, mouth = (0.7, 0.4, 0.8, 0.5), (0.7, 0.6, 0.8, 0.7)
    assert not planned(text, doll=[(RIGHT, 0.9)], nose=[(nose, 0.9)], mouth=[(mouth, 0.9)]).notices
    assert planned(text, doll=[(RIGHT, 0.9)], nose=[(nose, 0.9)], mouth=[(LEFT, 0.9)]).notices


def test_a_part_without_its_whole_belongs_to_the_thing_that_was_meant_last(planned):
    text = "The teapot is over here. The jug is over here. The handle is over here."
    wholes, teapots, jugs = {"teapot": [(RIGHT, 0.9)], "jug": [(LEFT, 0.9)]}, (0.8, 0.3, 0.9, 0.6), (0.1, 0.3, 0.2, 0.6)
    both = planned(text, instances=2, handle=[(teapots, 0.9), (jugs, 0.8)], **wholes).xml
    assert both == planned(text, handle=[(jugs, 0.8)], **wholes).xml
    assert both != planned(text, handle=[(teapots, 0.9)], **wholes).xml


def test_the_words_before_a_noun_reach_the_detector(planned):
    assert planned("The old red barn is over here.").searches["barn"].wording == "old red barn"


def test_a_missing_traffic_light_is_not_replaced_by_another_light(planned):
    assert "was not found" in planned("The traffic light is over here.", light=[(LEFT, 0.9)]).notices[0]


@pytest.mark.parametrize("words", ["label is", "trousers are"])
def test_things_that_wordnet_files_elsewhere_are_looked_for(planned, words):
    assert words.split()[0] in planned(f"The {words} over here.").searches


@pytest.mark.parametrize(
    ("words", "description"),
    [
        ("The sleeping cow", "sleeping cow"),
        ("The cow that is sleeping", "sleeping cow"),
        ("The cow lying on the grass", "lying cow"),
        ("The cow that is not sleeping", ""),
        ("The cow that I painted", ""),
    ],
)
def test_the_whole_phrase_describes_the_thing(planned, words, description):
    assert planned(f"{words} is over here.").searches["cow"].description == description


@pytest.mark.parametrize("landmark", ["it", "the teapot"])
def test_a_thing_is_not_the_neighbour_that_it_is_said_to_stand_beside(planned, landmark):
    text = f"Look at this teapot. The jug beside {landmark} is shaped like this."
    mistaken = planned(text, teapot=[(RIGHT, 0.9)], jug=[(RIGHT, 0.9), (LEFT, 0.7)])
    assert mistaken.xml == planned(text, teapot=[(RIGHT, 0.9)], jug=[(LEFT, 0.7)]).xml
    assert not mistaken.notices
    assert "was not found" in planned(text, teapot=[(RIGHT, 0.9)], jug=[(RIGHT, 0.9)]).notices[0]


@pytest.mark.parametrize(
    "text", ["The jug is shaped like this.", "The top of the jug is here.", "I like the jug. It is over here."]
)
def test_an_uncertain_thing_is_planned_as_an_absent_one_and_the_notice_gives_its_box(planned, text):
    uncertain = planned(text, jug=[(LEFT, 0.4)])
    assert uncertain.xml == planned(text).xml != planned(text, jug=[(LEFT, 0.9)]).xml
    assert uncertain.notices[-1].endswith("--box jug=10,20,40,80")
