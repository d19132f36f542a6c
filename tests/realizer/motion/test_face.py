import csv

import numpy as np
import pytest

from realizer import Realizer, save
from realizer.lexicon.faces import ACTION_UNITS, ARKIT, FACE_LEXEMES, OCULUS, weights_of
from realizer.motion.layers.lips import COLUMN, lips_in_speech
from realizer.schedule import Event
from realizer.speech.utterance import Phoneme, Utterance
from schemas import Block, Face, FaceFacs, FaceLexeme, FacePart, FaceShift, Plan, Speech, SyncRef

TALK = "Maybe Bob will move the purple lamp. Is it on the left? The other one is old."


def plan_of(*behaviors):
    return Plan((Block("b", behaviors),))


def at(**times):
    return {point: SyncRef(offset=seconds) for point, seconds in times.items()}


def held(kind, **fields):
    return kind(id="f", sync=at(start=0, attackPeak=0.3, relax=0.8, end=1.1), **fields)


def lips_of(symbols, lengths, start=0.3):
    edges = np.cumsum([0, *lengths])
    phonemes = tuple(Phoneme(symbol, *edges[index : index + 2]) for index, symbol in enumerate(symbols))
    frames = round(100 * edges[-1])
    utterance = Utterance(np.zeros(frames), 100, (), np.ones(frames), (), phonemes=phonemes)
    event = Event("b", Speech(id="s", text=""), {"start": start, "end": start + edges[-1]}, utterance=utterance)
    times = np.arange(round(30 * (event.end + 1))) / 30
    return lips_in_speech([event], times), times - start, phonemes


@pytest.fixture(scope="module")
def talk(realizer):
    return realizer.realize(plan_of(Speech(id="s", text=TALK)))


def test_the_lips_close_on_every_p_b_and_m_however_short_and_on_nothing_else():
    chance = np.random.default_rng(0)
    for _ in range(40):
        symbols = chance.choice([*"pbmaiufstkw"], 25)
        lips, times, phonemes = lips_of(symbols, chance.uniform(0.015, 0.15, 25), start=chance.uniform(0.1, 1))
        spans = np.array([(one.start, one.end) for one in phonemes if one.symbol in "pbm"])
        near = (times > spans[:, :1] - 1 / 60) & (times < spans[:, 1:] + 1 / 60)
        assert (near & (lips.contacts["PP"] == 1)).any(axis=1).all()
        assert lips.contacts["PP"][~near.any(axis=0)].max() < 0.5
        assert lips.visemes.sum(axis=1) == pytest.approx(1)


def test_a_consonant_takes_the_rounding_of_its_vowel():
    def rounding(word):
        lips, times, _ = lips_of(word, [0.1, 0.15, 0.1])
        return np.interp(0.06, times, lips.visemes[:, COLUMN["U"]])

    assert rounding("tun") > 0.4 > 0.01 > rounding("tin")


@pytest.mark.model
def test_the_figures_own_lips_meet_on_p_b_and_m_and_part_on_vowels(talk):
    face, phonemes = talk.clip.face, talk.timeline.events[0].utterance.phonemes
    gap = face["jawOpen"] - face["mouthClose"] + face["mouthLowerDownLeft"] + face["mouthUpperUpLeft"]
    assert sum(one.symbol in "pbm" for one in phonemes) == 9
    for one in phonemes:
        frames = np.abs(talk.clip.times - (one.start + one.end) / 2) <= (one.end - one.start + 1 / 30) / 2
        assert gap[frames].min() < 1e-6 if one.symbol in "pbm" else gap[frames].max() > 0.05
    assert (face["mouthClose"] <= face["jawOpen"]).all()
    assert (face["jawOpen"][-1], face["viseme_sil"][-1]) == pytest.approx((0, 1), abs=0.01)


@pytest.mark.model
def test_a_sentence_in_a_conversation_closes_on_its_first_sound(realizer):
    player = realizer.conversation()
    player.realize(plan_of(Speech(id="s", text="Hello.")), more=True)
    assert player.realize(plan_of(Speech(id="s", text="Maybe."))).clip.face["viseme_PP"][:4].max() > 0.99


@pytest.mark.model
def test_the_lips_still_close_under_a_gaping_expression(realizer):
    gaping = FaceLexeme(id="f", lexeme="SURPRISE", amount=1, sync=at(start=0, attackPeak=0.1, relax=3, end=3.2))
    face = realizer.realize(plan_of(gaping, Speech(id="s", text="A map."))).clip.face
    shut = face["viseme_PP"] > 0.99
    assert shut.sum() >= 2
    assert face["mouthClose"][shut] == pytest.approx(face["jawOpen"][shut])
    assert face["jawOpen"][80] == pytest.approx(0.4)


@pytest.mark.model
def test_the_brows_are_up_at_the_end_of_a_question_and_mostly_down(talk):
    brow, words = talk.clip.face["browOuterUpLeft"], {word.text: word for word in talk.timeline.words}
    assert brow[round(30 * words["left"].end) - 1] > 0.5 > brow[round(30 * words["old"].end) - 1]
    assert (brow < 0.05).mean() > 0.5


@pytest.mark.parametrize("piece", [60, 2.5])
def test_blinks_are_whole_and_come_at_a_persons_rate_however_the_time_is_cut(realizer, piece):
    player, wait = realizer.conversation(), Face(id="f", sync=at(start=0, end=piece))
    lids = np.concatenate([player.realize(plan_of(wait)).clip.face.get("eyeBlinkLeft", np.zeros(round(30 * piece)))
                           for _ in range(round(60 / piece))])  # fmt: skip
    starts = np.flatnonzero(np.diff((lids > 0.99).astype(int)) == 1) / 30
    assert len(starts) == (np.diff((lids > 0.3).astype(int)) == 1).sum()
    assert 10 <= len(starts) <= 25
    assert 1.5 < np.diff(starts).min() < np.diff(starts).max() < 6.5


@pytest.mark.model
def test_the_eyes_make_small_jumps_together(talk):
    left, right = (talk.clip.poses[:, side.eye] for side in talk.figure.skeleton.roles.sides.values())
    assert np.array_equal(left, right)
    assert (np.degrees(np.abs(np.diff(left, axis=0))).max(axis=1) > 0.6).sum() >= 2


def test_every_lexeme_and_action_unit_has_a_look_of_known_shapes():
    parts = [*(FacePart(lexeme=name) for name in FACE_LEXEMES), *(FacePart(au=unit) for unit in ACTION_UNITS)]
    for part in parts:
        assert set(weights := weights_of((part,))) <= {*ARKIT, *OCULUS}
        assert weights or part.lexeme == "NEUTRAL"


@pytest.mark.parametrize(
    ("behavior", "expected"),
    [
        (held(FaceLexeme, lexeme="RAISE_LEFT_MOUTH_CORNER", amount=0.8), {"mouthSmileLeft": 0.8}),
        (held(FaceFacs, au=4, side="RIGHT"), {"browDownRight": 0.5}),
        (held(Face, parts=(FacePart(au=1), FacePart(au=1, amount=0.9))), {"browInnerUp": 1}),
        (held(FaceLexeme, lexeme="CLOSE_EYES", amount=1), {"eyeBlinkLeft": 1, "eyeBlinkRight": 1}),
        (held(FaceLexeme, lexeme="OPEN_MOUTH", amount=0.6), {"jawOpen": 0.6, "viseme_aa": 1}),
    ],
)
def test_an_expression_holds_from_its_peak_to_its_relax(realizer, behavior, expected):
    performance = realizer.realize(plan_of(behavior))
    face = {name: weights for name, weights in performance.clip.face.items() if name != "viseme_sil"}
    assert not performance.problems
    assert {name: weights[15] for name, weights in face.items() if weights[15] > 1e-6} == pytest.approx(expected)
    assert not any(weights[0] or weights[-1] for weights in face.values())


def test_a_shift_holds_through_a_conversation_until_the_next(realizer):
    player = realizer.conversation()
    player.realize(plan_of(FaceShift(id="f", parts=(FacePart(lexeme="SMILE"),))))
    assert player.idle(2).clip.face["mouthSmileLeft"] == pytest.approx(0.5)
    face = player.realize(plan_of(FaceShift(id="f", parts=(FacePart(au=4),)))).clip.face
    assert (*face["mouthSmileLeft"][[0, -1]], *face["browDownLeft"][[0, -1]]) == pytest.approx((0.5, 0, 0, 0.5))


@pytest.mark.model
def test_the_table_has_a_row_for_each_frame_and_all_the_weights(tmp_path):
    performance = Realizer(fps=60).realize(plan_of(Speech(id="s", text="Bob.")))
    save(performance, tmp_path / "face.csv")
    with (tmp_path / "face.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(performance.clip.poses)
    assert len(rows[0]) == 1 + 52 + 15
    assert {"time", "eyeBlinkLeft", "eyeLookInRight", "tongueOut", "viseme_sil", "viseme_PP"} <= set(rows[0])
    assert float(rows[30]["time"]) == 0.5
    assert [float(row["jawOpen"]) for row in rows] == pytest.approx(performance.clip.face["jawOpen"], abs=1e-4)
    assert all(0 <= float(value) <= 1 for row in rows for name, value in row.items() if name != "time")
