"""The noun and the whole that the picture search is handed. The noun in question is in brackets."""

import pytest

from planner.readers import BuiltinReader, Context

pytestmark = pytest.mark.model


def bracketed(text):
    start, end = text.index("["), text.index("]") - 1
    sentences = BuiltinReader().read(text.replace("[", "").replace("]", ""), Context())
    (phrase,) = (one for said in sentences for one in said.phrases if start <= said.start + one.focus < end)
    return phrase


def whole_of(text):
    whole = bracketed(text).selection.whole
    return whole and whole.nouns[-1]


@pytest.mark.parametrize(
    "text",
    [
        "A [surfer] heads for the waves.",
        "A big [boulder] shelters the camp.",
        "Its white [lid] snaps shut.",
        "These white [trays] nest inside each other.",
        "Four [knobs] control volume and tone.",
        "The [flash] fires straight into it.",
        "The shoulder [strap] clips on at the back.",
        "Two traffic [lights] on a pole",
        "The traffic [lights] on a pole.",
        "A few garden [chairs] on a lawn.",
        "A sports [car] in the street.",
        "The shop [window] behind is brightly lit.",
        "Behind it lies a large [warship].",
        "Breakfast is a chocolate [doughnut].",
        "This [bookshelf] holds our art section.",
        "A framed [photo] shows three pets.",
        "A [starfish] clings below it.",
        "A sugar [rose] decorates the one above.",
        "The [trash] can wait.",
    ],
)
def test_the_noun_is_told_from_the_words_around_it(text):
    assert bracketed(text).nouns


@pytest.mark.parametrize(
    "text",
    [
        "Today's [lunchbox] is packed to the brim.",
        "This is our new [motorhome].",
        "The [crossword] is still unsolved.",
        "The [title] is printed in black.",
        "The sheet [music] is open.",
        "Its yellow [centre] is made of tiny florets.",
    ],
)
def test_what_can_be_seen_is_not_abstract(text):
    assert not bracketed(text).abstract


@pytest.mark.parametrize("text", ["The [law] is clear.", "Our [idea] has failed.", "The shopping [season] is over."])
def test_a_notion_stays_abstract(text):
    assert bracketed(text).abstract


@pytest.mark.parametrize(
    ("text", "nouns", "plural"),
    [
        ("He raises his white [tail].", ("tail",), False),
        ("A silver [car] waits at the junction.", ("car",), False),
        ("The room has a four-poster [bed].", ("bed",), False),
        ("He wears a plain white T-[shirt].", ("t-shirt", "shirt"), False),
        ("Compare it with this pine [cone].", ("pine cone", "cone"), False),
        ("The rocking [chair] is old.", ("rocking chair", "chair"), False),
        ("There is a fire [hydrant] on the pavement.", ("fire hydrant", "hydrant"), False),
        ("A watering [can] is kept beside it.", ("watering can", "can"), False),
        ("It goes with a white bikini [top].", ("bikini top",), False),
        ("The record [player] is old.", ("record player",), False),
        ("I ate a hot [dog].", ("hot dog",), False),
        ("It comes with plenty of [fries].", ("fries",), True),
        ("There is [broccoli] on the right.", ("broccoli",), False),
        ("These three [zucchini] are ripe.", ("zucchini",), True),
    ],
)
def test_a_phrase_has_its_names_and_its_number(text, nouns, plural):
    phrase = bracketed(text)
    assert (phrase.nouns, phrase.plural) == (nouns, plural)


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("The [handle] of the jug is broken.", "jug"),
        ("The jug has a [handle].", "jug"),
        ("Here is a jug with a [handle].", "jug"),
        ("The [hood] of his sweatshirt is down.", "sweatshirt"),
        ("The [roofs] of houses are wet.", "house"),
        ("The girl has curly red [hair].", "girl"),
        ("The girl wears a [hat].", "girl"),
        ("The girl has a [bicycle].", None),
        ("The boy is full. His [glass] of milk is empty.", "boy"),
        ("A [jar] of pasta stands there.", None),
        ("The [mast] is made of carbon.", None),
        ("A [fence] runs along the edge of the moor.", None),
        ("Today's [soup] is hot.", None),
    ],
)
def test_a_part_has_the_whole_that_its_sentence_gives(text, whole):
    assert whole_of(text) == whole


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("An ocelot sits on a ledge. Its tail hangs down. Its [legs] are short.", "ocelot"),
        ("This hatchet is for camping. The blade is sharp. Its [handle] has grooves.", "hatchet"),
        ("A rabbit is hiding. Someone has left it a carrot. Its [paws] are tucked in.", "rabbit"),
        ("There is coffee in the mug. Its [handle] is blue.", "mug"),
        ("Here is a cup. The teapot is old. Its [lid] is chipped.", "teapot"),
        ("A car waits. A bus has arrived. Its [door] is open.", "bus"),
        ("A man is here. The woman is cycling. His [helmet] is red.", "man"),
        ("A cyclist waits. He is tired. His dog sits down. His [jacket] is wet.", "cyclist"),
        ("Two cranes stand here. Their chick follows. The left one stretches its [neck].", "crane"),
        ("Three zebras are feeding. A giraffe looks on. The middle one swishes its [tail].", "zebra"),
    ],
)
def test_a_possessive_means_the_likeliest_owner(text, whole):
    assert whole_of(text) == whole


@pytest.mark.parametrize(
    ("text", "wording"),
    [
        ("The old red [barn] is shaped like this.", "old red barn"),
        ("Its two yellow [wings] are spread.", "yellow wing"),
        ("A rusty fire [hydrant] stands here.", "rusty fire hydrant"),
        ("The second [tower] is older.", ""),
        ("The left [tower] is older.", ""),
        ("I brought a cup. The blue [one] is mine.", "blue cup"),
    ],
)
def test_the_wording_keeps_what_a_vision_model_can_judge(text, wording):
    assert bracketed(text).selection.wording == wording
