"""The settings of the process are made in time, and the user's own are kept."""

import gc
import os
import subprocess
import sys

import pytest

from bml_support.process import collector_paused


@pytest.mark.parametrize(
    ("given", "spins"), [({}, "1000"), ({"GOMP_SPINCOUNT": "7"}, "7"), ({"OMP_WAIT_POLICY": "active"}, "None")]
)
def test_threads_are_set_before_torch_is_imported(given, spins):
    script = "import os, sys, planner.scene; print(os.environ.get('GOMP_SPINCOUNT'), 'torch' in sys.modules)"
    clean = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    run = subprocess.run([sys.executable, "-c", script], env=clean | given, capture_output=True, text=True)
    assert run.stdout.split() == [spins, "False"]


def test_the_collector_runs_again_after_an_error():
    with pytest.raises(ZeroDivisionError), collector_paused():
        print(1 / gc.isenabled())
    assert gc.isenabled()
