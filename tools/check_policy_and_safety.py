"""The policy rules as a tool."""

from pydantic import Field

from checks import policy
from core.evidence import ToolResult
from core.reasoning import Args, Draft, Turn
from core.settings import MAX_QUESTION_CHARS
from tools.base import tool


class PolicyArgs(Args):
    text: str = Field(min_length=1, max_length=MAX_QUESTION_CHARS, description="The Korean answer to check")


@tool(PolicyArgs)
def check_policy_and_safety(args: PolicyArgs, _: Turn) -> ToolResult:
    """Check an answer for false certainty, deciding for the user, personal data and help with fraud.
    Returns the findings and the text with only the unsafe parts replaced."""
    draft = Draft(text=args.text)
    findings = policy.inspect(draft, [])
    return ToolResult(
        summary=", ".join(finding.label for finding in findings) or "정책에 어긋나는 내용이 없습니다.",
        data={
            "safe": not findings,
            "findings": [vars(f) for f in findings],
            "text": policy.repair(draft, []),
        },
    )
