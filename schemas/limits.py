"""The largest plan that is accepted. Each limit is far above real use."""

MAX_PLAN_BYTES = 10_000_000
MAX_BEHAVIORS = 10_000
MAX_TEXT_CHARACTERS = 50_000
MAX_POINTS = 2_000
"""In one stroke."""
MAX_CENTIMETRES = 1_000
MAX_SECONDS = 3_600
MAX_CHARACTERS_PER_SECOND = 20
"""Against `MAX_SECONDS`, speech counts as no quicker than this, so that a plan can be refused before it is spoken."""
