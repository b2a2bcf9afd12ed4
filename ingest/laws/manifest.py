"""The shipped list of which articles and judgments exist. It holds titles and hashes, never their text.

`python -m ingest.make_law_manifest` writes it.
"""

import json
from functools import cache
from pathlib import Path
from typing import TypedDict, cast

PATH = Path(__file__).with_suffix(".json")


class Law(TypedDict):
    path: str
    """On the mirror."""
    effective: str
    articles: dict[str, list[str]]
    """By label: the title, and the digest of the text that the guides were checked against."""


class _Manifest(TypedDict):
    laws: dict[str, Law]
    cases: dict[str, list[str]]


@cache
def _load() -> _Manifest:
    return cast(_Manifest, json.loads(PATH.read_bytes()))


def laws() -> dict[str, Law]:
    """By official name."""
    return _load()["laws"]


def cases() -> dict[str, list[str]]:
    """By 사건번호: the court, the date and the link."""
    return _load()["cases"]
