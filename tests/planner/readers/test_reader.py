"""What the rules read in a text. A phrase is written `noun: cue cue`, and a cue `aspect[=value][/axis]`.

A withheld aspect is in capitals, and `!` marks a negated one.
"""

import random

import pytest

from planner.ideas import INSIDE, Told
from planner.readers import BuiltinReader, Context
from planner.readers.tagger.tagger import word_spans
from planner.readers.tags import TAGS, TaggedWord

pytestmark = pytest.mark.model


def summary(text, context=None):
    def written(cue):
        value = "" if cue.value is None else f"={cue.value:g}" if isinstance(cue.value, float) else f"={cue.value}"
        aspect = cue.kind.upper() if cue.told is Told.WITHHELD else cue.kind
        return f"{'!' * cue.negated}{aspect}{value}{f'/{cue.axis}' if cue.axis else ''}"

    phrases = [phrase for sentence in BuiltinReader().read(text, context or Context()) for phrase in sentence.phrases]
    cues = [
        (one, [written(cue) for cue in one.ideas if cue.value != INSIDE and cue.strength > 0.5])
        for one in phrases
        if not one.abstract
    ]
    return "; ".join(f"{(*phrase.nouns, '?')[0]}: {' '.join(shown)}" for phrase, shown in cues if shown)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The roof is shaped like this.", "roof: SHAPE"),
        ("THE ROOF IS SHAPED LIKE THIS", "roof: SHAPE"),
        ("The roof’s shaped a bit like this", "roof: SHAPE"),
        ("The books in this bookcase are arranged like this.", "book: ARRANGEMENT"),
        ("The birds sit like this.", "bird: ARRANGEMENT"),
        ("The birds look like this.", "bird: SHAPE"),
        ("The stairs go up like this.", "stair: SHAPE"),
        ("The tower is this tall and this wide.", "tower: SIZE/tall SIZE/wide"),
        ("The mouse is no bigger than this.", "mouse: SIZE"),
        ("Here is the teddy bear.", "teddy bear: present"),
        ("Here's the shape of the bench.", "bench: present shape"),
        ("This is how big the orange is.", "orange: present size"),
        ("The pizza is round, like this.", "pizza: SHAPE=circle"),
        ("It looks like this.", "?: SHAPE"),
        ("The cups are spread like this across the table.", "cup: ARRANGEMENT=scatter"),
        ("The sign is somewhere around here.", "sign: POSITION"),
        ("The fridge is a box, shaped like this.", "fridge: SHAPE=box"),
    ],
)
def test_a_withheld_property_goes_to_its_thing(text, expected):
    assert summary(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The cup is tiny.", "cup: size=tiny"),
        ("The train is really long.", "train: size=huge/long"),
        ("The table is 30 cm wide.", "table: size=30/wide"),
        ("The plate is 20 cm across.", "plate: size=20/wide"),
        ("The door is 1.9m high.", "door: size=190/tall"),
        ("The bench is two and a half metres long.", "bench: size=250/long"),
        ('The pen is 5" long.', "pen: size=12.7/long"),
        ("The cup is smaller than the plate.", "cup: size=small"),
        ("The sink is in the bottom left corner.", "sink: position=bottom left"),
        ("The lamp is to the left of the sofa.", "lamp: relation=left"),
        ("The books are arranged horizontally.", "book: arrangement=row"),
        ("The chairs surround the table.", "chair: arrangement=ring"),
        ("The stones form a triangle.", "stone: arrangement=triangle"),
        ("The cake is shaped like a heart.", "cake: shape=heart"),
        ("The pole is a little crooked.", "pole: shape=bend"),
        ("The vase is wider at the top than at the bottom.", "vase: taper=widening"),
        ("The pagoda is a tall building.", "pagoda: size=large/tall"),
    ],
)
def test_a_stated_property_has_its_value(text, expected):
    assert summary(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "You're right, she left a big problem behind.",
        "It took a long time to find the right answer.",
        "I like this cup.",
        "The dog barks like this.",
        "The bus is 20 metres away.",
        "In the middle of the night, a dog barked.",
        "We are here to see the tower.",
        "There is a cup.",
        "I am tired of cups and things like that.",
    ],
)
def test_words_that_only_sound_spatial_give_no_cue(text):
    assert summary(text) == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The cup and the plate are shaped like this.", "cup: SHAPE; plate: SHAPE"),
        ("Look at the spoon over here, beside the cup.", "spoon: present POSITION relation=beside"),
        ("Look at the jug and its lid.", "jug: present"),
        ("I see a cup and the plate is here.", "plate: POSITION"),
        ("The cup is over here, and the plate over there.", "cup: POSITION; plate: POSITION"),
        ("The bowl is round and the spoon long.", "bowl: shape=circle; spoon: size=large/long"),
        ("On the left is a tower, and on the right a tree.", "tower: position=left; tree: position=right"),
        ("The road winds up the hill like this.", "road: path=winding SHAPE"),
        ("The giraffe's neck is this long.", "neck: SIZE/long"),
        ("The vase isn't huge, it's tiny.", "vase: !size=huge; vase: size=tiny"),
        ("The clock is neither big nor round.", "clock: !size=large !shape=circle"),
        ("The cat that I don't like is over here.", "cat: POSITION"),
        ("How big is the cup?", "cup: !size"),
        ("There is a cat in the kitchen. It is this long.", "cat: SIZE/long"),
        ("The woman is holding an umbrella. It's shaped like this.", "umbrella: SHAPE"),
        ("The idea is simple. It goes like this.", ""),
        ("How are the chairs arranged? Like this.", "chair: !arrangement; chair: ARRANGEMENT"),
    ],
)
def test_several_things_negation_and_pronouns(text, expected):
    assert summary(text) == expected


@pytest.mark.parametrize("noun", ["orange", "remote", "sink", "bear", "tie", "train", "watch", "drill", "smartphone"])
@pytest.mark.parametrize("template", ["The {} is shaped like this.", "The {} curves like this.", "the {} goes like so"])
def test_nouns_that_are_also_verbs_or_adjectives_are_found(template, noun):
    assert summary(template.format(noun)).startswith(f"{noun}: SHAPE")


def test_a_pronoun_reaches_into_the_last_utterance():
    earlier = BuiltinReader().read("Look at the windows and the door. The door is old.", Context())
    assert summary("It is this wide.", Context(earlier)) == "door: SIZE/wide"


def test_a_users_label_is_a_thing_whatever_the_dictionary_says():
    assert summary("The idea is here.") == ""
    assert summary("The idea is here.", Context(labels={"idea"})) == "idea: POSITION"


def test_the_phrase_keeps_its_modifiers_and_its_focus():
    _, sentence = BuiltinReader().read("Hello. I live in a tall, yellow house.", Context())
    (phrase,) = sentence.phrases
    assert (sentence.start, phrase.text, sentence.text[phrase.focus :]) == (7, "a tall, yellow house", "house.")
    assert phrase.lateness == 1


def test_any_jumble_of_words_is_read_within_its_own_bounds():
    words = (
        "the a this that it its they cup cups tower left right top of on in and , . ? 's not like here there is are "
        'shaped big tall how where what one than 30 cm row around smaller - to no little form circle & < " 😀'
    )
    generator = random.Random(0)

    class AnyTags(BuiltinReader):
        def tag(self, sentence):
            return [
                TaggedWord(generator.choice(list(TAGS)), *word)
                for word in word_spans(sentence)
                if generator.random() < 0.3
            ]

    for _ in range(300):
        text = " ".join(generator.choices(words.split(), k=generator.randint(1, 12)))
        for sentence in AnyTags().read(text, Context()):
            assert all(idea.kind and 0 <= idea.anchor < len(sentence.text) for idea in sentence.ideas), text
            assert text[sentence.start :].startswith(sentence.text)
            for phrase in sentence.phrases:
                assert phrase.start <= phrase.focus < phrase.end <= len(sentence.text), text
                assert all(cue.kind and 0 <= cue.anchor < len(sentence.text) for cue in phrase.ideas), text
