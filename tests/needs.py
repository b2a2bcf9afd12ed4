"""What a test needs from the machine. Without it the test skips, but fails in CI."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared_data():
    path = ROOT.parent / "shared" / "data"
    if not path.is_dir():
        missing("needs the reference data in ../shared/data")
    return path


def program(name):
    return shutil.which(name) or missing(f"needs the program `{name}` on PATH")
