"""`jipsabu prices`: load reported deals (실거래가), and say what is loaded."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from jipsabu import options

if TYPE_CHECKING:
    from housing.prices.deals import Deal, Kind

_MAX_FILE_BYTES = 64 * 1024 * 1024
_FETCH_SECONDS = 600


@click.group()
def command() -> None:
    """Load reported deals (실거래가) for price questions and the analyst."""


def _read(file: Path) -> "list[Deal]":
    from analytics.sheets import files
    from core.errors import InputError
    from core.files import decode
    from housing.prices import csv_file

    if file.stat().st_size > _MAX_FILE_BYTES:
        raise InputError("64MB를 넘습니다. 기간을 나누어 내려받아 주세요.")
    if file.suffix.lower() == ".xls":
        raise InputError("옛 엑셀 형식(.xls)은 읽지 못합니다. CSV나 XLSX로 저장해 주세요.")
    if file.suffix.lower() != ".xlsx":
        return csv_file.read(decode(file.read_bytes()), file.name)
    sheets = [
        grid.rows for grid in files.workbook(file).values() if any("시군구" in row for row in grid.rows)
    ]
    return [deal for rows in sheets or [[]] for deal in csv_file.read_rows(enumerate(rows, 1), file.name)]


@command.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def add(paths: tuple[Path, ...]) -> None:
    """Add CSV or XLSX files from rt.molit.go.kr, or folders of them. A deal in two files counts once."""
    from core.errors import InputError
    from core.settings import Settings
    from services.prices import store, table

    settings, failed = Settings.load(), False
    inside = {p: [f for f in sorted(p.glob("[!~]*")) if f.suffix.lower() in (".csv", ".xlsx")] for p in paths}
    files = [file for path in paths for file in (inside[path] if path.is_dir() else [path])]
    if not files:
        raise InputError(
            "폴더에 CSV나 XLSX 파일이 없습니다. rt.molit.go.kr에서 내려받은 파일을 지정해 주세요."
        )
    for file in files:
        try:
            deals = _read(file)
        except (InputError, OSError) as error:
            click.echo(str(error) if file.name in str(error) else f"{file.name}: {error}", err=True)
            failed = True
            continue
        store.add(settings, deals)
        cancelled = sum(deal.cancelled for deal in deals)
        click.echo(f"{file.name}: 거래 {len(deals) - cancelled:,}건 (해제된 {cancelled:,}건 제외)")
    table.publish(settings)
    if failed:
        raise SystemExit(1)


@command.command()
@click.argument("district")
@click.option(
    "--kind",
    type=click.Choice(["apartment", "villa", "officetel", "multi_household"]),
    default="apartment",
    show_default=True,
)
@click.option("--months", type=click.IntRange(1, 120), default=12, show_default=True)
@click.option("--until", type=click.DateTime(["%Y-%m"]), help="The last month. By default, this one.")
def fetch(district: str, kind: "Kind", months: int, until: datetime | None) -> None:
    """Fetch a district's sales and leases from the API. Needs JIPSABU_MOLIT_KEY."""
    from core.errors import InputError, ServiceError, SetupError
    from core.settings import Settings
    from housing.prices import districts, wording
    from services.prices import api, finding, store, table

    settings = Settings.load()
    if not settings.molit_key:
        raise SetupError("Set JIPSABU_MOLIT_KEY (from data.go.kr), or load a CSV with `jipsabu prices add`.")
    coded = districts.by_code().get(district)
    where = [coded] if coded else districts.named(district)
    if not 0 < len(where) <= finding.MOST_DISTRICTS:
        raise InputError("'서울 관악구'처럼 시·군·구 하나를 지정해 주세요.")
    last, total = (until or settings.now()).date(), 0
    for is_sale, name in ((True, "매매"), (False, "전월세")):
        wanted = api.batches(districts.in_use(where), kind, is_sale, last, months)
        fetched = api.fetch(settings, wanted, _FETCH_SECONDS)
        store.replace(settings, fetched)
        table.publish(settings)
        if count := sum(not deal.cancelled for deals in fetched.values() for deal in deals):
            click.echo(f"{name} {count:,}건")
        total += count
    if not total:
        raise ServiceError(wording.say("empty", place=district))


@command.command()
@options.as_json
def status(as_json: bool) -> None:
    """Say which deals are stored."""
    from core.settings import Settings
    from housing.prices import districts
    from housing.prices.deals import KIND_NAMES, TRADE_NAMES
    from services.prices import store

    found = store.holdings(Settings.load())
    if as_json:
        options.echo_json(found)
        return
    for row in found:
        place = districts.by_code()[row["district"]].label
        what = f"{place} {KIND_NAMES[row['kind']]} {TRADE_NAMES[row['trade']]}"
        click.echo(f"{what}: {row['count']:,}건 ({row['first']} ~ {row['last']})")
    if not found:
        click.echo("저장된 실거래가가 없습니다. `jipsabu prices add 파일`로 넣어 주세요.")
