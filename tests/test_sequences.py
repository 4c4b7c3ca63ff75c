"""A quick sample of the random sequences."""

import subprocess
import sys

from conftest import ROOT


def test_nothing_is_lost_in_random_sequences():
    done = subprocess.run([sys.executable, "-m", "sequences", "0", "4", "30"], cwd=ROOT / "tests", capture_output=True)
    assert done.returncode == 0, done.stdout.decode()
