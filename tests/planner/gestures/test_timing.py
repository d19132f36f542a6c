"""Plans as the realizer schedules them, with the real voice."""

import random
from functools import partial
from itertools import pairwise

import pytest

from bml_support.plain_text import Plain
from planner import Planner
from planner.forms import Manner, point
from planner.gestures.intent import Intent, Need
from planner.gestures.timing import Layout
from planner.ideas import Idea, Told
from planner.kinds import KINDS
from planner.language.tempo import Tempo
from realizer.check import check_plan
from realizer.lexicon import Lexicon
from realizer.schedule.scheduler import schedule
from realizer.speech.speaker import Speaker
from schemas import Plan, Speech, format_plan, parse_plan
from schemas.sync import GESTURE_POINTS

pytestmark = pytest.mark.model

THINGS = ["the roof", "the star", "the plate", "the left tower", "the red cup", "the gizmo", "it"]
CLAIMS = ["looks like this", "is here", "is this big", "is round", "is tiny", "is on the left", "is very old"]


@pytest.fixture(scope="module")
def scheduled():
    speaker, lexicon = Speaker(), Lexicon.from_files()
    return lambda plan: schedule(parse_plan(format_plan(plan)), lambda speech, *_: speaker.say(speech.text), lexicon)


def depicting(timeline):
    return [event for event in timeline.events if event.form and not event.is_beat]


def test_every_phase_hangs_on_the_word_that_asks_for_the_gesture(talk, scheduled):
    timeline = scheduled(talk().plan("The roof of the house is shaped like this."))
    (gesture,) = depicting(timeline)
    assert {name: ref.point for name, ref in gesture.behavior.sync.items()} == dict.fromkeys(GESTURE_POINTS, "like")
    assert gesture.times["strokeStart"] == pytest.approx(timeline.words[-2].start)


def test_speech_waits_about_a_second_at_most_at_a_clause_boundary(talk, scheduled):
    timeline = scheduled(talk(gestures="all").plan("There is a star, a roof and a plate."))
    speeches = [event for event in timeline.events if event.utterance]
    assert [event.behavior.text for event in speeches] == ["There is a star,", "a roof", "and a plate."]
    assert all(0 <= later.start - earlier.end < 1.1 for earlier, later in pairwise(speeches))
    assert [event.form.object for event in depicting(timeline)] == ["star", "roof", "plate"]


def test_the_other_hand_takes_over_where_speech_cannot_wait():
    def pointing(anchor):
        return Intent(
            idea=Idea("position", Told.WITHHELD),
            kind=KINDS["position"],
            depict=partial(point, (0.2, 0.5)),
            manner=Manner(),
            need=Need.ESSENTIAL,
            words="it",
            noun="it",
            things=(),
            anchor=anchor,
            earliest=anchor,
            importance=1.0,
        )

    layout = Layout(Tempo("here here"), clauses=[])
    layout.add(pointing(0))
    layout.add(pointing(5))
    slots = layout.slots
    assert [slot.intent.movement.form.hands[0].side for slot in slots] == ["RIGHT", "LEFT"]
    assert slots[1].late < 0.3


def test_beats_keep_a_plain_talk_alive(talk, scheduled):
    text = "Welcome everyone, today I would love to tell you about a journey that I made last summer with my family."
    timeline = scheduled(talk(gestures="beats").plan(text))
    strokes = [event.times["stroke"] for event in timeline.events if event.is_beat]
    assert 0.6 < (strokes[-1] - strokes[0]) / (len(strokes) - 1) < 1.2


@pytest.mark.parametrize("gestures", ["auto", "all"])
def test_nothing_withheld_is_lost_and_nothing_collides_in_crowded_speech(talk, scheduled, gestures):
    generator = random.Random(gestures)
    for _ in range(8):
        clauses = [f"{generator.choice(THINGS)} {generator.choice(CLAIMS)}" for _ in range(4)]
        text = "".join(clause + generator.choice([". ", ", ", " and "]) for clause in clauses[:-1]) + clauses[-1]
        plan = talk(gestures=gestures).plan(text)
        behaviors = plan.blocks[0].behaviors
        assert " ".join(one.text for one in behaviors if isinstance(one, Speech)) == Plain.of(text).text
        assert not check_plan(plan), text
        timeline = scheduled(plan)
        assert not timeline.problems, text
        assert len(depicting(timeline)) >= text.count("this") + text.count("here"), text
        assert all(event.behavior.sync["strokeStart"].offset <= 1.05 for event in depicting(timeline)), text


def test_odd_words_give_a_plan_that_reads_back_the_same(talk):
    text = 'The <roof> & its "end" -- start 3.5% 😀 né — is shaped like this; the star’s here... <!-- end -->'
    plan = Plan((talk().say(text),))
    assert parse_plan(format_plan(plan)) == plan
    assert " ".join(one.text for one in plan.blocks[0].behaviors if isinstance(one, Speech)) == Plain.of(text).text


def test_no_beat_falls_on_the_name_of_what_is_pointed_at(drawing):
    talk = Planner().conversation(drawing.picture, objects=drawing.objects, boxes=["person=20,20,120,120"])
    (block,) = talk.plan("The person is over here.").blocks
    assert [one.tag for one in block.behaviors if one.tag in ("gesture", "pointing")] == ["pointing"]
