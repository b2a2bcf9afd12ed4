"""One conversation in a terminal, for `ask` and `chat`."""

import re
import uuid
from collections.abc import Sequence
from pathlib import Path

from core import logs
from core.errors import InputError
from core.evidence import Json
from core.phones import unlinked
from core.settings import MAX_UPLOAD_BYTES, Settings
from graph import build_graph
from jipsabu.offers import around_choices, bare, step_line
from prompts.loader import load_profile

_WRITERS = {"embedded": "내장 엔진", "model": "AI 모델"}


class Conversation:
    def __init__(self, user: str, session: str | None, profile: str) -> None:
        settings = Settings.load()
        self.profile = load_profile(settings, profile)
        logs.configure(settings)
        self.graph = build_graph(settings)
        self.user = user
        self.session = session or str(uuid.uuid4())

    def attach(self, path: Path) -> str:
        from housing.files.attach import attach

        try:
            with path.open("rb") as file:
                data = file.read(MAX_UPLOAD_BYTES + 1)
        except OSError as error:
            raise InputError(
                f"{path} 파일을 열 수 없습니다({error.strerror}). 경로를 확인해 주세요."
            ) from error
        assert self.graph.store is not None
        return attach(self.graph.settings, self.graph.store, self.user, path.name, data).id

    def ask(self, question: str, attachments: Sequence[str] = ()) -> Json:
        configurable = {"user_id": self.user, "thread_id": self.session, "profile": self.profile.name}
        state = self.graph.invoke(
            {"question": question, "attachments": [*attachments]}, {"configurable": configurable}
        )
        return {**state["answer"], "aside": state["aside"]} if state.get("aside") else dict(state["answer"])


def printable(answer: Json) -> str:
    parts = [*(f"[담당자] {reply}" for reply in answer["replies"]), unlinked(answer["text"])]
    labels = [choice["label"] for choice in answer["choices"]]
    numbered = "\n".join(f"  {number}. {label}" for number, label in enumerate(labels, 1))
    if listing := around_choices(parts[-1], labels):
        parts[-1] = f"{listing[0]}\n{numbered}\n\n{listing[1]}".strip()
    told = set(map(bare, answer["text"].splitlines()))
    steps = (unlinked(step_line(one["date"], one["text"])) for one in answer["actions"])
    if dated := [f"- {step}" for step in steps if bare(step) not in told]:
        parts.append("\n".join(["[할 일과 날짜]", *dated]))
    if used := [f"{fact['label']}: {fact['value']}" for fact in answer["understood"]]:
        parts.append(f"[답변에 쓴 내 상황] {' · '.join(used)}")
    if labels and not listing:
        parts.append(f"[고를 수 있는 말]\n{numbered}")
    if headlines := answer.get("aside"):
        lines = (
            f"- {item['title']} ({item['publisher']}, {item['date']})\n  {item['url']}" for item in headlines
        )
        parts.append("\n".join(["[뉴스 검색 결과]", *lines]))
    parts.append(" ".join([f"[작성: {_WRITERS[answer['reasoner']]}]", *answer["checks"]]))
    return harmless("\n\n".join(parts))


def chosen(line: str, choices: Sequence[Json]) -> str:
    """The message of the choice with this number, or else the line itself."""
    messages = {str(number): choice["message"] for number, choice in enumerate(choices, 1)}
    return str(messages.get(re.sub(r"(?:\.|번)$", "", line), line))


def harmless(text: str) -> str:
    """A quoted document must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)
