"""A BML plan to speech and SMPL-X motion."""

import lazy_loader

# The names are in __init__.pyi. Each is imported on first use, so `--help` and `bml-check` start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
