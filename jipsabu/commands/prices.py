"""`jipsabu prices`: load reported deals (실거래가), and say what is loaded."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from jipsabu import options

if TYPE_CHECKING:
    from housing.prices.deals import Kind

_MAX_FILE_BYTES = 64 * 1024 * 1024
_FETCH_SECONDS = 600


@click.group()
def command() -> None:
    """Load reported deals (실거래가) for price questions and the analyst."""


@command.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def add(paths: tuple[Path, ...]) -> None:
    """Add CSV files from rt.molit.go.kr, or folders of them. Overlapping files count each deal once."""
    from core.errors import InputError
    from core.files import decode
    from core.settings import Settings
    from housing.prices import csv_file
    from services.prices import store, table

    settings, failed = Settings.load(), False
    files = [f for path in paths for f in (sorted(path.glob("*.[cC][sS][vV]")) if path.is_dir() else [path])]
    if not files:
        raise InputError("폴더에 CSV 파일이 없습니다. rt.molit.go.kr에서 내려받은 파일을 지정해 주세요.")
    for file in files:
        try:
            if file.stat().st_size > _MAX_FILE_BYTES or file.suffix.lower() in (".xlsx", ".xls"):
                raise InputError("64MB 이하의 CSV만 읽습니다. 기간을 나누어 CSV로 내려받아 주세요.")
            deals = csv_file.read(decode(file.read_bytes()), file.name)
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
