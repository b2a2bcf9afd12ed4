"""The word lists beside this module. A pattern is compiled when it is first used."""

import re
import tomllib
from functools import cache
from pathlib import Path

from core.evidence import Json


@cache
def words(name: str) -> Json:
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text("utf-8"))


@cache
def pattern(source: str) -> re.Pattern[str]:
    """People drop and add spaces freely, so `_` in a list stands for any or none."""
    return re.compile(source.replace("\n", "").replace("_", r"\s*"))


def cue(name: str) -> re.Pattern[str]:
    return pattern(words("cues")["cues"][name])


def has(source: str | None, text: str) -> bool:
    return source is not None and pattern(source).search(text) is not None
