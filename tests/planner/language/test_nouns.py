"""The WordNet table knows things from notions, and one word for a thing from another."""

import pytest

from planner.language import nouns
from planner.scene.classes import CLASSES


def test_things_are_concrete():
    things = "tower roof arch window table sign star cloud lake coin wheel woman smartphone column logo sun"
    assert [
        noun for noun in (*things.split(), *CLASSES, "church tower") if not nouns.is_concrete(nouns.singular(noun))
    ] == []


def test_notions_and_unknown_words_are_not():
    notions = "problem way time deal point idea question day reason difference story thing side shape blorft"
    assert [noun for noun in (*notions.split(), "") if nouns.is_concrete(noun)] == []


SINGULARS = (
    "windows:window arches:arch ponies:pony leaves:leaf men:man people:person mice:mouse buses:bus houses:house "
    "bus:bus lens:lens gas:gas glass:glass glasses:glasses cactus:cactus specimen:specimen pasta:pasta"
)


@pytest.mark.parametrize("pair", SINGULARS.split())
def test_only_plurals_change_in_the_singular(pair):
    word, expected = pair.split(":")
    assert nouns.singular(word) == expected
    assert nouns.singular(f"big {word}") == f"big {expected}"


def test_a_compound_goes_by_its_longest_listed_ending():
    assert [nouns.head(noun) for noun in ("church roof", "old water tower", "blorft")] == [
        "roof",
        "water tower",
        "blorft",
    ]


def test_synonyms_share_their_likeliest_sense():
    assert "couch" in nouns.synonyms("sofa")
    assert "face" not in nouns.synonyms("mug")
    assert [nouns.usual_name(noun) for noun in ("pharos", "chest", "blorft")] == ["lighthouse", "chest", "blorft"]


def test_kinds_run_one_way():
    assert nouns.hypernyms("poodle")[0] == "dog"
    assert nouns.is_a("tiger", "animal")
    assert nouns.is_a("kitten", "cat")
    assert nouns.is_a("minaret", "tower")
    assert not nouns.is_a("animal", "tiger")
    assert not nouns.is_a("wheel", "bicycle")


def test_a_thing_has_the_parts_of_its_kind():
    assert nouns.has_part("cleaver", "blade")
    assert not nouns.has_part("blade", "cleaver")
    assert [nouns.is_part(noun) for noun in ("lid", "teapot", "blorft")] == [True, False, False]


def test_print_and_marks_can_be_seen_but_are_not_concrete():
    assert [(nouns.is_visible(noun), nouns.is_concrete(noun)) for noun in ("title", "scar")] == [(True, False)] * 2
    assert nouns.is_concrete("ticket")
