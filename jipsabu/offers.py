"""An answer's choices and next steps, which the page and the terminal show apart from its text."""

import re
from collections.abc import Sequence
from datetime import date

from core.phones import unlinked
from korean.dates import format_date


def bare(line: str) -> str:
    """A line of Markdown without its marks, to compare with the plain words."""
    return re.sub(r"[*\\\s]", "", re.sub(r"^(?:[->]\s*|\d{1,2}[.)] )+", "", unlinked(line)))


def around_choices(text: str, labels: Sequence[str]) -> tuple[str, str] | None:
    """The text before and after its own list of the choices, if it has one."""
    lines, wanted = text.splitlines(), [*map(bare, labels)]
    found = [*map(bare, lines)]
    for start in range(len(lines) if wanted else 0):
        if found[start : start + len(wanted)] == wanted:
            return "\n".join(lines[:start]).strip(), "\n".join(lines[start + len(wanted) :]).strip()
    return None


def due(iso: str) -> str:
    return format_date(date.fromisoformat(iso), weekday=True)


def step_line(iso: str | None, text: str) -> str:
    return f"{due(iso)}: {text}" if iso else text
