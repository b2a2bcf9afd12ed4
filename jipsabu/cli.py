"""The `jipsabu` command. Subcommand `x` is `command` in `jipsabu/commands/x.py`."""

import errno
import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from core.errors import JipsabuError
from jipsabu import commands

_NO_MEMORY = "메모리가 부족합니다. 메모리 제한(ulimit -v)을 늘리거나 다른 프로그램을 닫아 주세요."


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"jipsabu.commands.{cmd_name}").command
        command.name = cmd_name
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except JipsabuError as error:
            raise click.ClickException(str(error)) from error
        except MemoryError:
            raise click.ClickException(_NO_MEMORY) from None
        except ImportError as error:
            if "failed to map segment" not in str(error):
                raise
            raise click.ClickException(_NO_MEMORY) from None
        except OSError as error:
            if error.errno == errno.ENOMEM:
                raise click.ClickException(_NO_MEMORY) from None
            if error.errno != errno.ENOSPC:
                raise
            raise click.ClickException(
                "디스크가 가득 찼습니다. 공간을 확보한 뒤 다시 시도해 주세요."
            ) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="jipsabu")
def cli() -> None:
    """집사부: a Korean housing counsellor whose articles and figures are checked by code."""


def main() -> None:
    # A pipe on Windows would otherwise get the ANSI code page.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    cli(prog_name="jipsabu")
