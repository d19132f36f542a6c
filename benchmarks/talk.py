"""How often ordinary talk gets a right gesture, none, or a wrong one.

    python benchmarks/talk.py DATA [SET ...] [--errors] [--detect]

DATA holds the sources that talk_sets/README.md names. A set is planned talk by talk, with `--gestures auto`, and
hands.py says what each gesture looks like. With --detect, talks that name a photo are planned with it.

A sentence that wants a gesture is right if one of its gestures looks like a wanted one, and else missing. Any sentence
is wrong if one of its gestures looks like nothing that is wanted or allowed.
"""

import csv
import json
import statistics
import time
from collections import Counter
from functools import cache
from itertools import groupby
from pathlib import Path

import click
from hands import head_readings, readings

from planner import Planner
from planner.language.nouns import is_a
from planner.language.tempo import Tempo
from planner.readers import BuiltinReader, Context
from realizer.lexicon import Lexicon
from schemas import Gesture, Head, Pointing

SETS = Path(__file__).with_name("talk_sets")
CAPTIONS = "lizhogn/tiny_coco_dataset/tiny_coco/annotations/captions_train2017.json"


@cache
def source_texts(data, source):
    """By the ids that the references use."""
    if source == "coco-caption":
        return {str(one["id"]): one["caption"] for one in json.loads((data / CAPTIONS).read_text())["annotations"]}
    if source == "docci":
        lines = (data / "google/imageinwords/datasets/DOCCI_Test/data.jsonl").read_text().splitlines()
        return {one["image"]: one["DOCCI"] for one in map(json.loads, lines)}
    lines = (data / "haotian-liu/LLaVA/playground/data/coco2014_val_gpt4_qa_30x3.jsonl").read_text().splitlines()
    return {f"{one['id']}/{one['type']}": one["output"] for one in map(json.loads, lines)}


def read_set(data, name):
    with (SETS / f"{name}.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))
    for row in rows:
        if row["reference"]:
            key, _, letters = row["reference"].rpartition(":")
            start, end = map(int, letters.split("-"))
            row["sentence"] = source_texts(data, row["source"])[key][start:end]
    return rows


def looks(block, lexicon):
    """What each gesture but the beats could be taken for."""
    for one in block.behaviors:
        if isinstance(one, Head):
            yield head_readings(one.lexeme)
        elif isinstance(one, Gesture | Pointing) and not one.is_beat:
            yield readings(one.form or lexicon.forms[one.lexeme])


def score(planner, data, name, errors, detect):
    counts, lexicon = Counter(), Lexicon.from_files()
    for _, talk in groupby(read_set(data, name), key=lambda row: row["talk"]):
        rows = list(talk)
        conversation = planner.conversation(data / rows[0]["picture"] if detect and rows[0]["picture"] else None)
        for row in rows:
            block = conversation.say(row["sentence"])
            got, wanted = list(looks(block, lexicon)), set(row["wanted"].split())
            right = any(one & wanted for one in got)
            wrong = any(one.isdisjoint({*wanted, *row["allowed"].split()}) for one in got)
            for group in ("all", "by a model" if row["source"] == "model" else "by others"):
                facts = {"sentences": 1, "wanting": bool(wanted), "right": right, "wrong": wrong, "gestures": len(got)}
                counts.update({(group, fact): int(count) for fact, count in facts.items()})
            counts["beats"] += sum(one.is_beat for one in block.behaviors)
            counts["seconds"] += Tempo(f"{row['sentence']} .").onset(len(row["sentence"]) + 1)
            if errors and (wrong or (wanted and not right)):
                verdict = "wrong" if wrong else "missing"
                print(f"  {verdict}: {row['sentence']} [{row['wanted']} | {row['allowed']}] {list(map(sorted, got))}")
    for group in ("all", "by others", "by a model"):
        total, wanting, right, wrong, made = (
            counts[group, fact] for fact in ("sentences", "wanting", "right", "wrong", "gestures")
        )
        print(
            f"{name}, {group}: {right} right of {wanting} that want a gesture ({right / wanting:.0%}), "
            f"{wanting - right} missing; {wrong} wrong of {total} ({wrong / total:.1%}); {made} gestures"
        )
    print(f"{name}: {60 * counts['beats'] / counts['seconds']:.0f} beats a minute, at the planner's rough tempo")


def captions(planner, data):
    """Every caption of the photos, with its things from COCO's annotations, so that each noun can be found."""
    folder = (data / CAPTIONS).parents[1]
    listing, objects = json.loads((data / CAPTIONS).read_text()), folder / "annotations/instances_train2017.json"
    total = outlined = people = 0
    for caption in listing["annotations"]:
        picture = folder / f"train2017/{caption['image_id']:012}.jpg"
        behaviors = planner.plan(picture, caption["caption"], objects=objects).blocks[0].behaviors
        forms = [one.form for one in behaviors if isinstance(one, Gesture | Pointing) and one.form]
        outlines = [form for form in forms if "outline" in readings(form)]
        total, outlined = total + 1, outlined + bool(outlines)
        people += any(form.object and is_a(form.object, "person") for form in outlines)
    print(f"captions: {outlined} of {total} get an outline, and {people} the outline of a person")


def reading_time(data):
    reader, seconds, busy = BuiltinReader(), [], []
    reader.read("The cup is shaped like this.", Context())
    for row in read_set(data, "tuning"):
        start, cpu_start = time.perf_counter(), time.process_time()
        reader.read(row["sentence"], Context())
        seconds.append(time.perf_counter() - start)
        busy.append(time.process_time() - cpu_start)
    for name, times in (("elapsed", seconds), ("of CPU", busy)):
        median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"reading a sentence, {name}: median {1000 * median:.0f} ms, 95th percentile {1000 * high:.0f} ms")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("sets", nargs=-1)
@click.option("--errors", is_flag=True, help="List the sentences that are missing or wrong.")
@click.option("--detect", is_flag=True)
def main(data, sets, errors, detect):
    """A SET is tuning, a, b, captions or timing. The default is the last three."""
    planner = Planner(notify=lambda _: None)
    for name in sets or ("b", "captions", "timing"):
        if name == "captions":
            captions(planner, data)
        elif name == "timing":
            reading_time(data)
        else:
            score(planner, data, name, errors, detect)


if __name__ == "__main__":
    main()
