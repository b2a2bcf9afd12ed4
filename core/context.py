"""What a run gets through `Runtime[Context]`, and never through its state."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from core.case import Case
from core.profile import Profile
from core.reasoning import Reasoner
from core.settings import Settings

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore


@dataclass
class RunOptions:
    """The part that a caller chooses, as `context=` or in Studio's form."""

    profile: str | None = field(default=None, metadata={"description": "counsellor, analyst or support"})
    user_id: str | None = field(default=None, metadata={"description": "Whose memory and threads to use"})


@dataclass(frozen=True)
class Context:
    settings: Settings
    store: "BaseStore"
    reasoner: Reasoner
    profile: Profile
    user_id: str
    thread_id: str
    nested: bool = False
    """Run as a subgraph, whose own keys do not outlive the turn."""
    show_drafts: bool = False
    loaded: dict[str, Case] = field(default_factory=dict)
    """The user's stored case, which a run reads once."""
