"""A figure and its performances, as the stage's scripts read them."""

import base64
from typing import Any

import numpy as np
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from realizer.body.morphs import eye_looks
from realizer.body.rig import Rig
from realizer.output.model import browser_glb
from realizer.performance import Performance

Json = dict[str, Any]


def figure_route(figure: Rig) -> Route:
    """Serves figure.glb, for `Stage.load`."""

    def endpoint(request: Request) -> Response:
        return Response(browser_glb(figure), media_type="model/gltf-binary")

    return Route("/figure.glb", endpoint)


def as_motion(performance: Performance) -> Json:
    """What `new Motion(...)` takes. Face weights that stay at zero are left out."""
    clip = performance.clip
    face = clip.face | eye_looks(clip, performance.figure.skeleton)
    return {
        "fps": clip.fps,
        "poses": packed(clip.poses),
        "trans": packed(clip.trans),
        "face": {name: packed(weights) for name, weights in face.items() if weights.any()},
        "trails": [
            {"event": trail.event, "times": packed(trail.times), "points": packed(trail.points)}
            for trail in performance.trails
        ],
    }


def packed(array: np.ndarray) -> str:
    """Base64 of little-endian float32."""
    return base64.b64encode(np.ascontiguousarray(array, "<f4").tobytes()).decode()
