"""Reads the TOML files of rules and wording."""

import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from core.files import read_text


def read_toml(path: Path, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    """A file that a user may have written. Raises ValueError if it is not text or not TOML."""
    return tomllib.loads(read_text(path), parse_float=parse_float)


@cache
def shipped(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


@cache
def beside(module_file: str, name: str | None = None) -> dict[str, Any]:
    """The shipped TOML file next to a module, by default of the module's own name. Pass `__file__`."""
    module = Path(module_file)
    return shipped(module.parent / f"{name or module.stem}.toml")
