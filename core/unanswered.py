"""Questions that their users chose to send to the operator, because the answer did not help."""

import hashlib
from itertools import groupby
from typing import TYPE_CHECKING

from pydantic import BaseModel

from core import records

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

SPACE = ("unanswered",)
LATEST = records.View("jipsabu_unanswered_latest", SPACE, "format", ("-sent",))
OF_USER = records.View("jipsabu_unanswered_of_user", SPACE, "user_id", ("id",))
_READ = 1000


class Question(BaseModel):
    text: str
    status: str
    """Of the answer that it got."""
    topic: str
    sent: str


class Topic(BaseModel):
    name: str
    questions: list[Question]


def send(store: "BaseStore", user_id: str, thread_id: str, message_id: str, question: Question) -> None:
    """Sending twice keeps one. The ids are kept only so that it is erased with its conversation."""
    key = hashlib.sha256(f"{thread_id}\0{message_id}".encode()).hexdigest()[:32]
    records.write(
        store, SPACE, key, {**question.model_dump(), "id": key, "user_id": user_id, "thread_id": thread_id}
    )


def by_topic(store: "BaseStore") -> list[Topic]:
    """The latest thousand, with the most asked topic first. Nothing in them says who asked."""
    latest = map(Question.model_validate, records.select(store, LATEST, records.FORMAT, _READ))
    grouped = groupby(sorted(latest, key=lambda one: one.topic), lambda one: one.topic)
    topics = [Topic(name=name, questions=list(questions)) for name, questions in grouped]
    return sorted(topics, key=lambda topic: -len(topic.questions))


def erase(store: "BaseStore", user_id: str, thread_id: str | None = None) -> None:
    for value in records.select(store, OF_USER, user_id):
        if thread_id in (None, value["thread_id"]):
            store.delete(SPACE, value["id"])
