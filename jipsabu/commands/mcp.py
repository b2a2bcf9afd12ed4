"""`jipsabu mcp`."""

import click


@click.command()
def command() -> None:
    """Serve the tools over MCP on standard input and output."""
    from core import logs
    from core.settings import Settings
    from graph import build_graph
    from jipsabu.mcp_server import serve_stdio

    settings = Settings.load()
    logs.configure(settings)
    serve_stdio(build_graph(settings))
