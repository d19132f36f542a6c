"""bml-serve."""

import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bml_agent.options import split_settings
from bml_support.command import Command, import_without_torch, report
from bml_support.errors import InputError, needing_extra
from planner.options import planner_options
from realizer.commands.options import PATH, performer_options

if TYPE_CHECKING:
    from planner import Planner
    from planner.llm import ChatModel

_MAX_PROMPT_BYTES = 100_000
_FIRST_SENTENCE = "The 2 towers are very tall, and their roofs are round."
"""Said to nobody, so that all that is loaded on first use is loaded."""


@click.command("bml-serve", cls=Command)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port to listen on.  [default: a free one]")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 lets other computers connect.")
@click.option("--origin", "origins", multiple=True, metavar="URL", help="A site whose pages may embed the agent.")
@click.option("--secret", envvar="IMAGGEN_BML_SECRET", show_envvar=True, help="The address's secret, to keep it fixed.")
@click.option("--conversations", type=click.IntRange(1), default=8, show_default=True, help="The most at once.")
@click.option("--open", "opens", is_flag=True, help="Open the demo page in the browser.")
@click.option("--prompt", type=PATH, metavar="FILE", help="With --llm, the system prompt: who the agent is.")
@click.option("--llm-reads", is_flag=True, help="Let --llm also read each sentence for gestures, which is slow.")
@planner_options
@click.option("--fps", type=float, default=30, show_default=True, help="Frames a second.")
@performer_options
def main(
    port: int,
    host: str,
    origins: tuple[str, ...],
    secret: str | None,
    conversations: int,
    opens: bool,
    prompt: Path | None,
    llm_reads: bool,
    **settings: Any,
) -> None:
    """Serve a live agent. Its address is printed once it is ready, and Ctrl+C stops it.

    The address is a demo page. Other pages embed the agent with the address plus agent.js, and programs talk to it
    over a WebSocket at the address plus talk. With --llm, the agent answers questions about the picture.
    """
    with needing_extra("server"):
        from bml_agent.web.site import Site

        site = Site(host=host, port=port, origins=origins, secret=secret)
        from bml_agent.server.app import serve
    from bml_agent.server.chat import PROMPT
    from bml_agent.server.conversation import Agent
    from bml_support.text import read_text
    from planner.llm import ChatModel
    from realizer import Realizer

    planning, realizing = split_settings(settings)
    model = ChatModel(url) if (url := planning.pop("llm")) else None
    if (prompt or llm_reads) and not model:
        raise click.UsageError("--prompt and --llm-reads need --llm")
    system_prompt = read_text(prompt, _MAX_PROMPT_BYTES) if prompt else PROMPT
    realizer = Realizer(**realizing)
    report("loading the voice and the models")
    planner = _planner(planning, model, llm_reads)
    realizer.warm_up()
    if planner and not llm_reads:
        realizer.realize(planner.plan(text=_FIRST_SENTENCE))

    agent = Agent(realizer=realizer, planner=planner, chat_model=model, prompt=system_prompt)
    with serve(agent, site, conversations) as address, suppress(KeyboardInterrupt):
        click.echo(address)
        report("the agent is at that address; press Ctrl+C to stop")
        if not site.is_private:
            report("other computers can connect, and nothing is encrypted: whoever sees the address can use the agent")
        if opens:
            webbrowser.open(address)
        while True:
            time.sleep(3600)


main.params = [option for option in main.params if option.name != "allow"]  # A client's plan may read no file at all.
for _option in main.params:
    if isinstance(_option, click.Option) and _option.name == "llm":
        _option.help = "An OpenAI-compatible server that answers questions about the picture."


def _planner(settings: dict[str, Any], model: "ChatModel | None", model_reads: bool) -> "Planner | None":
    """Warm; or `None` if the planner extra is not installed."""
    try:
        import_without_torch("spacy", "planner")
        from planner import Planner
    except InputError as error:
        if model:
            raise
        report(f"the agent only plays BML, since {error}")
        return None
    from planner.readers import BuiltinReader

    planner = Planner(**settings, llm=model, reader=None if model_reads else BuiltinReader())
    planner.conversation().warm_up()
    return planner
