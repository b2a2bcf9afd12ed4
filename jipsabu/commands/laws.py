"""`jipsabu laws`: load the statutes and judgments, and say what is loaded."""

import json
from functools import partial
from pathlib import Path
from typing import Any

import click


@click.group()
def command() -> None:
    """Load statutes and judgments."""


@command.command()
@click.option(
    "--from",
    "folder",
    type=click.Path(path_type=Path),
    help="A folder of statutes, judgments or official-API JSON. Without it, the official API "
    "if JIPSABU_LAW_API_KEY is set, else the public mirror.",
)
@click.option("--mirror", is_flag=True, help="Use the public mirror even when the key is set.")
def sync(folder: Path | None, mirror: bool) -> None:
    """Add statutes and judgments to the local store. What it already holds is kept.

    A download exits with 1 if a listed statute was not found.
    """
    from core.settings import Settings
    from ingest import guides, laws

    settings, progress = Settings.load(), partial(click.echo, err=True)
    if settings.law_api_key and folder is None and not mirror:
        from services.law_api import syncing

        synced = syncing.sync(settings, progress)
    else:
        synced = laws.sync(settings, folder, progress)
    _report(guides.law_status(settings) | synced)
    if folder is None and synced["missing"]:
        raise SystemExit(1)


@command.command()
@click.option("--json", "as_json", is_flag=True, help="Print the status as JSON.")
def status(as_json: bool) -> None:
    """Say what is stored, and which guides cite an article that has changed."""
    from core.settings import Settings
    from ingest import guides

    found = guides.law_status(Settings.load())
    if as_json:
        click.echo(json.dumps(found, ensure_ascii=False))
    else:
        _report(found)


def _report(found: dict[str, Any]) -> None:
    click.echo(
        f"법령 {found['laws']:,}건(조문 {found['articles']:,}개), 판례 {found['cases']:,}건, "
        f"법령해석례 {found['interpretations']:,}건이 저장되어 있습니다."
    )
    if found["damaged"]:
        click.echo("법령 저장 파일이 손상되었습니다. `jipsabu laws sync`로 다시 만들어 주세요.")
    elif not found["synced"]:
        click.echo("법령 원문은 `jipsabu laws sync`로 내려받을 수 있습니다.")
    for line in found.get("skipped", []):
        click.echo(f"건너뜀: {line}")
    if missing := found["missing"]:
        more = f" 외 {len(missing) - 5}건" if len(missing) > 5 else ""
        click.echo(
            f"받지 못한 법령: {', '.join(missing[:5])}{more}. "
            "`jipsabu laws sync --from 폴더`로 넣을 수 있습니다."
        )
    for law, effective in found["future"].items():
        click.echo(
            f"시행 전: {law}은(는) {effective}부터 시행되는 조문만 있어, 인용할 때 그 사실을 알립니다."
        )
    for guide, articles in found["changed_guides"].items():
        click.echo(f"안내 점검 필요: {guide} (바뀐 조문: {', '.join(articles)})")
