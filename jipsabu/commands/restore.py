"""`jipsabu restore`."""

from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Restore the backup FILE into an empty JIPSABU_HOME, and an empty database if it is from Postgres."""
    from core.settings import Settings
    from core.storage.backup import restore

    taken = restore(Settings.load(), file)[:16].replace("T", " ")
    click.echo(
        f"{taken}의 백업을 복원했습니다. "
        "그 뒤에 지운 이용자가 있다면 `jipsabu memory forget`으로 다시 지워 주세요."
    )
