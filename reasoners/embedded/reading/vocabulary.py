"""The word lists beside this module. A pattern is compiled when it is first used."""

import re
from functools import cache

from core.evidence import Json
from core.wordlists import beside


def words(name: str) -> Json:
    return beside(__file__, name)


@cache
def pattern(source: str) -> re.Pattern[str]:
    """People drop and add spaces freely, so `_` in a list stands for any or none."""
    return re.compile(source.replace("\n", "").replace("_", r"\s*"))


def cue(name: str) -> re.Pattern[str]:
    return pattern(words("cues")["cues"][name])


def has(source: str | None, text: str) -> bool:
    return source is not None and pattern(source).search(text) is not None
