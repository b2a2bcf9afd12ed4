"""`jipsabu memory`."""

from typing import TYPE_CHECKING

import click

from jipsabu import options

if TYPE_CHECKING:
    from core.settings import Settings

_IN_POSTGRES = "Postgres 서버의 로그(WAL)와 백업에는 그 보관 기간이 끝날 때까지 남습니다."
_BEING_READ = (
    "다른 프로그램이 저장 파일을 읽고 있어 지운 글이 디스크에 아직 남아 있습니다. "
    "그 프로그램이 끝나면 실행 중인 서버나 다음 jipsabu 명령이 마저 없앱니다."
)


def still_on_disk(settings: "Settings") -> str:
    return _IN_POSTGRES if settings.database_url else _BEING_READ


@click.group()
def command() -> None:
    """See or erase a user's data."""


@command.command()
@options.user
@options.as_json
def show(user: str, as_json: bool) -> None:
    """Show what is stored about a user."""
    from core import attachments, sessions
    from core.settings import Settings
    from core.storage import open_storage
    from housing.case import memory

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
    from graph.erasure import forget_user, storage_of

    graph = build_graph()
    is_scrubbed = forget_user(graph, user)
    storage_of(graph).catch_up()
    if as_json:
        options.echo_json({"forgotten": user})
    else:
        how = "모두 " if is_scrubbed else ""
        click.echo(f"{user} 님의 기억, 대화, 첨부 파일, 문의 내역을 {how}지웠습니다.")
    if not is_scrubbed:
        click.echo(still_on_disk(graph.settings), err=True)
