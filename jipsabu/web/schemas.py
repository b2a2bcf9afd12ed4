"""What goes over the wire."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from core.answer import Answer
from core.evidence import Json
from core.reasoning import Fact
from core.sessions import Session
from housing.case.editing import Entry
from housing.case.typed import Given


class Ask(BaseModel):
    """Other keys are ignored: who is asking is decided by the token or cookie, never by a `user_id` here."""

    question: str = ""
    session_id: str | None = Field(None, pattern=r"^[^/]{1,200}$", description="Omit it to begin a session.")
    profile: str | None = Field(
        None, max_length=200, description="By default the session's own, or the counsellor."
    )
    attachments: list[Annotated[str, Field(max_length=200)]] = Field(
        default_factory=list, description="Ids from `POST /api/uploads`."
    )
    request_id: str | None = Field(
        None,
        max_length=200,
        description="Any unique string. A repeat of the request gets the first's answer.",
    )


class Reply(BaseModel):
    session_id: str
    message_id: str | None = Field(description="Null while a person has the conversation.")
    answer: Answer
    aside: list[Json] = Field(default_factory=list, description="News headlines. Show apart; do not store.")


class Message(BaseModel):
    id: str
    role: Literal["user", "assistant", "operator"]
    text: str
    attachments: list[str] = Field(default_factory=list)
    answer: Answer | None = None


class Conversation(Session):
    messages: list[Message]
    handed_off: bool = Field(description="Whether it has an open ticket.")
    with_a_person: bool = Field(description="Whether the bot stays silent until that ticket is closed.")


class Upload(BaseModel):
    id: str
    name: str
    added: str
    pages: int
    kind: str | None = Field(description="`register`, `lease` or another paper of a house check.")
    known: bool = Field(default=False, description="In the reply to an upload: it was stored already.")


class Memory(BaseModel):
    facts: list[Fact]


class CaseFacts(BaseModel):
    facts: list[Entry]


class Correction(BaseModel):
    value: Given = Field(description="Korean words such as `1억 5천`, or a value in the form of `raw`.")


class Problem(BaseModel):
    detail: str
