"""What a tool is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel

from core.evidence import ToolResult
from core.reasoning import Turn

A = TypeVar("A", bound=BaseModel)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    args: type[BaseModel]
    run: Callable[[Any, Turn], ToolResult]
    seconds: float = 20
    """The time limit of one call."""


def tool(args: type[A], *, seconds: float = 20) -> Callable[[Callable[[A, Turn], ToolResult]], Tool]:
    """Make a tool of a function, with its name and docstring."""

    def wrap(run: Callable[[A, Turn], ToolResult]) -> Tool:
        return Tool(run.__name__, " ".join((run.__doc__ or "").split()), args, run, seconds)

    return wrap
