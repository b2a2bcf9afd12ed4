"""The family `calc_*`: each folder of `housing/calculators` as a tool."""

from functools import cache, partial
from typing import Any

from core.evidence import ToolResult
from core.reasoning import Turn
from housing import calculators
from services import ecos
from tools.base import Tool


def family() -> list[str]:
    return [f"calc_{name}" for name in calculators.names(family_only=True)]


@cache
def member(tool_name: str) -> Tool | None:
    name = tool_name.removeprefix("calc_")
    if name not in calculators.names():
        return None
    calculator = calculators.load(name)

    def run(args: Any, turn: Turn) -> ToolResult:
        return calculator.run(args, turn, partial(ecos.base_rate, turn.settings, turn.today))

    return Tool(tool_name, calculator.description, calculator.args, run)
