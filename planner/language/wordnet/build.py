"""Rebuild `nouns.tsv.gz`: `python planner/language/wordnet/build.py`, with nltk and its `wordnet` corpus installed.

The table has three parts, with an empty line between them:

1. senses, one a line, numbered from 0: its names, then the numbers of what it is a kind of, then those of its parts;
2. nouns: the noun, 1 if its usual sense is a visible thing, and its visible senses, the likeliest first;
3. irregular plurals, each with its singular.
"""

import gzip
from pathlib import Path
from typing import Any

VISIBLE = {f"noun.{kind}" for kind in ("animal", "artifact", "body", "food", "object", "person", "plant")}
ALSO_VISIBLE = (
    "person.n.01 animal.n.01 plant.n.02 food.n.01 cloud.n.02 rainbow.n.01 fire.n.03 smoke.n.01 wave.n.01 "
    "snow.n.02 water.n.01 soil.n.02 wood.n.01 coin.n.01 paper_money.n.01 sign.n.02 emblem.n.02 "
    "logo.n.01 plane_figure.n.01 solid.n.03 tract.n.01 municipality.n.01 village.n.02 forest.n.01 paper.n.01 "
    "rock.n.02 crowd.n.01 arrow.n.01 shadow.n.01 letter.n.02 digit.n.01 peak.n.04 horn.n.02 bubble.n.01 book.n.01"
)
"""Senses that WordNet files as substances, places, shapes or symbols, and their kinds."""
SOMETIMES_VISIBLE = (
    "text.n.01 line.n.05 inscription.n.01 passport.n.02 receipt.n.02 "
    "written_symbol.n.01 sheet_music.n.01 puzzle.n.02 money.n.01 reference_point.n.01 visual_signal.n.01 mark.n.04 "
    "blemish.n.01 fire.n.01 vapor.n.01 lightning.n.01 sunset.n.02 reflection.n.05"
)
"""Print, marks and lights. A noun with no other visible sense is listed for these, but never as concrete."""
NOT_CONCRETE = (
    "gap thing object stuff way work part piece side end front back top bottom middle centre center edge corner "
    "surface area place spot space position point line form shape figure size system unit level base world "
    "one two three four five six seven eight nine ten zero million deal lot bit kind type sort matter "
    "case course layer structure material product item means medium model pattern image picture photo photograph "
    "scene view background foreground arrangement row good goods self someone somebody individual inside outside"
)
"""WordNet counts these as things, but speakers seldom mean one that could be pointed out."""
CONCRETE = (
    "sign cross star ring bow key school shadow speaker spring step track chest palm letter pole column pillar "
    "tv sun fire heart board light kite cone "
    "mouse remote note ticket card map newspaper magazine menu poster tag label microwave scissors"
)
"""The text that WordNet's counts come from seldom uses these for things; talk about a picture does."""
NEAREST = {
    "smartphone": "cellular_telephone.n.01",
    "hoodie": "sweatshirt.n.01",
    "drone": "drone.n.04",
    "kitten": "cat.n.01",
    "calf": "cow.n.01",
    "foal": "horse.n.01",
    "lamb": "sheep.n.01",
    "chick": "chicken.n.02",
    "duckling": "duck.n.01",
    "piglet": "hog.n.03",
}
"""Words whose everyday sense WordNet lacks, ranks low or files apart from its species, each with the nearest sense."""
MIN_SHARE = 0.3
"""Of a noun's uses, for it to be concrete."""


def is_visible(sense: Any, roots: set[Any]) -> bool:
    if sense.instance_hypernyms():
        return False
    return sense.lexname() in VISIBLE or not roots.isdisjoint([sense, *sense.closure(lambda one: one.hypernyms())])


def weigh(lemmas: list[Any]) -> dict[Any, float]:
    """How often each sense is meant. Without counts, a tiger is no fierce person, and a mug is no face."""
    weights = {}
    for rank, lemma in enumerate(lemmas, 1):
        sense = lemma.synset()
        # A capital marks a proper or a Latin name, except in what people make: Ferris wheel, TV.
        if lemma.name().islower() or sense.lexname() in ("noun.artifact", "noun.food"):
            figurative = sense.lexname() == "noun.person" or sense.usage_domains()
            weights[sense] = lemma.count() + (0.2 if figurative else 1) / rank
    return weights


def read_nouns(wordnet: Any) -> dict[str, tuple[bool, list[Any]]]:
    roots = {wordnet.synset(name) for name in ALSO_VISIBLE.split()}
    marks = {wordnet.synset(name) for name in SOMETIMES_VISIBLE.split()}
    nouns: dict[str, tuple[bool, list[Any]]] = {}
    marked = []
    for name in sorted(wordnet.all_lemma_names("n")):
        if len(name) < 2 or name.count("_") > 1 or not name.replace("_", "").replace("-", "").isalpha():
            continue
        weights = weigh(wordnet.lemmas(name, "n"))
        visible = sorted((sense for sense in weights if is_visible(sense, roots)), key=lambda sense: -weights[sense])
        if visible:
            usual = sum(weights[sense] for sense in visible) >= MIN_SHARE * sum(weights.values())
            concrete = (usual or name in CONCRETE.split()) and name not in NOT_CONCRETE.split()
            nouns[name.replace("_", " ")] = concrete, visible[:3]
        elif any(is_visible(sense, marks) for sense in list(weights)[:2]):
            marked.append(name.replace("_", " "))
    # An unlisted compound goes by its last word, which leaves a traffic light as concrete as a light.
    nouns |= {noun: (False, []) for noun in marked if noun.split()[-1] not in nouns}
    return nouns | {noun: (True, [wordnet.synset(sense)]) for noun, sense in NEAREST.items()}


def format_table(wordnet: Any) -> str:
    nouns = read_nouns(wordnet)
    used = {sense for _, senses in nouns.values() for sense in senses}
    used |= {above for sense in used for above in sense.closure(lambda one: one.hypernyms())}
    numbers = {sense: str(number) for number, sense in enumerate(sorted(used, key=lambda one: one.offset()))}
    senses = []
    for sense in numbers:
        names = (name.lower().replace("_", " ") for name in sense.lemma_names())
        names_here = dict.fromkeys(name for name in names if name in nouns and sense in nouns[name][1])
        links = (sense.hypernyms(), used.intersection(sense.part_meronyms()))
        columns = (" ".join(sorted(numbers[one] for one in linked)) for linked in links)
        senses.append("\t".join([",".join(names_here), *columns]))
    entries = [f"{noun}\t{usual:d} {' '.join(map(numbers.__getitem__, its))}" for noun, (usual, its) in nouns.items()]
    forms = (line.split()[:2] for line in wordnet.open("noun.exc"))
    plurals = [f"{plural}\t{noun}" for plural, noun in forms if noun in nouns and plural != noun]
    return "\n\n".join("\n".join(part) for part in (senses, entries, plurals))


if __name__ == "__main__":
    from nltk.corpus import wordnet

    Path(__file__).with_name("nouns.tsv.gz").write_bytes(gzip.compress(format_table(wordnet).encode(), mtime=0))
