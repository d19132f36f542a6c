"""How much of other engines' real BML files plays.

python benchmarks/other_engines.py FOLDER...

Every file under the folders that holds a `<bml>` element is read and scheduled. Copies of a file count once. Files of
FML, and behaviours that need the other engine's scene or programs, are counted apart, since no body could play them.
"""

import math
import re
import sys
from collections import Counter
from pathlib import Path

from realizer.lexicon import Lexicon
from realizer.schedule import imagined_timeline
from schemas import InputError, Wait, WarningType, read_plan
from schemas.plan import Unsupported

CHARACTERS_PER_SECOND = 16
NEEDS_A_SCENE = ("locomotion", "sendJsonMessage")


def main(folders: list[str]) -> None:
    paths = [path for folder in folders for path in sorted(Path(folder).rglob("*")) if path.is_file()]
    lexicon, files, played, lost = Lexicon.from_files(), Counter[str](), Counter[str](), Counter[str]()
    seen: set[bytes] = set()
    for path in paths:
        if path.suffix not in (".xml", ".bml", ".txt") or not re.search(rb"<bml[\s>]", data := path.read_bytes()):
            continue
        if data in seen:
            continue
        seen.add(data)
        if b"<fml" in data:
            files["FML"] += 1
            continue
        try:
            plan = read_plan(path)
        except InputError as error:
            files["refused"] += 1
            print(error)
            continue
        files["read"] += 1
        timeline = imagined_timeline(plan, lexicon, CHARACTERS_PER_SECOND, math.inf)
        playing = {event.id for event in timeline.events}
        no_target = {problem.id for problem in timeline.problems if problem.type is WarningType.NO_SUCH_TARGET}
        causes = {problem.id: problem for problem in (*plan.problems, *timeline.problems)}
        for block in plan.blocks:
            for behavior in block.behaviors:
                id, kind = (
                    f"{block.id}:{behavior.id}",
                    behavior.name if isinstance(behavior, Unsupported) else behavior.tag,
                )
                kind = "lips" if getattr(behavior, "lexeme", "").startswith("VISEME_") else kind
                if id in no_target or kind in NEEDS_A_SCENE:
                    files["behaviours that need a scene"] += 1
                elif id not in playing:
                    lost[kind] += 1
                    print(causes.get(id, f"{path}: {id}"))
                elif not isinstance(behavior, Wait):  # Messages and emitters are read as waits.
                    played[kind] += 1
    print(dict(files))
    for kind, count in (played + lost).most_common():
        print(f"{kind:20}{played[kind]:6} of {count}")
    print(f"{'all':20}{played.total():6} of {(played + lost).total()}")
    del played["lips"], lost["lips"]
    print(f"{'all but lips':20}{played.total():6} of {(played + lost).total()}")


if __name__ == "__main__":
    main(sys.argv[1:])
