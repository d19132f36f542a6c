"""A client's BML, made safe to perform."""

from dataclasses import replace

from bml_agent.server.messages import MAX_CLIP_CHARACTERS
from schemas import Behavior, InputError, Plan, Speech, parse_plan


def read_client_plan(bml: str) -> tuple[list[Plan], list[str]]:
    """The parts to perform one after the other, and warnings.

    A client may not make the server open a file or fetch a voice, so speeches lose their recordings and voices.
    Pictures keep their names, since performing never opens one.
    """
    plan = parse_plan(bml)
    warnings = [str(problem) for problem in plan.problems]

    def harmless(behavior: Behavior) -> Behavior:
        if not (isinstance(behavior, Speech) and (behavior.audio or behavior.voice)):
            return behavior
        warnings.append(f"{behavior.id} is said in the server's voice: a client cannot name a recording or a voice")
        return replace(behavior, audio=None, audio_sha256=None, voice=None)

    blocks = [replace(block, behaviors=tuple(map(harmless, block.behaviors))) for block in plan.blocks]
    in_turn = all(block.composition == "APPEND" for block in blocks[1:])
    parts = [(block,) for block in blocks] if in_turn else [tuple(blocks)]
    for part in parts:
        characters = sum(len(one.text) for block in part for one in block.behaviors if isinstance(one, Speech))
        if characters > MAX_CLIP_CHARACTERS:
            limit = f"a clip may say {MAX_CLIP_CHARACTERS:,} characters at most, not {characters:,}"
            raise InputError(f'{limit}; split the plan into blocks with composition="APPEND"')
    return [replace(plan, blocks=part, problems=()) for part in parts], warnings
