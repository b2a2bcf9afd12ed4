"""`jipsabu backup`."""

from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Write all stored data to FILE, a ZIP. The server may keep running."""
    from core.settings import Settings
    from core.storage.backup import back_up

    back_up(Settings.load(), file)
    click.echo(
        f"{file}에 백업했습니다({file.stat().st_size / 2**20:,.1f}MB). "
        "대화 내용이 들어 있으니 안전한 곳에 보관해 주세요."
    )
