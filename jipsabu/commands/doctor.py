"""`jipsabu doctor`."""

import click

from jipsabu import options


@click.command()
@click.option(
    "--try-model", is_flag=True, help="Make two small calls to the model, and say what it supports."
)
@options.as_json
def command(try_model: bool, as_json: bool) -> None:
    """Say what is configured and what is missing. Exits with 1 if something is broken."""
    from core.settings import Settings
    from jipsabu.doctor import examine

    findings = examine(Settings.load(), try_model=try_model)
    if as_json:
        options.echo_json([vars(finding) for finding in findings])
    else:
        for finding in findings:
            mark = "오류" if finding.broken else "정상" if finding.ok else "참고"
            click.echo(f"[{mark}] {finding.name}: {finding.detail}")
    if any(finding.broken for finding in findings):
        raise SystemExit(1)
