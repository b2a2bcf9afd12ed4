"""A quantity found in a message."""

from dataclasses import dataclass, field
from typing import Any, Literal

Kind = Literal["money", "percent", "months", "date", "area", "count"]


@dataclass(eq=False)
class Mention:
    kind: Kind
    start: int
    end: int
    value: Any
    roles: list[str] = field(default_factory=list)
    """What it is said to be, the surest first. One date may have several: 이사하고 전입한 날."""
    mode: str = ""
    """How it is used: a key of `modes` in `cues.toml`."""
    weak: bool = False
    """A bare number or a word such as 오늘, which counts only beside its label."""
    label_follows: bool = False
    used: bool = False
    """It went into an argument whose value is not its own: a sum or a change."""

    @property
    def role(self) -> str:
        return self.roles[0] if self.roles else ""
