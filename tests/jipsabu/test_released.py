"""`released.toml` lists what a release has offered. Add to it at a release, and never take from it."""

import tomllib
from pathlib import Path

from tests.jipsabu.surface import offered


def test_all_that_was_released_is_still_offered():
    released, now = tomllib.loads(Path(__file__).with_name("released.toml").read_text("utf-8")), offered()
    gone = [
        (kind, name, set(parts) - set(now[kind].get(name, ())))
        for kind, entries in released.items()
        for name, parts in entries.items()
        if name not in now[kind] or not set(parts) <= set(now[kind][name])
    ]
    assert not gone
