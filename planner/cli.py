"""bml-plan."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import planner
from bml_support.command import Command, report
from bml_support.files import check_outputs, replacing
from planner.options import GESTURES, VIEWPOINTS
from schemas import InputError, format_block, format_plan

if TYPE_CHECKING:
    from planner.conversation import Conversation

_PATH = click.Path(path_type=Path)


@click.command("bml-plan", cls=Command)
@click.argument("image", type=_PATH, required=False)
@click.argument("text", required=False)
@click.option("-o", "--output", type=_PATH, help="The plan's file, or a batch's folder.  [default: standard output]")
@click.option("--audio", type=_PATH, help="Recorded speech. Without TEXT it is transcribed.")
@click.option("--objects", type=_PATH, help="COCO annotations of the picture, in place of detection.")
@click.option("--box", "boxes", multiple=True, metavar="NOUN=X0,Y0,X1,Y1", help="Where a thing is, in pixels.")
@click.option("--explain", type=_PATH, metavar="FILE.png", help="Draw what was found, and the planned paths.")
@click.option(
    "--gestures",
    type=click.Choice(GESTURES, case_sensitive=False),
    default="auto",
    show_default=True,
    help="auto shows what the words leave out, all shows everything in full, and beats depicts nothing.",
)
@click.option(
    "--viewpoint",
    type=click.Choice(VIEWPOINTS, case_sensitive=False),
    default="listener",
    show_default=True,
    help="Who sees the drawing the way round that the picture is.",
)
@click.option("--detector", metavar="NAME", help="compact or grounding-dino.  [default: compact]")
@click.option("--remove-background", is_flag=True, help="Look for things in the foreground only.")
@click.option("--llm", metavar="URL", help="An OpenAI-compatible server that reads phrases and names things.")
@click.option("--batch", type=_PATH, metavar="LIST", help="A CSV or JSON Lines file with picture and text columns.")
def main(
    image: Path | None,
    text: str | None,
    output: Path | None,
    audio: Path | None,
    objects: Path | None,
    boxes: tuple[str, ...],
    explain: Path | None,
    batch: Path | None,
    **settings: Any,
) -> int:
    """Plan the gestures for saying TEXT about IMAGE, as BML.

    With TEXT as "-", each line of standard input is answered with one block on one line.

    \b
    bml-plan photo.jpg "The cup is shaped like this." -o plan.xml
    bml-plan photo.jpg - | bml-realize - -o talk/
    bml-plan --batch list.csv -o plans/
    """
    output = None if output == Path("-") else output
    if batch:
        if image or audio or boxes or explain or not output:
            raise click.UsageError("--batch needs -o DIR, and takes no IMAGE, TEXT, --audio, --box or --explain")
        from planner.batch import run_batch

        return 2 if run_batch(batch, output, objects, settings) else 0
    if image is None or (text is None and audio is None):
        raise click.UsageError('give a picture and what to say, as in: bml-plan photo.jpg "The cup is this big."')
    if text == "-" and audio:
        raise click.UsageError('--audio is one recording, so TEXT cannot be "-"')
    _check_outputs(output, explain, [path for path in (image, audio, objects) if path])

    folder = output and output.parent
    talk = planner.Planner(**settings).conversation(image, objects=objects, boxes=boxes, folder=folder)
    pieces = _stream(talk) if text == "-" else iter([format_plan(talk.plan(text, audio))])
    if output:
        with replacing(output) as partial:
            partial.write_text("".join(pieces), encoding="utf-8")
            _explain(talk, explain)
    else:
        for piece in pieces:
            _explain(talk, explain)
            click.echo(piece.encode(), nl=False)
    return 0


def _check_outputs(output: Path | None, explain: Path | None, inputs: list[Path]) -> None:
    check_outputs(filter(None, (output, explain)), inputs)
    if explain and explain.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp"):
        raise InputError("--explain writes a picture: end its name in .png, .jpg or .webp", explain)
    if explain and output and explain.resolve() == output.resolve():
        raise InputError("the plan and --explain need a file each", output)


def _stream(talk: "Conversation") -> Iterator[str]:
    talk.warm_up()
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            if line.strip():
                yield format_block(talk.say(line.decode(errors="surrogateescape")), one_line=True) + "\n"
        except InputError as error:
            report(f"line {number}: {error}")


def _explain(talk: "Conversation", path: Path | None) -> None:
    if path:
        with replacing(path) as partial:
            talk.explain().save(partial)
