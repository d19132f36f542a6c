"""bml-download. The planner and the realizer register what they need, since neither may import the other."""

from importlib.metadata import entry_points
from importlib.util import find_spec

import click

from bml_support.command import Command, report


@click.command("bml-download", cls=Command)
def main() -> None:
    """Fetch every model that the installed parts use, so that they then work offline."""
    for part in entry_points(group="imaggen_bml.downloads"):
        if part.name == "planner" and not find_spec("spacy"):
            report('planner: not installed (pip install ".[planner]" adds it)')
            continue
        report(f"{part.name}: fetching its models")
        part.load()()
    report("done")
