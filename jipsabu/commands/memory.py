"""`jipsabu memory`."""

import click

from jipsabu import options


@click.group()
def command() -> None:
    """See or erase a user's data."""


@command.command()
@options.user
@options.as_json
def show(user: str, as_json: bool) -> None:
    """Show what is stored about a user."""
    from core import attachments, memory, sessions
    from core.settings import Settings
    from core.storage import open_storage

    store = open_storage(Settings.load()).store
    facts, threads = memory.recall(store, user), sessions.list_all(store, user)
    files = [{"id": file.id, "name": file.name} for file in attachments.list_all(store, user)]
    if as_json:
        listed = {
            "facts": [fact.model_dump() for fact in facts],
            "sessions": [one.model_dump() for one in threads],
        }
        options.echo_json({**listed, "attachments": files})
        return
    lines = [f"- {fact.label}: {fact.value} ({fact.said_on})" for fact in facts] or [
        "기억하고 있는 정보가 없습니다."
    ]
    click.echo("\n".join([*lines, f"저장된 대화 {len(threads)}개, 첨부 파일 {len(files)}개"]))


@command.command()
@click.option("--user", required=True, help="Whose data to erase.")
@options.as_json
def forget(user: str, as_json: bool) -> None:
    """Erase a user's memory, sessions, attachments and tickets."""
    from graph import build_graph
    from graph.erasure import forget_user

    forget_user(build_graph(), user)
    if as_json:
        options.echo_json({"forgotten": user})
    else:
        click.echo(f"{user} 님의 기억, 대화, 첨부 파일, 문의 내역을 모두 지웠습니다.")
