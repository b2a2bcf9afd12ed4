"""A tenant's letter to the landlord, as a tool."""

from core.evidence import ToolResult
from core.reasoning import Turn
from housing import letters
from tools.base import tool


@tool(letters.LetterArgs)
def draft_letter(args: letters.LetterArgs, turn: Turn) -> ToolResult:
    """Draft a tenant's letter, with a DOCX file; deposit_demand is a 내용증명. Unknown facts stay blank."""
    return letters.draft(args, turn)
