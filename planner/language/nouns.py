"""What a noun can name in a picture, from WordNet. Nouns are lower case, and compounds are written with a space."""

import gzip
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

_PLURAL_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"), ("people", "person"))
_ALWAYS_PLURAL = {
    *("glasses", "sunglasses", "goggles", "binoculars", "scissors", "pliers", "tongs", "tweezers"),
    *("pants", "jeans", "shorts", "trousers", "clothes", "fries"),
}

_UNLISTED = {"label", "ticket", "horizon"}
"""Plainly visible, although WordNet files them under messages and places."""


class _Table(NamedTuple):
    senses: list[str]
    nouns: dict[str, str]
    plurals: dict[str, str]


@cache
def _table() -> _Table:
    text = gzip.decompress(files("planner.language.wordnet").joinpath("nouns.tsv.gz").read_bytes()).decode()
    senses, nouns, plurals = (part.split("\n") for part in text.split("\n\n"))
    listed, irregular = (dict(line.split("\t") for line in part) for part in (nouns, plurals))
    return _Table(senses, dict.fromkeys(_UNLISTED | _ALWAYS_PLURAL, "1") | listed, irregular)


def is_visible(noun: str) -> bool:
    """Whether WordNet lists this very word or compound with any sense that could be seen ("point", "water tower")."""
    return noun in _table().nouns


def is_concrete(noun: str) -> bool:
    """Whether the usual sense is a thing that could be pointed out. An unlisted compound goes by its last word."""
    return _table().nouns.get(head(noun), "0").startswith("1")


def head(noun: str) -> str:
    """The longest listed ending: "church tower" gives "tower", and "old water tower" gives "water tower"."""
    words = noun.split()
    return next(filter(is_visible, (" ".join(words[start:]) for start in range(len(words)))), noun)


def singular(noun: str) -> str:
    """The noun itself, unless it is the plural of a visible thing."""
    before, space, word = noun.rpartition(" ")
    if word in _ALWAYS_PLURAL or (word.endswith(("ss", "us")) and is_visible(word)):
        return noun
    regular = [word.removesuffix(ending) + stem for ending, stem in _PLURAL_ENDINGS if word.endswith(ending)]
    forms = [form for form in (_table().plurals.get(word, ""), *regular) if is_visible(form)]
    # Listed as it is: "windows" and "stairs" are plurals all the same, "lens" and "pasta" are not.
    if is_visible(word):
        forms = [form for form in forms if word.endswith(("s", "men", "people", "eeth", "eet")) and len(form) > 2]
    return before + space + next(iter(forms), word)


def synonyms(noun: str) -> list[str]:
    """Other words whose likeliest visible sense is this noun's: "sofa" gives "couch"."""
    return [name for sense in _senses(noun)[:1] for name in _names(sense) if name != noun and _senses(name)[0] == sense]


def usual_name(noun: str) -> str:
    """The commonest word for a noun that has only one visible sense: "steeple" for "spire". Otherwise the noun."""
    if len(_senses(noun)) != 1:
        return noun
    return next(name for name in [*_names(_senses(noun)[0]), noun] if name == noun or name in synonyms(noun))


def hypernyms(noun: str) -> list[str]:
    """What the noun's likeliest visible sense is a kind of, the nearest first: "poodle" gives "dog", later "animal"."""
    above = [name for sense in _senses(head(noun))[:1] for one in _lineage(sense)[1:] for name in _names(one)]
    return list(dict.fromkeys(name for name in [head(noun), *above] if name != noun))


def is_a(noun: str, kind: str) -> bool:
    """Whether the noun, in its likeliest visible sense, is another word for `kind` or is a kind of it."""
    return kind == noun or kind in hypernyms(noun) or any(kind in _names(sense) for sense in _senses(head(noun))[:1])


def is_always(noun: str, kind: str) -> bool:
    """Whether every visible sense is a kind of it. A potter is always a person, but a pitcher may be a jug."""
    senses = _senses(head(noun))
    return bool(senses) and all(any(kind in _names(one) for one in _lineage(sense)) for sense in senses)


def has_part(whole: str, part: str) -> bool:
    """Whether WordNet gives such a part to the whole or to what it is a kind of: a cleaver has a knife's blade."""
    parts = {one for sense in _senses(head(whole)) for kind in _lineage(sense) for one in _parts(kind)}
    return any(name == part or name.endswith(f" {part}") for one in parts for name in _names(one))


def is_part(noun: str) -> bool:
    """Whether it can name a part of something, as "lid" and "roof" can."""
    senses = _senses(head(noun))
    return not _all_parts().isdisjoint(senses) or any(
        "part" in _names(one) for sense in senses for one in _lineage(sense)
    )


def _senses(noun: str) -> list[int]:
    return [int(number) for number in _table().nouns.get(noun, "").split()[1:]]


def _names(sense: int) -> list[str]:
    return [name for name in _table().senses[sense].partition("\t")[0].split(",") if name]


def _parts(sense: int) -> list[int]:
    return [int(number) for number in _table().senses[sense].split("\t")[2].split()]


@cache
def _all_parts() -> frozenset[int]:
    return frozenset(int(number) for line in _table().senses for number in line.rpartition("\t")[2].split())


@lru_cache(maxsize=4096)
def _lineage(sense: int) -> list[int]:
    lineage = [sense]
    for one in lineage:
        lineage += [n for n in map(int, _table().senses[one].split("\t")[1].split()) if n not in lineage]
    return lineage
