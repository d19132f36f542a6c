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
_HEAD_TYPES = {"NOD": ("NOD", 1), "SHAKE": ("SHAKE", 1), "TILT_LEFT": ("TOSS", 1), "TILT_RIGHT": ("TOSS", -1)}


def export(score: Score) -> Bundle:
    prefix = f"imaggen_{score.name}"
    gestures = _handed_over(score.gestures)
    clips = {f"{prefix}_{act.id}": act for act in gestures}
    roots = _documents(score, [*gestures, *score.heads], prefix)
    documents = {f"{score.name}.smartbody.{number}.xml": document(root) for number, root in enumerate(roots, start=1)}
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
            "Set up a character with a voice and the standard joint names (docs/engines/smartbody.md has build notes).",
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


def _documents(score: Score, acts: Sequence[Act], prefix: str) -> list[Element]:
    """A document takes one speech, so each sends the next when that one's first behaviour is due."""
    roots: list[Element] = []
    last = Anchor()
    for name, speech in score.speeches.items():
        own = [act for act in acts if act.anchor.speech == name]
        due = min([speech.start, *(act.times["start"] for act in own)])
        if roots:
            due = max(due, score.speeches[last.speech or ""].start)
            message = f"{prefix}.send({len(roots)})"
            child(roots[-1][0], f"{{{SBM_NAMESPACE}}}event", message=message, start=last.ref(due))
        roots.append(_act())
        # The speech must come first, and a reference may only look back.
        element = child(
            roots[-1][0], "speech", id=name, type="application/ssml+xml", start=round(speech.start - due, 3)
        )
        add_words(element, score, name, own, "mark", "name")
        _add_movements(roots[-1][0], own, prefix)
        last = Anchor(speech.end, name, "end")
    if not roots:
        roots.append(_act())
        _add_movements(roots[0][0], acts, prefix)
    return roots


def _act() -> Element:
    root = etree.Element("act", nsmap={"sbm": SBM_NAMESPACE})
    child(root, "bml")
    return root


def _add_movements(bml: Element, acts: Sequence[Act], prefix: str) -> None:
    for act in kept_apart([act for act in acts if act.sides]):
        start, end = act.refs("strokeStart", "strokeEnd").values()
        child(bml, "animation", id=act.id, name=f"{prefix}_{act.id}", stroke_start=start, stroke_end=end)
    for act in acts:
        if not act.sides:
            kind, direction = _HEAD_TYPES[act.head.lexeme]
            repeats = 0.5 if kind == "TOSS" else act.head.repetition
            amount = direction * act.head.amount
            child(bml, "head", id=act.id, type=kind, repeats=repeats, amount=amount, **act.refs("start", "end"))
