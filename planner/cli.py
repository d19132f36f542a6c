"""bml-plan."""

import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import planner
from bml_support.command import INTERRUPTED, PATH, Command, import_without_torch, report
from bml_support.files import check_outputs, check_xml_kind, replacing
from bml_support.typed_lines import TypedLines
from planner.options import planner_options
from schemas import InputError, format_block, format_plan
from schemas.limits import MAX_TEXT_CHARACTERS

if TYPE_CHECKING:
    from planner.conversation import Conversation

_REALIZED_SUFFIXES = (".mp4", ".gif", ".wav", ".npz", ".bvh", ".glb", ".vrma", ".srt", ".vtt", ".csv")
_TEXT_FILE_NAME = re.compile(r"[^\n]{1,200}\.(md|markdown|txt)", re.IGNORECASE)


@click.command("bml-plan", cls=Command)
@click.argument("image", type=PATH, required=False)
@click.argument("words", metavar="[TEXT]", required=False)
@click.option("--text", metavar="TEXT", help='What to say, where there is no IMAGE. "-" reads line after line.')
@click.option("--script", type=PATH, metavar="FILE.md", help="What to say, as Markdown. Its images are the pictures.")
@click.option("-o", "--output", type=PATH, help="The plan's file, or a batch's folder.  [default: standard output]")
@click.option("--audio", type=PATH, help="Recorded speech. Without TEXT it is transcribed.")
@click.option("--objects", type=PATH, help="COCO annotations of the picture, in place of detection.")
@click.option("--box", "boxes", multiple=True, metavar="NOUN=X0,Y0,X1,Y1", help="Where a thing is, in pixels.")
@click.option("--explain", type=PATH, metavar="FILE.png", help="Draw what was found, and the planned paths.")
@planner_options
@click.option("--batch", type=PATH, metavar="LIST", help="A CSV or JSON Lines file of pictures and texts.")
def main(
    image: Path | None,
    words: str | None,
    text: str | None,
    script: Path | None,
    output: Path | None,
    audio: Path | None,
    objects: Path | None,
    boxes: tuple[str, ...],
    explain: Path | None,
    batch: Path | None,
    **settings: Any,
) -> int:
    """Plan the gestures for saying TEXT about IMAGE, as BML.

    The text may hold directions, such as {wave} and {point: dome}. With TEXT as "-", each line of standard input is
    answered with one block on one line.

    \b
    bml-plan photo.jpg "The cup is shaped like this." -o plan.xml
    bml-plan --text "Hello! Jupiter is huge." -o plan.xml
    bml-plan --script talk.md -o plan.xml
    bml-plan photo.jpg - | bml-realize - -o talk/
    bml-plan --batch list.csv -o plans/
    """
    output = None if output == Path("-") else output
    if batch:
        if image or text is not None or script or audio or boxes or explain or not output:
            raise click.UsageError(
                "--batch needs -o DIR, and takes no IMAGE, TEXT, --script, --audio, --box or --explain"
            )
        import_without_torch("spacy", "planner")
        from planner.batch import run_batch

        return 2 if run_batch(batch, output, objects, settings) else 0
    if sum(given is not None for given in (words, text, script)) > 1:
        raise click.UsageError("give what to say once: as TEXT, with --text or with --script")
    text = words if text is None else text
    for given in (str(image or ""), text or ""):
        if _TEXT_FILE_NAME.fullmatch(given) and Path(given).is_file():
            raise InputError("to say what this file holds, put --script before its name", given)
    if text is None and audio is None and script is None:
        raise click.UsageError(
            'give a picture and what to say, as in: bml-plan photo.jpg "The cup is this big."; or --text "Hello!" alone'
        )
    if text == "-" and audio:
        raise click.UsageError('--audio is one recording, so TEXT cannot be "-"')
    _check_outputs(output, explain, [path for path in (image, audio, objects, script) if path])

    def begin() -> "Conversation":
        import_without_torch("spacy", "planner")
        folder, images = output and output.parent, script.parent if script else Path()
        return planner.Planner(**settings).conversation(
            image, objects=objects, boxes=boxes, folder=folder, images=images
        )

    if text != "-":
        talk = begin()
        from planner.text import located_in, read_script

        with located_in(script):
            plan = talk.plan(read_script(script) if script else text, audio)
        if (objects or boxes) and not talk.pictures:
            raise click.UsageError("--box and --objects describe a picture, and there is none")
        _write([format_plan(plan)], output, talk, explain)
        return 0
    with TypedLines() as lines:
        talk = begin()
        talk.warm_up()
        blocks = _write(_answers(talk, lines), output, talk, explain)
    if output and not blocks and not lines.interrupted:
        raise InputError("standard input had nothing to say, so this file was not written", output)
    return INTERRUPTED if lines.interrupted else 0


def _check_outputs(output: Path | None, explain: Path | None, inputs: list[Path]) -> None:
    check_outputs(filter(None, (output, explain)), inputs)
    if output and output.suffix.lower() in _REALIZED_SUFFIXES:
        advice = f"write plan.xml, and then run bml-realize plan.xml -o {shlex.quote(str(output))}"
        raise InputError(f"bml-plan writes only a plan; {advice}", output)
    if output:
        check_xml_kind(output, "bml", "a BML plan")
    if explain and explain.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp"):
        raise InputError("--explain writes a picture: end its name in .png, .jpg or .webp", explain)
    if explain and output and explain.resolve() == output.resolve():
        raise InputError("the plan and --explain need a file each", output)


def _write(pieces: Iterable[str], output: Path | None, talk: "Conversation", explain: Path | None) -> int:
    """Each piece is out as soon as it is made, and an old file stays until there is one. Returns how many came."""
    count = 0
    for count, piece in enumerate(pieces, 1):
        check_outputs(filter(None, (output, explain)), list(talk.pictures))
        if output is None:
            _explain(talk, explain)
            click.echo(piece.encode(), nl=False)
        elif count == 1:
            with replacing(output) as partial:
                partial.write_bytes(piece.encode())
                _explain(talk, explain)
        else:
            with output.open("ab") as file:
                file.write(piece.encode())
            _explain(talk, explain)
    return count


def _answers(talk: "Conversation", lines: Iterable[bytes]) -> Iterator[str]:
    """A chat model's reasoning and its blocks of code span lines, and are held back until they end."""
    from bml_support.plain_text import is_unfinished

    text, number = "", 0
    for number, line in enumerate(lines, 1):
        text += line.decode(errors="surrogateescape")
        if not is_unfinished(text) or len(text) > MAX_TEXT_CHARACTERS:
            yield from _answer(talk, text, number)
            text = ""
    yield from _answer(talk, text, number)


def _answer(talk: "Conversation", text: str, line: int) -> Iterator[str]:
    try:
        if text.strip() and (block := talk.feed(text)):
            yield format_block(block, one_line=True) + "\n"
    except InputError as error:
        report(f"line {line}: {error}")


def _explain(talk: "Conversation", path: Path | None) -> None:
    if path:
        with replacing(path) as partial:
            talk.explain().save(partial)
