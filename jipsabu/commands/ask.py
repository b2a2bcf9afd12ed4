"""`jipsabu ask`."""

from pathlib import Path

import click

from jipsabu import options


@click.command()
@click.argument("text")
@options.user
@options.session
@options.profile
@click.option(
    "--file", "files", multiple=True, type=click.Path(path_type=Path), help="Attach a file; repeatable."
)
@options.as_json
def command(
    text: str, user: str, session: str | None, profile: str, files: tuple[Path, ...], as_json: bool
) -> None:
    """Ask one question."""
    from jipsabu.terminal import Conversation, printable

    conversation = Conversation(user, session, profile)
    answer = conversation.ask(text, [conversation.attach(path) for path in files])
    if as_json:
        options.echo_json(answer)
    else:
        click.echo(printable(answer))
