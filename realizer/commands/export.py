"""bml-export."""

from pathlib import Path
from typing import Any

import click

from bml_support.command import PATH, Command, report
from realizer.commands.options import name_options
from realizer.export import ENGINES, export
from schemas import read_plan
from schemas.form import Vector


@click.command("bml-export", cls=Command)
@click.argument("plan", type=PATH)
@click.option("--to", "engine", required=True, type=click.Choice(ENGINES, case_sensitive=False), help="The engine.")
@click.option("-o", "--output", "folder", required=True, type=PATH, metavar="DIR", help="The folder to write in.")
@click.option("--character", type=PATH, metavar="FILE.ini", help="Greta: the character to solve for. Default: Camille.")
@click.option("--gestuary", type=PATH, metavar="FILE", help="Greta: the gestuary to add to a copy of.")
@click.option("--voice", metavar="NAME", help="The voice to schedule with: best one at the engine's own pace.")
@name_options
def main(
    plan: Path,
    engine: str,
    folder: Path,
    character: Path | None,
    gestuary: Path | None,
    voice: str | None,
    lexicons: tuple[Path, ...],
    targets: dict[str, Vector],
    allow: tuple[str, ...],
) -> None:
    """Write all that Greta, SmartBody or ASAP needs to play PLAN, and print how to load it."""
    if (character or gestuary) and engine != "greta":
        raise click.UsageError("--character and --gestuary go with --to greta")
    from realizer import Realizer

    document = read_plan(plan)
    performance = Realizer(voice=voice, lexicons=lexicons, targets=targets, allow=allow).realize(document)
    options: dict[str, Any] = (
        {"character": character, "gestuary": gestuary, "voice": voice} if engine == "greta" else {}
    )
    bundle = export(performance, engine, **options)
    bundle.save(folder, [*document.files, *lexicons])
    for problem in (*performance.problems, *bundle.problems):
        report(problem)
    count = len(bundle.files) + len(bundle.sounds)
    click.echo(f"Wrote {count} file{'s' * (count > 1)} in {folder}. To play:")
    for number, step in enumerate(bundle.steps, start=1):
        click.echo(f"{number}. {step}")
