"""`jipsabu check`."""

from datetime import datetime
from pathlib import Path

import click

from jipsabu import options


def _won(_: click.Context, __: click.Parameter, value: str | None) -> int | None:
    from korean.money import parse_won

    if value is None:
        return None
    won = parse_won(value)
    if won is None or not (won == 0 or 10_000 <= won <= 10**13):
        raise click.BadParameter(
            "금액을 2억5천, 9000만, 250000000처럼 적어 주세요. 단위가 없으면 원으로 읽습니다."
        )
    return won


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--deposit", callback=_won, metavar="WON", help="Your deposit, as 2억5천 or 250000000.")
@click.option("--price", callback=_won, metavar="WON", help="The house's market price.")
@click.option("--official-price", callback=_won, metavar="WON", help="공시가격, for the HUG tests.")
@click.option("--auction-price", callback=_won, metavar="WON", help="One more auction price to work out.")
@click.option("--other-deposits", callback=_won, metavar="WON", help="Earlier tenants' deposits together.")
@click.option("--moved-in", type=click.DateTime(["%Y-%m-%d"]), help="When you had 전입 and 확정일자.")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write a page to print.")
@options.as_json
def command(
    files: tuple[Path, ...],
    moved_in: datetime | None,
    html: Path | None,
    as_json: bool,
    **amounts: int | None,
) -> None:
    """Check registers (등기부), leases and related papers. The files are not stored."""
    from core.errors import InputError
    from core.settings import Settings
    from jipsabu.house_files import check_files

    checked = check_files(
        Settings.load(), files, moved_in=moved_in.date() if moved_in else None, amounts=amounts
    )
    if html:
        from jipsabu.web.report import render_page

        try:
            html.write_text(render_page(checked.reports), encoding="utf-8")
        except OSError as error:
            raise InputError(f"{html}에 쓸 수 없습니다({error.strerror}). 경로를 확인해 주세요.") from error
    if as_json:
        options.echo_json(checked.files[0] if len(files) == 1 else checked.files)
    else:
        click.echo(checked.text)
