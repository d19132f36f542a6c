"""How the cost of a plan grows with its size, and how soon a plan past a limit is refused.

python benchmarks/growth.py [checking] [refusals] [shifts] [live]

Times are CPU seconds. The targets: ten times the size costs at most twelve times the time, a refusal comes within two
seconds, and a conversation's memory stays flat. Exits with 1 if one is missed.
"""

import gc
import random
import resource
import sys
import time
from collections.abc import Callable
from functools import partial

from bml_support.command import tune_process
from realizer import Realizer
from realizer.check import check_plan
from schemas import InputError, parse_plan
from schemas.names import BML_NAMESPACE, FORM_NAMESPACE, FORM_TYPE

MAX_GROWTH = 12
MAX_REFUSAL_SECONDS = 2
MAX_LIVE_GROWTH_MB = 20
FORM = (
    f'<description priority="1" type="{FORM_TYPE}"><form xmlns="{FORM_NAMESPACE}" slack="0.2">'
    '<hand side="RIGHT"><stroke points="-20,-20,35 -30,-10,35"/></hand></form></description>'
)


def block(body: str, attributes: str = 'id="b"') -> str:
    return f'<bml xmlns="{BML_NAMESPACE}" {attributes}>{body}</bml>\n'


def each(count: int, template: str) -> str:
    """The template for each `n`, in which `m` is the number before and `t` is two seconds for each."""
    return "\n".join(template.format(n=n, m=max(n - 1, 0), t=2 * n) for n in range(count))


def chain(count: int, more: str = "", *, shuffled: bool = False) -> str:
    nods = [f'<head id="h{n}" lexeme="NOD" start="h{n - 1}:end" {more.format(n=n)}/>' for n in range(1, count)]
    if shuffled:
        random.Random(0).shuffle(nods)
    return block('<head id="h0" lexeme="NOD" start="0"/>' + "\n".join(nods))


def on_marks(count: int, template: str) -> str:
    text = each(count, '<sync id="a{n}"/>so <sync id="z{n}"/>on')
    return block(f'<speech id="s" start="0"><text>{text}</text></speech>' + each(count, template))


NOD = '<head id="h{n}" lexeme="NOD"/>'
STRETCHED = 'strokeEnd="h{n}:strokeStart+0.7"'
AFTER = '<constraint><after ref="h{m}:stroke"><sync ref="h{n}:stroke"/></after></constraint>'
PLANS: dict[str, Callable[[int], str]] = {
    "untimed beats": lambda n: block(each(n, '<gesture id="g{n}" lexeme="BEAT"/>')),
    "pinned to seconds": lambda n: block(each(n, '<head id="h{n}" lexeme="NOD" start="{t}" end="{t}.7"/>')),
    "pinned to marks": lambda n: on_marks(n, '<head id="h{n}" lexeme="NOD" start="s:a{n}" end="s:z{n}"/>'),
    "chained references": chain,
    "chained, in any order": partial(chain, shuffled=True),
    "chained and stretched": partial(chain, more=STRETCHED),
    "<after> constraints": lambda n: block(each(n, NOD) + each(n, AFTER.replace('h{n}:stroke"', 'h{n}:start+0.4"'))),
    "slack": lambda n: block(each(n, f'<gesture id="g{{n}}" lexeme="WAVE" strokeStart="{{t}}.9">{FORM}</gesture>')),
    "unknown references": lambda n: block(each(n, '<head id="h{n}" lexeme="NOD" start="missing{n}:end"/>')),
    "appended blocks": lambda n: each(n, block(NOD, 'id="b{n}" composition="APPEND"')),
    "merged blocks": lambda n: each(n, block('<gesture id="g" lexeme="BEAT" stroke="{t}.9"/>', 'id="b{n}"')),
}
SENTENCES = '<speech id="s{n}"><text>' + "The old road runs down to the sea. " * 100 + "</text></speech>"
TOO_LARGE = {
    "over an hour of speech": block(each(22, SENTENCES)),
    "2,000 untimed waves": block(each(2_000, '<gesture id="g{n}" lexeme="WAVE"/>')),
    "10,000 untimed waves": block(each(10_000, '<gesture id="g{n}" lexeme="WAVE"/>')),
    "10,001 behaviours": block(each(10_001, NOD)),
}


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least of several runs."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def show(name: str, figures: str, met: bool) -> bool:
    print(f"{name:28}{figures}{'' if met else '  MISSED'}", flush=True)
    return met


def growth(name: str, count: int, plan_of: Callable[[int], str], work: Callable[[str], object]) -> bool:
    few, many = (cpu_seconds(partial(work, plan_of(size)), repeats=2) for size in (count, 10 * count))
    figures = f"{count:5}: {few:6.3f} s {10 * count:6}: {many:6.3f} s {many / few:5.1f} times"
    return show(name, figures, many <= MAX_GROWTH * few)


def checking() -> list[bool]:
    return [growth(name, 150, plan_of, lambda text: check_plan(parse_plan(text))) for name, plan_of in PLANS.items()]


def refusals() -> list[bool]:
    realizer = Realizer()

    def refuse(text: str) -> None:
        try:
            realizer.realize(parse_plan(text))
        except InputError:
            return
        raise AssertionError("the plan was accepted")

    seconds = {name: cpu_seconds(partial(refuse, text)) for name, text in TOO_LARGE.items()}
    return [show(name, f"refused in {value:.2f} s", value <= MAX_REFUSAL_SECONDS) for name, value in seconds.items()]


def shifts() -> list[bool]:
    realizer = Realizer()
    templates = {
        "posture shifts": '<postureShift id="p{n}" start="{t}"><pose part="ARMS" lexeme="ARMS_OPEN"/></postureShift>',
        "gaze shifts": '<gazeShift id="z{n}" start="{t}" target="LEFT"/>',
    }

    def plan_of(template: str, count: int) -> str:
        return block(each(count, template))

    return [
        growth(name, 10, partial(plan_of, template), lambda text: realizer.realize(parse_plan(text)))
        for name, template in templates.items()
    ]


def live() -> list[bool]:
    """Lines that each say a word, beat and shift, in one conversation."""
    player = Realizer().conversation()
    body = (
        '<speech id="s"><text>Yes.</text></speech><gesture id="g" lexeme="BEAT"/><gazeShift id="z" target="LEFT"/>'
        '<postureShift id="p"><pose part="WHOLEBODY" lexeme="UPRIGHT"/></postureShift>'
    )

    def play(first: int, last: int) -> None:
        for number in range(first, last):
            player.realize(parse_plan(block(body, f'id="b{number}" composition="APPEND"')))

    def peak_mb() -> float:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)

    play(-5, 0)
    few, memory = cpu_seconds(partial(play, 0, 25)), peak_mb()
    many, grown = few + cpu_seconds(partial(play, 25, 250)), peak_mb() - memory
    return [
        show(
            "live lines", f"   25: {few:6.3f} s    250: {many:6.3f} s {many / few:5.1f} times", many <= MAX_GROWTH * few
        ),
        show("their memory", f"grew by {grown:.0f} MB", grown <= MAX_LIVE_GROWTH_MB),
    ]


if __name__ == "__main__":
    tune_process()  # As the commands do.
    parts = {part.__name__: part for part in (live, checking, refusals, shifts)}  # First, while the peak is its own.
    results = [met for name in sys.argv[1:] or parts for met in parts[name]()]
    sys.exit(not all(results))
