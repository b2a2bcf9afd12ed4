"""Reads the TOML rule files that sit beside the code."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def beside(module_file: str) -> dict[str, Any]:
    """The TOML file that has the same name as a module. Pass `__file__`."""
    return tomllib.loads(Path(module_file).with_suffix(".toml").read_text("utf-8"))
