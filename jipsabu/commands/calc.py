"""`jipsabu calc`: one calculator, with no conversation."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from core.evidence import ToolResult
    from tools.base import Tool

_OFFERED = ("calc_*", "calc_severance", "draft_letter")


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("name", required=False)
@click.argument("facts", nargs=-1, type=click.UNPROCESSED)
@click.option("--json", "as_json", is_flag=True, help="Print the calculation as JSON.")
@click.option(
    "--save",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the calendar file or the letter into this folder.",
)
def command(name: str | None, facts: tuple[str, ...], as_json: bool, save: Path | None) -> None:
    """Run a calculator, or draft a letter.

    Without NAME, list the calculators. Without FACTS, list the arguments of one. Each fact is
    KEY=VALUE or --KEY VALUE. Amounts are won, or carry a unit. `rules` checks the rule tables.

    \b
    jipsabu calc brokerage deposit=1000만 monthly_rent=50만
    jipsabu calc renewal lease_end=2027-02-28 --save .
    """
    from core.errors import InputError
    from core.settings import Settings
    from tools import registry

    tools = {
        tool.name.removeprefix("calc_").removeprefix("draft_"): tool for tool in registry.expand(_OFFERED)
    }
    if name is None:
        for short, listed in tools.items():
            click.echo(f"{short:16} {listed.description}")
        return
    if name == "rules":
        _check_rules()
        return
    tool = tools.get(name.replace("-", "_").removeprefix("calc_"))
    if tool is None:
        raise InputError(f"There is no calculator named {name!r}. Choose from: {', '.join(tools)}.")
    if not facts:
        _show_arguments(tool)
        return

    from jipsabu import build_graph

    result = registry.invoke(tool, _arguments(facts, tool), build_graph(Settings.load()).turn())
    if not result.ok:
        raise InputError(result.summary)
    if result.missing:
        needs = (result.carry.pending or {}).get("needs")
        raise InputError(f"{result.missing} ({needs}=…)")
    _show(result, as_json)
    if save:
        _save(result, save)


def _arguments(facts: tuple[str, ...], tool: "Tool") -> dict[str, str]:
    arguments: dict[str, str] = {}
    rest = list(facts)
    while rest:
        word = rest.pop(0)
        key, equals, value = word.partition("=")
        key = key.removeprefix("--").replace("-", "_")
        if key not in tool.args.model_fields or not (equals or word.startswith("--")):
            raise click.UsageError(
                f"Give facts as KEY=VALUE, not {word!r}. Keys: {', '.join(tool.args.model_fields)}."
            )
        if not equals:
            value = rest.pop(0) if rest and not rest[0].startswith("--") and "=" not in rest[0] else "true"
        arguments[key] = value
    return arguments


def _show_arguments(tool: "Tool") -> None:
    click.echo(tool.description)
    for key, field in tool.args.model_json_schema()["properties"].items():
        kind = "|".join(field.get("enum", [field["type"]]))
        click.echo(f"  {key}={kind}  {field.get('description', '')}".rstrip())


def _show(result: "ToolResult", as_json: bool) -> None:
    from reasoners.embedded.worksheets import sections

    if as_json:
        shown = result.calculations[0] if result.calculations else result.downloads[0]
        click.echo(json.dumps(shown.model_dump(mode="json"), ensure_ascii=False, indent=2))
        return
    click.echo(sections([result.data["lines"]]).replace("**", ""))
    for note in filter(None, [*(evidence.warning for evidence in result.evidence), *result.notices]):
        click.echo(f"\n※ {note}")


def _save(result: "ToolResult", folder: Path) -> None:
    from jipsabu.downloads import render

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for download in result.downloads:
            (folder / download.name).write_bytes(render(download)[0])
            click.echo(f"Saved {folder / download.name}", err=True)
    except OSError as error:
        raise click.ClickException(
            f"Cannot write to {folder}: {error.strerror}. Choose another folder."
        ) from error


def _check_rules() -> None:
    from core.errors import SetupError
    from core.settings import Settings
    from housing import rules
    from housing.rules.rows import TABLES

    settings = Settings.load()
    book, today = rules.load(settings.home), settings.now().date()
    for table, kind in TABLES.items():
        row = book.on(kind, today)
        click.echo(
            f"{table:18} from {row.start}  checked {row.checked}  {row.caution(today) or row.confidence}"
        )
    if problems := book.problems():
        raise SetupError("These added rows are not used. Correct them:\n" + "\n".join(problems))
