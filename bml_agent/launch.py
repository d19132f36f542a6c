"""Where the installed commands start. A command is imported only once Ctrl-C has been made quiet."""

import signal
from collections.abc import Callable
from importlib import import_module


def _launcher(module: str) -> Callable[[], None]:
    def launch() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Nothing is written yet, so there is nothing to clear up.
        import_module(module).main()

    return launch


plan = _launcher("planner.cli")
realize = _launcher("realizer.commands.realize")
check = _launcher("realizer.commands.check")
export = _launcher("realizer.commands.export")
serve = _launcher("bml_agent.server.command")
studio = _launcher("bml_agent.studio.command")
download = _launcher("bml_support.download")
