"""Finds tools by name and runs them.

Tool `x` is the attribute `x` of `tools/x.py`. A family `calc_*` is the tuple `TOOLS` of
`tools/calc/tools.py`. Modules are imported on first use, which keeps a cold start short.
"""

import importlib
import importlib.util
import logging
from collections.abc import Iterable
from functools import cache

from pydantic import ValidationError

from core.errors import JipsabuError, SetupError, field_problems
from core.evidence import ToolResult
from core.reasoning import Turn
from tools.base import Tool

log = logging.getLogger("jipsabu.tools")


@cache
def _family(prefix: str) -> dict[str, Tool]:
    return {tool.name: tool for tool in importlib.import_module(f"tools.{prefix}.tools").TOOLS}


def _single(name: str) -> Tool:
    exists = name.isidentifier() and importlib.util.find_spec(f"tools.{name}")
    found = getattr(importlib.import_module(f"tools.{name}"), name, None) if exists else None
    if not isinstance(found, Tool):
        raise SetupError(f"There is no tool named {name!r}. Correct the profile's `tools` list.")
    return found


def find(name: str, offered: Iterable[str]) -> Tool | None:
    """The tool of that name, if it is among a profile's `tools`."""
    names = set(offered)
    prefix = name.partition("_")[0]
    if f"{prefix}_*" in names:
        return _family(prefix).get(name)
    return _single(name) if name in names else None


def expand(offered: Iterable[str]) -> list[Tool]:
    """Every tool that a profile's `tools` list names."""
    tools: dict[str, Tool] = {}
    for name in offered:
        if name.endswith("_*"):
            tools.update(_family(name[:-2]))
        else:
            tools[name] = _single(name)
    return list(tools.values())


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
