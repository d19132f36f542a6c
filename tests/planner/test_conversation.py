"""What a conversation remembers."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from planner import Planner
from planner.ideas import Idea, Sentence, Told
from schemas import InputError, format_block
from tests.planner.gestures.test_choice import depictions


def objects(block):
    return [one.form.object for one in depictions(block)]


@pytest.mark.model
def test_what_an_interruption_left_unsaid_is_not_remembered(talk):
    conversation = talk()
    conversation.say("Look at the roof.")
    conversation.say("The plate is round.")
    assert objects(conversation.say("The plate is round.")) == []
    conversation.take_back("b2", words=0)
    assert objects(conversation.say("It is this big.")) == ["roof"]
    assert objects(conversation.say("The plate is round.")) == ["plate"]


@pytest.mark.model
@pytest.mark.parametrize(("words", "again"), [(3, ["plate"]), (4, [])])
def test_a_gesture_counts_once_its_word_was_said(talk, words, again):
    conversation = talk()
    conversation.say("The plate is round and very old.")
    conversation.take_back("b1", words)
    assert objects(conversation.say("The plate is round.")) == again


@pytest.mark.model
def test_a_fork_has_the_talks_past_and_leaves_it_alone(talk):
    conversation = talk()
    conversation.say("The plate is round and very old.")
    fork = conversation.fork()
    assert objects(fork.say("The plate is round.")) == []
    fork.take_back("b1", words=3)
    fork.show(None)
    block = conversation.say("The plate is round.")
    assert (block.id, objects(block)) == ("b2", []) and conversation.scene


def test_only_a_block_that_was_made_can_be_taken_back(talk):
    with pytest.raises(InputError, match="no block"):
        talk().take_back("b1")


@pytest.mark.model
def test_a_gesture_that_found_no_time_does_not_count_as_shown(talk):
    conversation = talk(waits=False)
    crowded = conversation.say("{shape: roof} A. {shape: star} B. {shape: left tower} C. The plate is round.")
    assert "plate" not in objects(crowded)
    assert objects(conversation.say("The plate is round.")) == ["plate"]


@pytest.mark.model
def test_the_talk_outlasts_its_picture(talk, drawing):
    conversation = talk()
    conversation.show(None)
    assert conversation.say("The star was a gift.").behaviors[0].picture is None
    conversation.show(drawing.picture, objects=drawing.objects)
    assert objects(conversation.say("It is this big.")) == ["star"]


@pytest.mark.model
def test_conversations_on_threads_give_what_they_give_alone(drawing):
    planner = Planner(notify=lambda _: None)

    def talk_about(noun):
        conversation = planner.conversation(drawing.picture, objects=drawing.objects)
        return [format_block(conversation.say(line)) for line in (f"Look at the {noun}.", "It is this big.")]

    nouns = ["star", "roof", "plate", "gizmo"]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(talk_about, nouns)) == list(map(talk_about, nouns))


def test_any_reader_can_give_the_ideas():
    class Waving:
        def read(self, text, context):
            return [Sentence(text=text, start=0, ideas=(Idea("emblem", Told.STATED, "WAVE"),))]

    assert Planner(reader=Waving()).plan(text="Guten Tag.").blocks[0].behaviors[1].lexeme == "WAVE"
