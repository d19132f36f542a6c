"""An installed copy has every file that a checkout has, which no test that runs in the checkout would notice."""

import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[1]
PACKAGES = ("bml_agent", "bml_support", "planner", "realizer", "schemas")
# The tagger is trained again in a checkout only.
NOT_SHIPPED = Path("planner/readers/tagger/examples")


def files_under(folder):
    return {path.relative_to(folder) for name in PACKAGES for path in (folder / name).rglob("*") if path.is_file()}


def test_a_wheel_holds_every_file_of_the_packages(tmp_path):
    for name in PACKAGES:
        shutil.copytree(PROJECT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("setup.cfg", "README.md"):
        shutil.copy(PROJECT / name, tmp_path)

    # This is the step of building a wheel that chooses its files.
    build = [sys.executable, "-c", "import setuptools; setuptools.setup()", "build_py", "--build-lib", "built"]
    subprocess.run(build, cwd=tmp_path, check=True, capture_output=True)

    left_out = files_under(tmp_path) - files_under(tmp_path / "built")
    assert {path for path in left_out if path.parent != NOT_SHIPPED} == set()
