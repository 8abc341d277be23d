"""The `onereel` command. Each subcommand is imported only when it runs, so that all of them start quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

import click

from config import SettingError

COMMANDS = {
    "run": "cli.run:run",
    "web": "cli.serve:web",
    "worker": "cli.serve:worker",
    "encoder": "cli.serve:encoder",
    "token": "cli.credentials:token",
    "password": "cli.credentials:password",
    "upload": "cli.upload:upload",
    "doctor": "cli.doctor:doctor",
    "init-storage": "cli.init_storage:init_storage",
    "backup": "cli.backup.saving:backup",
    "restore": "cli.backup.loading:restore",
}


@contextmanager
def importing() -> Iterator[None]:
    """Modules stay until the process ends, so the collector need not search them now, later or at exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        with importing():
            return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SettingError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands)
@click.version_option(package_name="onereel")
def onereel() -> None:
    """Video hosting for one small server. Settings come from the environment."""
