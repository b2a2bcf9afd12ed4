"""Who is calling, on which thread and with which profile."""

import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.errors import InputError
from core.profile import Profile
from core.sessions import LOCAL_USER

MAX_ID_CHARS = 200
ANONYMOUS = "anonymous"
_NOBODY = (ANONYMOUS, "langgraph-studio-user")
# Ids are stored as given. Only the plain form is refused, since a timestamp can look like the others.
_RESIDENT = re.compile(r"\d{6}-[1-8]\d{6}")


@dataclass(frozen=True)
class Caller:
    user_id: str
    thread_id: str
    profile: str | None = None
    databases: Sequence[str] | None = None
    """Narrows the profile's list for this run. It cannot widen it."""

    def limited(self, profile: Profile) -> Profile:
        if self.databases is None:
            return profile
        offered = profile.databases
        return profile.model_copy(
            update={"databases": [n for n in self.databases if "*" in offered or n in offered]}
        )


def identify(configurable: Mapping[str, Any], context: object = None, *, hosted: bool) -> Caller:
    """`context` wins over `configurable`. On a server, the signed-in identity wins over both."""
    thread_id = _checked_id("thread_id", configurable.get("thread_id") or uuid.uuid4())
    named, profile = (_field(context, name) or configurable.get(name) for name in ("user_id", "profile"))
    if hosted:
        identity = _field(configurable.get("langgraph_auth_user"), "identity")
        # The server copies its name for a caller who has not signed in into `user_id` too.
        user = next((name for name in (identity, named) if name and name not in _NOBODY), LOCAL_USER)
    else:
        user = named or f"anonymous:{thread_id}"
    databases = configurable.get("only_databases")
    return Caller(_checked_id("user_id", user), thread_id, str(profile) if profile else None, databases)


def _field(holder: object, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else getattr(holder, name, None)


def _checked_id(name: str, value: object) -> str:
    text = str(value)
    if len(text) > MAX_ID_CHARS + len("anonymous:") or not text.isprintable() or _RESIDENT.fullmatch(text):
        raise InputError(f"{name}에는 개인 식별 번호가 아닌 {MAX_ID_CHARS}자 이내의 문자열을 써 주세요.")
    return text
