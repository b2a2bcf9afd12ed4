"""Finds tools by name and runs them.

Tool `x` is the attribute `x` of `tools/x.py`. The calculators come from
`tools/calc.py`. Modules are imported on first use, which keeps a cold start short.
"""

import importlib
import importlib.util
import logging
from collections.abc import Iterable

from pydantic import ValidationError

from core.errors import JipsabuError, SetupError, field_problems
from core.evidence import ToolResult
from core.reasoning import Turn
from tools import calc
from tools.base import Tool

log = logging.getLogger("jipsabu.tools")


def _named(name: str) -> Tool:
    if name.startswith("calc_"):
        found = calc.member(name)
    else:
        exists = name.isidentifier() and importlib.util.find_spec(f"tools.{name}")
        found = getattr(importlib.import_module(f"tools.{name}"), name, None) if exists else None
    if not isinstance(found, Tool):
        raise SetupError(f"There is no tool named {name!r}. Correct the profile's `tools` list.")
    return found


def names(offered: Iterable[str]) -> list[str]:
    """A profile's `tools` list with the family spelled out."""
    return list(dict.fromkeys(n for name in offered for n in (calc.family() if name == "calc_*" else [name])))


def find(name: str, offered: Iterable[str]) -> Tool | None:
    """The tool of that name, if it is among a profile's `tools`."""
    return _named(name) if name in names(offered) else None


def expand(offered: Iterable[str]) -> list[Tool]:
    """Every tool that a profile's `tools` list names."""
    return [_named(name) for name in names(offered)]


def invoke(tool: Tool, args: object, turn: Turn) -> ToolResult:
    """Run one tool. Bad arguments and expected failures come back as a failed result."""
    try:
        parsed = tool.args.model_validate(args)
    except ValidationError as error:
        problems = field_problems(error)
        return ToolResult.failure(f"입력값이 올바르지 않습니다. {problems}")
    try:
        return tool.run(parsed, turn)
    except JipsabuError as error:
        log.warning("tool_failed", extra={"tool": tool.name, "cause": type(error).__name__})
        return ToolResult.failure(str(error))
