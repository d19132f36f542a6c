"""SmartBody: a clip for each gesture, a BML document for each speech, and the script that loads and plays them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from itertools import groupby, pairwise
from string import Template
from typing import NamedTuple, TypeVar

from lxml import etree

from realizer.export import holds
from realizer.export.anchors import Anchor
from realizer.export.bundle import Bundle
from realizer.export.holds import Look, Span
from realizer.export.markup import Element, Words, add_break, child, document
from realizer.export.recordings import visemes_of, wav_of
from realizer.export.score import Act, Hold, Score, Tied, with_next
from realizer.export.skm import format_clip, format_skeleton
from realizer.schedule.timeline import Event
from schemas import FacePart
from schemas.form import SIDES

T = TypeVar("T", bound=Tied)

SBM_NAMESPACE = "http://ict.usc.edu"

_FADE_SECONDS = 0.3
_HEAD_TYPES = {"NOD": ("NOD", 1), "SHAKE": ("SHAKE", 1), "TILT_LEFT": ("TOSS", 1), "TILT_RIGHT": ("TOSS", -1)}
_GAZE_JOINTS = {"EYES": "EYES", "HEAD": "NECK", "NECK": "NECK", "SHOULDER": "CHEST", "WAIST": "BACK", "WHOLE": "BACK"}
"""The lowest joint that turns, from the least turn to the greatest."""
_PHONEMES = {
    "sil": "_", "PP": "BMP", "FF": "F", "TH": "Th", "DD": "D", "kk": "Kg", "CH": "Sh", "SS": "Z", "nn": "L", "RR": "R",
    "aa": "Aa", "E": "Eh", "I": "Ih", "O": "Ow", "U": "W",
}  # fmt: skip


class _Pose(NamedTuple):
    sides: tuple[str, ...]
    moment: float
    """When the figure shows it without a gesture."""


def export(score: Score) -> Bundle:
    return _Export(score).bundle()


class _Export:
    def __init__(self, score: Score) -> None:
        self._score, self._prefix = score, f"imaggen_{score.name}"
        # A reference cannot reach into another speech's document.
        by_speech = groupby(_handed_over(score.gestures), key=lambda act: act.anchor.speech)
        self._gestures = [act for _, acts in by_speech for act in score.kept_apart(list(acts))]
        self._looks = _with_returns(score, score.tied(holds.looks(score.timeline)))
        self._faces = score.tied(holds.expressions(score.timeline))
        self._losses = [
            (span.event, f"{span.value} needs an idle posture of the character's own")
            for span in holds.stances(score.timeline)
        ]
        self._poses = list(self._held_poses())
        self._recorded = [name for name in score.speeches if score.speech(name).audio]

    def bundle(self) -> Bundle:
        score, prefix = self._score, self._prefix
        documents = {f"{score.name}.smartbody.{n}.xml": document(root) for n, root in enumerate(self._roots(), start=1)}
        clips = {f"{prefix}_{act.id}": (act.sides, act.times, None) for act in self._gestures} | {
            f"{prefix}_{pose.id}": (pose.value.sides, _clip_times(pose), pose.value.moment) for pose in self._poses
        }
        skeleton, script = f"{prefix}.sk", f"{prefix}.py"
        values = {
            "skeleton": skeleton,
            "clips": list(clips),
            "documents": list(documents),
            "recorded": [index for index, name in enumerate(score.speeches) if name in self._recorded],
            "looks": {self._pawn(hold): (round(hold.value.left, 1), round(hold.value.up, 1)) for hold in self._looks},
        }
        units = sorted({_action_unit(unit) for face in self._faces for unit in face.value})
        template = Template(files("realizer.export").joinpath("smartbody_script.txt").read_text(encoding="utf-8"))
        return Bundle(
            files={
                **documents,
                **{f"{clip}.skm": format_clip(clip, score.sampler, *parts) for clip, parts in clips.items()},
                **{f"{prefix}_{name}.bml": self._lip_sync(name) for name in self._recorded},
                skeleton: format_skeleton(prefix, score.sampler.tpose.skeleton),
                script: template.substitute({name: repr(value) for name, value in values.items()}, player=prefix),
            },
            sounds={f"{prefix}_{name}.wav": wav_of(score.speeches[name]) for name in self._recorded},
            steps=(
                "Set up a character with a voice and the standard joint names (see docs/engines/smartbody.md).",
                *([f"See that its face defines the action units {', '.join(map(str, units))}."] if units else []),
                f'In SmartBody\'s Python: scene.addAssetPath("script", "THIS_FOLDER"); scene.run("{script}")',
                f'Then: {prefix}.play("CHARACTER")',
            ),
            problems=tuple(score.left_out(self._losses)),
        )

    def _held_poses(self) -> Iterator[Hold[_Pose]]:
        """Leans and arm poses, which become clips that stand still."""
        timeline = self._score.timeline
        sides: dict[tuple[Event, float], list[str]] = defaultdict(list)
        spans = {(span.event, span.times["start"]): span for span in holds.leans(timeline)}
        for side in SIDES:
            for span in holds.arm_poses(timeline, side):
                spans.setdefault(key := (span.event, span.times["start"]), span)
                sides[key].append(side)
        for key, span in sorted(spans.items(), key=lambda item: item[0][1]):
            moment = span.times["ready"]
            for act in self._score.gestures:
                start, *_, end = act.events[0].envelope
                if set(act.sides) & set(sides[key]) and start < moment < end:
                    moment = end
            if moment <= span.times["relax"]:
                yield from self._score.tied([Span(span.event, _Pose(tuple(sides[key]), moment), span.times)])
            else:
                self._losses.append((span.event, "gestures hide the whole of a pose, so it is not exported"))

    def _roots(self) -> list[Element]:
        """A document takes one speech, so each sends the next when that one's first behaviour is due."""
        score = self._score
        tied = [*self._poses, *self._gestures, *score.heads, *self._looks, *self._faces]
        words, last = Words(score, tied), Anchor()
        roots: list[Element] = []
        for index, (name, speech) in enumerate(score.speeches.items()):
            due = min([speech.start, *(one.times["start"] for one in _of_speech(tied, name))])
            if roots:
                due = max(due, score.speeches[last.speech or ""].start)
                self._call(roots[-1][0], f"send({index})", last.ref(due))
            roots.append(_act())
            # The speech must come first, and a reference may only look back.
            start = round(speech.start - due, 3)
            element = child(roots[-1][0], "speech", id=name, type="application/ssml+xml", start=start)
            words.fill(element, name, "mark", "name", add_break)
            if name in self._recorded:
                element.set("ref", f"{self._prefix}_{name}")
            self._add_behaviors(roots[-1][0], name)
            last = Anchor(speech.end, name, "end")
        if not roots:
            roots.append(_act())
            self._add_behaviors(roots[0][0], None)
        if last.speech in self._recorded:
            self._call(roots[-1][0], "restore_voice()", last.ref(last.time))
        return roots

    def _call(self, bml: Element, call: str, when: str) -> None:
        child(bml, f"{{{SBM_NAMESPACE}}}event", message=f"{self._prefix}.{call}", start=when)

    def _add_behaviors(self, bml: Element, speech: str | None) -> None:
        """Poses come before gestures, since a later clip lies on top of an earlier one."""
        for pose in _of_speech(self._poses, speech):
            self._add_animation(bml, pose, *pose.refs("ready", "relax").values())
        for act in _of_speech(self._gestures, speech):
            self._add_animation(bml, act, *act.refs("strokeStart", "strokeEnd").values())
        for act in _of_speech(self._score.heads, speech):
            kind, direction = _HEAD_TYPES[act.head.lexeme]
            repeats, amount = 0.5 if kind == "TOSS" else act.head.repetition, direction * act.head.amount
            child(bml, "head", id=act.id, type=kind, repeats=repeats, amount=amount, **act.refs("start", "end"))
        for look in _of_speech(self._looks, speech):
            joints = " ".join(dict.fromkeys([_GAZE_JOINTS[look.value.influence], "EYES"]))
            gaze = child(bml, "gaze", id=look.id, target=self._pawn(look), **look.refs("start", "ready"))
            gaze.set(f"{{{SBM_NAMESPACE}}}joint-range", joints)
        for face in _of_speech(self._faces, speech):
            self._add_face(bml, face)

    def _add_animation(self, bml: Element, clip: Tied, start: str, end: str) -> None:
        child(bml, "animation", id=clip.id, name=f"{self._prefix}_{clip.id}", stroke_start=start, stroke_end=end)

    def _add_face(self, bml: Element, hold: Hold[tuple[FacePart, ...]]) -> None:
        times = hold.refs("start", "ready", "relax", "end")
        for unit in hold.value:
            name, au = self._score.new_id(f"{hold.id}_au{unit.au}"), _action_unit(unit)
            child(bml, "face", id=name, type="facs", au=au, side=unit.side, amount=unit.amount, **times)

    def _pawn(self, hold: Hold[Look]) -> str:
        return f"{self._prefix}_{hold.id}" if hold.value.left or hold.value.up else f"{self._prefix}_to_listener"

    def _lip_sync(self, name: str) -> str:
        """What SmartBody's `audiofile` voice reads beside a sound: the times of the marks and of the lips."""
        speech = self._score.speeches[name]
        assert speech.utterance
        root = etree.Element("bml")
        text = child(child(root, "speech", id=name), "text")
        for number, word in enumerate(speech.utterance.words, start=1):
            child(text, "sync", id=f"w{number}", time=word.start)
        child(text, "sync", id="last", time=speech.utterance.seconds)
        for viseme, start, end in visemes_of(speech, self._score.performance):
            child(root, "lips", viseme=_PHONEMES[viseme], articulation=1, start=start, ready=start, relax=end, end=end)
        return document(root)


def _of_speech(tied: Sequence[T], speech: str | None) -> list[T]:
    return [one for one in tied if one.anchor.speech == speech]


def _action_unit(unit: FacePart) -> int:
    """SmartBody's faces close their eyes with the blink."""
    return 45 if unit.au == 43 else unit.au or 0


def _act() -> Element:
    root = etree.Element("act", nsmap={"sbm": SBM_NAMESPACE})
    child(root, "bml")
    return root


def _clip_times(pose: Tied) -> dict[str, float]:
    ready, relax = pose.times["ready"], pose.times["relax"]
    return pose.times | {"strokeStart": ready, "stroke": (ready + relax) / 2, "strokeEnd": relax}


def _handed_over(gestures: Sequence[Act]) -> list[Act]:
    """A clip fades out from `relax`. Where a hand goes straight on, it must last until the next has faded in."""
    arrivals: dict[Act, list[float]] = defaultdict(list)
    for side in SIDES:
        for act, following in pairwise(act for act in gestures if side in act.sides):
            if side in act.events[0].flows:
                arrivals[act].append(following.times["ready"])
    acts = []
    for act in gestures:
        relax = max([*arrivals[act], act.times["relax"]])
        times = {"relax": relax, "end": max(act.times["end"], relax + _FADE_SECONDS)} if arrivals[act] else {}
        acts.append(replace(act, times=act.times | times))
    return acts


def _with_returns(score: Score, looks: Sequence[Hold[Look]]) -> list[Hold[Look]]:
    """A gaze lasts in SmartBody, so one at the listener ends it, with every joint that has turned."""
    gazes, turned = [], "EYES"
    for hold, following in with_next(looks):
        gazes.append(hold)
        turned = max(turned, hold.value.influence, key=list(_GAZE_JOINTS).index)
        if hold.returns_before(following):
            times, value = {"start": hold.times["relax"], "ready": hold.times["end"]}, Look(0, 0, turned)
            gazes.append(replace(hold, id=score.new_id(hold.id), times=times, anchor=hold.tail, value=value))
            turned = "EYES"
    return gazes
