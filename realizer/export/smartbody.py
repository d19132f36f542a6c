"""SmartBody: a clip for each gesture, a BML document for each speech, and the script that loads and plays them."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from string import Template

from lxml import etree

from realizer.export.anchors import Anchor
from realizer.export.bundle import Bundle
from realizer.export.markup import Element, add_words, child, document
from realizer.export.score import Act, Score, kept_apart
from realizer.export.skm import format_clip, format_skeleton

SBM_NAMESPACE = "http://ict.usc.edu"

_FADE = 0.3
_HEAD_TYPES = {"NOD": ("NOD", 1), "SHAKE": ("SHAKE", 1), "TILT_LEFT": ("TOSS", -1), "TILT_RIGHT": ("TOSS", 1)}


def export(score: Score) -> Bundle:
    prefix = f"imaggen_{score.name}"
    gestures = _handed_over(score.gestures)
    clips = {f"{prefix}_{act.id}": act for act in gestures}
    speeches: Sequence[str | None] = list(score.speeches) or [None]
    parts = {speech: [act for act in (*gestures, *score.heads) if act.anchor.speech == speech] for speech in speeches}
    documents = {}
    for index, (speech, acts) in enumerate(parts.items()):
        root = etree.Element("act", nsmap={"sbm": SBM_NAMESPACE})
        bml = child(root, "bml")
        _add_behaviors(bml, score, speech, acts, prefix)
        if speech and index + 1 < len(speeches) and (following := speeches[index + 1]):
            # A document takes one speech, so each sends the next when its first behaviour is due.
            due = min([score.speeches[following].start, *(act.times["start"] for act in parts[following])])
            start = Anchor(score.speeches[speech].end, speech, "end").ref(max(due, score.speeches[speech].start))
            child(bml, f"{{{SBM_NAMESPACE}}}event", message=f"{prefix}.send({index + 1})", start=start)
        documents[f"{score.name}.smartbody.{index + 1}.xml"] = document(root)

    skeleton, script = f"{prefix}.sk", f"{prefix}.py"
    template = Template(files("realizer.export").joinpath("smartbody_script.txt").read_text(encoding="utf-8"))
    names = {"skeleton": repr(skeleton), "clips": repr(list(clips)), "documents": repr(list(documents))}
    return Bundle(
        {
            **documents,
            **{f"{clip}.skm": format_clip(clip, score.sampler, act.sides, act.times) for clip, act in clips.items()},
            skeleton: format_skeleton(prefix, score.sampler.tpose.skeleton),
            script: template.substitute(names, player=prefix),
        },
        (
            "Set up a character that has a voice and SmartBody's standard joint names.",
            f'In SmartBody\'s Python: scene.addAssetPath("script", "THIS_FOLDER"); scene.run("{script}")',
            f'Then: {prefix}.play("CHARACTER")',
        ),
        tuple(score.left_out()),
    )


def _handed_over(gestures: Sequence[Act]) -> list[Act]:
    """A clip fades out from `relax`. Where a hand goes straight on, it must last until the next has faded in."""
    acts = []
    for index, act in enumerate(gestures):
        flows, times = act.events[0].flows, act.times
        arrivals = [next(g for g in gestures[index + 1 :] if side in g.sides).times["ready"] for side in flows]
        if arrivals:
            relax = max(*arrivals, times["relax"])
            times = times | {"relax": relax, "end": max(times["end"], relax + _FADE)}
        acts.append(replace(act, times=times))
    return acts


def _add_behaviors(bml: Element, score: Score, speech: str | None, acts: Sequence[Act], prefix: str) -> None:
    gestures = kept_apart([act for act in acts if act.sides])
    if speech:  # It must come first, and a reference may only look back.
        add_words(child(bml, "speech", id=speech, type="application/ssml+xml"), score, speech, acts, "mark", "name")
    for act in gestures:
        start, end = act.refs("strokeStart", "strokeEnd").values()
        child(bml, "animation", id=act.id, name=f"{prefix}_{act.id}", stroke_start=start, stroke_end=end)
    for act in acts:
        if not act.sides:
            kind, direction = _HEAD_TYPES[act.head.lexeme]
            repeats = 0.5 if kind == "TOSS" else act.head.repetition
            amount = direction * act.head.amount
            child(bml, "head", id=act.id, type=kind, repeats=repeats, amount=amount, **act.refs("start", "end"))
