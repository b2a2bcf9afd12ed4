"""`jipsabu case`."""

from typing import TYPE_CHECKING

import click

from core.errors import InputError
from jipsabu import options

if TYPE_CHECKING:
    from housing.case.editing import Entry


class _ShowsByDefault(click.Group):
    """Options may come before the subcommand, or with none."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = (at for at, arg in enumerate(args) if arg[:1] != "-" and args[at - 1 : at] != ["--user"])
        if (at := next(words, None)) is not None:
            args = [args[at], *args[:at], *args[at + 1 :]]
        elif not set(args) & set(ctx.help_option_names):
            args = ["show", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_ShowsByDefault)
def command() -> None:
    """See, correct or erase a user's case. With no command, show it."""


@command.command()
@options.user
@options.as_json
def show(user: str, as_json: bool) -> None:
    """Show each fact with its key."""
    from core.settings import Settings
    from core.storage import open_storage
    from housing.case import editing

    facts = editing.entries(open_storage(Settings.load()).store, user)
    if as_json:
        options.echo_json({"facts": [fact.model_dump() for fact in facts]})
        return
    for home, title in editing.GROUPS.items():
        if lines := [f"- {_line(fact)}" for fact in facts if fact.home == home]:
            click.echo("\n".join([f"[{title}]", *lines]))
    if not facts:
        click.echo("기억하고 있는 정보가 없습니다.")


@command.command("set")
@click.argument("key")
@click.argument("value")
@options.user
@options.as_json
def set_fact(key: str, value: str, user: str, as_json: bool) -> None:
    """Set one fact, as in `set now.deposit "1억 5천"`."""
    from core.settings import Settings
    from core.storage import open_storage
    from housing.case import editing

    settings = Settings.load()
    fact = editing.set_fact(open_storage(settings).store, user, key, value, settings.now().date())
    if as_json:
        options.echo_json(fact.model_dump())
    else:
        click.echo(f"고쳤습니다. {_line(fact)}")


@command.command()
@click.argument("key", required=False)
@options.user
@options.as_json
def erase(key: str | None, user: str, as_json: bool) -> None:
    """Erase one fact, one home (`now` or `next`), or with no KEY the whole case."""
    from core.settings import Settings
    from core.storage import open_storage
    from housing.case import editing
    from jipsabu.commands.memory import still_on_disk

    settings = Settings.load()
    storage = open_storage(settings)
    if not editing.erase(storage.store, user, key) and key is not None:
        raise InputError("그 항목은 기억하고 있지 않습니다. jipsabu case에서 항목 이름을 확인해 주세요.")
    is_scrubbed = storage.scrub()
    storage.catch_up()
    if as_json:
        options.echo_json({"erased": key or "all"})
    else:
        click.echo("지웠습니다. 지난 대화에 적힌 내용까지 지우려면 jipsabu memory forget을 실행해 주세요.")
    if not is_scrubbed:
        click.echo(still_on_disk(settings), err=True)


def _line(fact: "Entry") -> str:
    paper = f", 서류에는 {fact.on_paper}" if fact.on_paper else ""
    return f"{fact.label}: {fact.value}{paper} ({fact.key})"
