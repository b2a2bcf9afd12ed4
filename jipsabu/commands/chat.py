"""`jipsabu chat`."""

import contextlib
import uuid
from pathlib import Path

import click

from core.errors import JipsabuError
from jipsabu import options

_HINT = "보기 고르기: 번호 · 파일 첨부: /file 경로 · 새 대화: /new · 끝내기: /quit"


@click.command()
@options.user
@options.session
@options.profile
def command(user: str, session: str | None, profile: str) -> None:
    """Talk in the terminal."""
    from jipsabu.terminal import Conversation, chosen, printable

    with contextlib.suppress(ImportError):
        import readline  # noqa: F401 - gives input() line editing that understands Hangul

    conversation = Conversation(user, session, profile)
    examples = "".join(f"\n  - {example}" for example in conversation.profile.examples)
    click.echo(f"무엇을 도와드릴까요?{examples}\n{_HINT}")
    waiting: list[str] = []
    choices: list[dict[str, str]] = []
    while (line := _read()) not in ("/quit", "/exit"):
        try:
            if line == "/new":
                conversation.session, waiting, choices = str(uuid.uuid4()), [], []
                click.echo("새 대화를 시작합니다.")
            elif line.startswith("/file "):
                waiting.append(conversation.attach(Path(line[6:].strip("'\" ")).expanduser()))
                click.echo("파일을 읽었습니다. 궁금한 점을 적어 주세요.")
            elif line or waiting:
                attachments, waiting = waiting, []
                answer = conversation.ask(chosen(line, choices), attachments)
                choices = answer["choices"]
                click.echo(f"\n{printable(answer)}")
        except JipsabuError as error:
            click.echo(str(error), err=True)
    click.echo(f"이어서 대화하려면: jipsabu chat --session {conversation.session}")


def _read() -> str:
    try:
        return input("\n나> ").strip()
    except (EOFError, KeyboardInterrupt):
        return "/quit"
