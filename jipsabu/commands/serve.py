"""`jipsabu serve`."""

import click


@click.command()
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Beyond loopback needs an operator token."
)
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one."
)
def command(host: str, port: int) -> None:
    """Serve the page, REST and MCP."""
    from core.settings import Settings
    from jipsabu.web.serving import serve

    serve(
        Settings.load(),
        host,
        port,
        lambda url: click.echo(f"집사부가 {url} 에서 기다리고 있습니다. (끝내기: Ctrl+C)"),
    )
