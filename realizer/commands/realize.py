"""bml-realize."""

import codecs
import os
from pathlib import Path
from typing import Any

import click

from bml_support.command import INTERRUPTED, PATH, Command
from bml_support.files import cache_root
from bml_support.typed_lines import TypedLines
from realizer.commands.jobs import Jobs
from realizer.commands.options import performer_options
from realizer.motion.solvers import SOLVERS
from realizer.output import SUFFIXES, VIEWS, VideoOptions

_FORMATS = [*(suffix.lstrip(".") for suffix in SUFFIXES), "feedback"]


def _size(context: click.Context, parameter: click.Parameter, text: str | None) -> tuple[int, int] | None:
    try:
        width, height = map(int, text.lower().split("x")) if text else (0, 0)
    except ValueError:
        raise click.BadParameter("write WIDTHxHEIGHT, such as 1280x720") from None
    return (width, height) if text else None


def _is_folder(output: str, many: bool) -> bool:
    return output.endswith(("/", os.sep)) or Path(output).is_dir() or (many and not Path(output).suffix)


@click.command("bml-realize", cls=Command)
@click.argument("plans", metavar="PLAN...", nargs=-1, required=True)
@click.option("-o", "--output", "outputs", multiple=True, metavar="FILE|DIR/",
              help=f"What to write, by suffix: {' '.join(SUFFIXES)}. Default: PLAN.npz, .wav and .mp4.")  # fmt: skip
@click.option("--format", "formats", multiple=True, type=click.Choice(_FORMATS),
              help="What to write where no file is named. Default: npz, wav and, except live, mp4.")  # fmt: skip
@click.option("--feedback", type=PATH, metavar="FILE.xml", help="Write BML's prediction and warning feedback.")
@click.option("--strict", is_flag=True, help="On any warning, write only the feedback and exit with 1.")
@click.option("--fps", type=float, default=30, show_default=True, help="Frames a second.")
@click.option("--speech-at", type=float, metavar="SECONDS", help="Start the speech then, whatever the gestures need.")
@click.option("--length", type=float, metavar="SECONDS", help="Last exactly this long. What does not fit is an error.")
@performer_options
@click.option("--solver", type=click.Choice(list(SOLVERS)), default="banded", show_default=True)
@click.option("--view", type=click.Choice(list(VIEWS)), default="front", show_default=True, help="The video's camera.")
@click.option("--size", metavar="WxH", callback=_size, help="The video's size in pixels.")
@click.option("--subtitles/--no-subtitles", default=True, help="Show the words in the video.")
@click.option("--picture/--no-picture", default=True, help="Show the plan's picture in the video.")
@click.option("--trails/--no-trails", default=True, help="Show the line that a hand draws in the video.")
@click.option("--mask-face", is_flag=True, help="Show a plain oval in place of the head in the video.")
def main(
    plans: tuple[str, ...],
    outputs: tuple[str, ...],
    formats: tuple[str, ...],
    feedback: Path | None,
    strict: bool,
    **settings: Any,
) -> int:
    """Turn a BML PLAN into speech and SMPL-X motion.

    Several plans are realized in turn, past any bad one; those already done are skipped. With PLAN as "-", blocks
    come from standard input; with -o DIR/ each is answered as it comes, from the pose in which the last one ended.
    """
    video = VideoOptions(**{name: settings.pop(name) for name in VideoOptions.__dataclass_fields__.keys() & settings})
    named = [Path(output) for output in outputs]
    folder = named[0] if len(named) == 1 and _is_folder(outputs[0], many=len(plans) > 1 or plans == ("-",)) else None
    if named and not folder and (formats or len(plans) > 1):
        raise click.UsageError("with several plans or --format, -o names one folder, such as out/")
    if feedback and (len(plans) > 1 or (folder and plans == ("-",))):
        raise click.UsageError("--feedback names one file; for one beside each output, use --format feedback")
    if settings["solver"] == "jax-ik":  # It compiles for seconds, and has no cache but JAX's own.
        os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(cache_root() / "jax"))
    jobs = Jobs(settings, video, formats, strict)
    if plans != ("-",):
        paths = [Path(plan) for plan in plans]
        return jobs.many(paths, folder) if len(paths) > 1 else jobs.one(paths[0], folder or named, feedback)
    if folder:
        with TypedLines() as lines:
            status = jobs.live(codecs.iterdecode(lines, "utf-8-sig", "surrogateescape"), folder)
    else:
        with TypedLines() as lines:
            source = b"".join(lines)
        status = jobs.one(source, named, feedback)
    return INTERRUPTED if lines.interrupted else status
