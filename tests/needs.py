"""What a test needs from the machine. Without it the test skips, but fails under `.ci/run`."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def missing(reason):
    if os.environ.get("JIPSABU_TEST_STRICT"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared_data():
    path = ROOT.parent / "shared" / "data"
    if not path.is_dir():
        missing("needs the reference data in ../shared/data")
    return path


def program(name):
    return shutil.which(name) or missing(f"needs the program `{name}` on PATH")
