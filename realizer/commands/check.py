"""bml-check."""

from pathlib import Path

import click

from bml_support.command import PATH, Command, report
from realizer.commands.options import name_options
from schemas import InputError
from schemas.form import Vector


@click.command("bml-check", cls=Command)
@click.argument("plans", metavar="PLAN...", nargs=-1, required=True, type=PATH)
@name_options
def main(
    plans: tuple[Path, ...], lexicons: tuple[Path, ...], targets: dict[str, Vector], allow: tuple[str, ...]
) -> int:
    """Print every problem in each PLAN as FILE:LINE: MESSAGE.

    Exits with 0 if there is none, 1 if there is any, and 2 if a file could not be read as a plan.
    """
    from realizer.check import check_plan
    from realizer.lexicon import Lexicon

    lexicon = Lexicon.from_files(lexicons, targets)
    problems, status = list(lexicon.problems), 0
    for plan in plans:
        try:
            problems += check_plan(plan, lexicon, allow=allow)
        except InputError as error:
            report(error)
            status = 2
    for problem in problems:
        click.echo(str(problem))
    return status or int(bool(problems))
