"""`onereel run`: the whole product on one machine, with no configuration."""

import fcntl
import logging
import os
import shutil
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import click

from cli.credentials import first_password
from cli.serve import require_ffmpeg
from cli.startup import open_site
from config import Settings
from tasks.worker.process_group import ProcessGroup
from web.commands import how_to_run

log = logging.getLogger(__name__)

RESTART_DELAY = 1  # Seconds between two starts of a process that keeps dying.
GRACE = 9


class Service:
    """A process that is started again whenever it dies."""

    def __init__(self, name: str, command: list[str], env: dict[str, str]) -> None:
        self.name, self._command, self._env = name, command, env
        self._start()

    def revive(self) -> None:
        status = self._child.process.poll()
        if status is not None and time.monotonic() - self._started_at > RESTART_DELAY:
            log.warning("The %s process ended with status %s. Starting it again.", self.name, status)
            self._child.stop()
            self._start()

    def close(self) -> None:
        self._child.stop(GRACE)

    def _start(self) -> None:
        self._child = ProcessGroup(self._command, last_signal=signal.SIGTERM, env=self._env)
        self._started_at = time.monotonic()


@click.command()
def run() -> None:
    """Run everything on this machine: web, worker and, unless REDIS_URL is set, Redis."""
    settings = open_site().settings
    require_ffmpeg()
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: signals.append(number))

    with ExitStack() as stack:
        _require_free_port(settings)
        env, running = dict(os.environ), []
        if not settings.redis_url:
            path = stack.enter_context(_private_socket(settings))
            env["REDIS_URL"] = f"unix://{path}"
            running.append(stack.enter_context(closing(Service("Redis", _redis_command(path), env))))
        for name in ("web", "worker"):
            command = [sys.executable, "-Pm", "cli", name]
            running.append(stack.enter_context(closing(Service(name, command, env))))

        has_greeted = False
        while not signals:
            for service in running:
                service.revive()
            if not has_greeted and _is_serving(settings):
                _greet(settings)
                has_greeted = True
            time.sleep(0.1)


@contextmanager
def _private_socket(settings: Settings) -> Iterator[Path]:
    """In a folder that only this user can enter. Not the data folder: a socket's path must be short."""
    with (settings.data_dir / "run.lock").open("w") as lock, _temporary_folder() as folder:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise click.ClickException(f"Onereel is already running on {settings.data_dir}.") from None
        path = Path(folder, "redis.sock")
        settings.redis_socket.unlink(missing_ok=True)
        settings.redis_socket.symlink_to(path)
        try:
            yield path
        finally:
            settings.redis_socket.unlink(missing_ok=True)


def _temporary_folder() -> tempfile.TemporaryDirectory[str]:
    try:
        return tempfile.TemporaryDirectory()
    except OSError:  # It is on a disk that is full. This one is in memory.
        return tempfile.TemporaryDirectory(dir="/dev/shm")


def _redis_command(path: Path) -> list[str]:
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program is None:
        raise click.ClickException("redis-server is not installed. Install Redis, or set REDIS_URL.")
    options = {"port": 0, "unixsocket": path, "dir": path.parent, "save": "", "logfile": os.devnull}
    return [program, *(word for name, value in options.items() for word in (f"--{name}", str(value)))]


def _require_free_port(settings: Settings) -> None:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        socket.create_server((settings.host, settings.port), family=family).close()
    except OSError as error:
        where = f"{settings.host} port {settings.port}"
        raise click.ClickException(f"Cannot listen on {where}: {error.strerror}. Set PORT or HOST.") from None


def _own_address(settings: Settings) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)


def _is_serving(settings: Settings) -> bool:
    try:
        socket.create_connection((_own_address(settings), settings.port), timeout=1).close()
    except OSError:
        return False
    return True


def _greet(settings: Settings) -> None:
    host = _own_address(settings)
    url = settings.public_url or f"http://{f'[{host}]' if ':' in host else host}:{settings.port}"
    lines = [f"Onereel is running at {url}/admin"]
    if password := first_password():
        lines.append(f"Admin password: {password}")
        lines.append(f"It is shown only this once. To set another, run {how_to_run('password')}.")
    with suppress(OSError):  # The log may be on a disk that is full.
        click.echo("".join(f"\n  {line}" for line in lines) + "\n")
