"""Options that several commands share."""

import json

import click

user = click.option("--user", default="local", show_default=True, help="Whose sessions and memory to use.")
session = click.option("--session", help="Begin or continue the session with this id.")
profile = click.option(
    "--profile", default="counsellor", show_default=True, help="counsellor, analyst, support or your own."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def echo_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2))
