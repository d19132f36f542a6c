"""A picture and what is said about it, to a BML plan."""

import lazy_loader

from bml_support.errors import needing_extra

# The names are in __init__.pyi. Each is imported on first use: `--help` stays quick, and a missing extra is named.
_import_name, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = needing_extra("planner")(_import_name)
