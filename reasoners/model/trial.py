"""Tries a model with two small calls, which hold nothing of any user."""

import time

from langchain_core.messages import HumanMessage, SystemMessage
from pydantic import BaseModel

from core.reasoning import Usage
from core.settings import Settings
from reasoners.model import schemas, wire
from reasoners.model.client import Client


class Ready(BaseModel):
    ok: bool


def trial(settings: Settings, model: str) -> tuple[bool, str]:
    """Whether it called a tool, and what it supports. A model that cannot be used raises ModelError."""
    client, usage, start = Client(settings, model), Usage(), time.monotonic()
    asked = HumanMessage("Are you ready?")
    client.decide(Ready, 'Reply with the JSON {"ok":true}.', [asked], usage)
    tool = wire.function("ask_user", schemas.AskUser.__doc__ or "", schemas.AskUser)
    reply = client.write([SystemMessage("Call `ask_user` with any question."), asked], usage, [tool])
    detail = (
        f"{model}: {client.endpoint.described()}. 두 번 호출에 {time.monotonic() - start:.1f}초 걸렸습니다."
    )
    return (
        (True, detail) if reply.tool_calls else (False, f"{detail} 다만 시험에서 도구를 부르지 않았습니다.")
    )
