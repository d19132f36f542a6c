"""The tags with which a word is marked, by the tagger or by a chat model, and the idea that each stands for."""

from typing import NamedTuple

from planner.ideas import ARRANGEMENT, COUNT, EMBLEM, PATH, POSITION, PRESENT, RELATION, SERIES, SHAPE, SIZE, TAPER


class Tag(NamedTuple):
    kind: str
    value: str | None
    meaning: str
    """For the writer of examples, and for a chat model."""
    axis: str | None = None


class TaggedWord(NamedTuple):
    tag: str
    start: int
    end: int
    certainty: float = 1.0
    thing: int | None = None
    """The offset of the noun that it is about, if the reader knows."""


TAGS = {
    "tall": Tag(SIZE, "large", "great height, or a stated height", "tall"),
    "low": Tag(SIZE, "small", "small height: low, squat, shallow", "tall"),
    "wide": Tag(SIZE, "large", "great width, or a stated width", "wide"),
    "narrow": Tag(SIZE, "small", "small width: narrow, slender", "wide"),
    "long": Tag(SIZE, "large", "great length, or a stated length", "long"),
    "short": Tag(SIZE, "small", "small length", "long"),
    "deep": Tag(SIZE, "large", "depth", "deep"),
    "thick": Tag(SIZE, "medium", "thickness", "thick"),
    "thin": Tag(SIZE, "tiny", "thin, as a sheet or a layer", "layer"),
    "big": Tag(SIZE, "large", "large overall"),
    "huge": Tag(SIZE, "huge", "enormous"),
    "small": Tag(SIZE, "small", "small overall"),
    "tiny": Tag(SIZE, "tiny", "minute"),
    "round": Tag(SHAPE, "circle", "a circle, a ball or an oval"),
    "boxy": Tag(SHAPE, "rectangle", "square, rectangular or cubic"),
    "pointed": Tag(SHAPE, "pointed", "pointed, triangular or conical"),
    "arch": Tag(SHAPE, "arch", "arched or domed"),
    "curve": Tag(SHAPE, "curve", "curved, bent or hooked"),
    "hollow": Tag(SHAPE, "bowl", "bowl-shaped, concave or sagging"),
    "flat": Tag(SHAPE, "level", "flat or level"),
    "slant": Tag(SHAPE, "slant", "sloping, leaning or diagonal"),
    "straight": Tag(SHAPE, "tall", "upright or vertical"),
    "figure": Tag(SHAPE, None, "any other named shape: star-shaped, hexagonal"),
    "outline": Tag(SHAPE, None, "the shape is the topic, and is not named"),
    "taper": Tag(TAPER, "narrowing", "a thing gets narrower along itself"),
    "flare": Tag(TAPER, "widening", "a thing gets wider along itself"),
    "bulge": Tag(TAPER, "bulge", "a thing swells in the middle"),
    "waist": Tag(TAPER, "waist", "a thing is pinched in the middle"),
    "up": Tag(PATH, "up", "moves or leads upwards"),
    "down": Tag(PATH, "down", "moves, leads or hangs downwards"),
    "across": Tag(PATH, "across", "spans, crosses or runs along"),
    "around": Tag(PATH, "around", "goes round, wraps or spins"),
    "through": Tag(PATH, "through", "passes through something"),
    "over": Tag(PATH, "over", "goes in an arc over something"),
    "wind": Tag(PATH, "winding", "winds, snakes or zigzags"),
    "spiral": Tag(PATH, "spiral", "spirals or coils"),
    "ahead": Tag(PATH, "ahead", "goes straight on, or into the distance"),
    "back": Tag(PATH, "back", "comes back, or towards the speaker"),
    "turn": Tag(PATH, None, 'the "left" or "right" to which something turns, moves or faces'),
    "apart": Tag(PATH, "apart", "spreads, splits or opens"),
    "together": Tag(PATH, "together", "meets, merges or is squeezed"),
    "swing": Tag(PATH, "swinging", "moves to and fro"),
    "shrink": Tag(SERIES, "shrinking", "several things, each smaller than the last"),
    "grow": Tag(SERIES, "growing", "several things, each bigger than the last"),
    "steps": Tag(SERIES, "steps", "steps, terraces or tiers"),
    "row": Tag(ARRANGEMENT, "row", "in a row"),
    "rows": Tag(ARRANGEMENT, "rows", "in several rows or columns"),
    "ring": Tag(ARRANGEMENT, "ring", "standing in a circle, or surrounding"),
    "stack": Tag(ARRANGEMENT, "stack", "stacked, piled or layered"),
    "scatter": Tag(ARRANGEMENT, "scatter", "scattered"),
    "cluster": Tag(ARRANGEMENT, "cluster", "bunched together"),
    "on": Tag(RELATION, "on", "one thing is on top of another, and that is the point"),
    "in": Tag(RELATION, "in", "one thing is inside another, and that is the point"),
    "above": Tag(RELATION, "above", "one thing is above another"),
    "under": Tag(RELATION, "under", "one thing is under another"),
    "beside": Tag(RELATION, "beside", "one thing is next to another"),
    "between": Tag(RELATION, "between", "one thing is between two others"),
    "behind": Tag(RELATION, "behind", "one thing is behind another"),
    "front": Tag(RELATION, "front", "one thing is in front of another"),
    "place": Tag(POSITION, None, "a place: left, right, top, bottom, middle, foreground, background"),
    "here": Tag(POSITION, None, 'a "here" or "there" that points at a thing'),
    "look": Tag(PRESENT, None, "the listener should attend to a thing in view"),
    "greet": Tag(EMBLEM, "WAVE", "a greeting or a parting"),
    "welcome": Tag(EMBLEM, "WELCOME", "a welcome"),
    "thanks": Tag(EMBLEM, "YOU", "thanks or an apology"),
    "me": Tag(EMBLEM, "ME", "the speaker, stressed"),
    "you": Tag(EMBLEM, "YOU", "the listener, stressed"),
    "we": Tag(EMBLEM, "WE", "speaker and listener together, stressed"),
    "yes": Tag(EMBLEM, "NOD", "agreement"),
    "no": Tag(EMBLEM, "SHAKE", "a firm no, or a ban"),
    "unsure": Tag(EMBLEM, "SHRUG", "not knowing"),
    "either": Tag(EMBLEM, "WEIGH", "two alternatives, or two sides"),
    "more": Tag(EMBLEM, "RISE", "an amount goes up"),
    "less": Tag(EMBLEM, "FALL", "an amount goes down"),
    "all": Tag(EMBLEM, "ALL", "the whole, or everything"),
    "praise": Tag(EMBLEM, "THUMBS_UP", "praise for the listener"),
    "ask": Tag(EMBLEM, "OFFER", "the first word of a question to the listener"),
    "come": Tag(EMBLEM, "BECKON", "an invitation to follow, or to come closer"),
    "count": Tag(COUNT, "number", "an announced number of points: three reasons"),
    "nth": Tag(COUNT, "number", "a step of an enumeration: secondly"),
    "item": Tag(COUNT, "list", "each member of a list of three or more"),
}
