"""What the product offers today, in the form of `released.toml`."""

import click

from jipsabu import build_graph
from jipsabu.cli import cli
from jipsabu.mcp_server import _listing
from jipsabu.web.app import create_app


def _commands(command, name):
    yield name, sorted(flag for p in command.params if isinstance(p, click.Option) for flag in p.opts)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from _commands(command.get_command(context, child), f"{name} {child}")


def offered():
    graph = build_graph()
    names = type(graph.settings).model_fields
    return {
        "commands": dict(_commands(cli, "jipsabu")),
        "routes": {path: sorted(methods) for path, methods in create_app(graph).openapi()["paths"].items()},
        "mcp": {t.name: sorted(t.input_schema.get("properties", {})) for t in _listing(graph.settings)},
        "python": {
            "answer": sorted(graph.invoke({"question": "안녕하세요"})["answer"]),
            "settings": sorted(names),
        },
    }
