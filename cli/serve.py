"""The two processes of the Procfile."""

import click

from cli.main import importing
from cli.startup import open_site
from config import SettingError, Settings
from media.ffmpeg.capabilities import check_ffmpeg


@click.command()
def web() -> None:
    """Serve uploads, pages, the API and media."""
    settings = _open_with_redis()
    with importing():
        from app import app
        from web.server.serving import serve

    serve(app, settings.host, settings.port)


@click.command()
def worker() -> None:
    """Process the queue, one video at a time."""
    with importing():
        from tasks.worker.supervisor import supervise

    _open_with_redis()
    require_ffmpeg()
    supervise()


def require_ffmpeg() -> None:
    """Without it, every video in the queue would fail."""
    if problems := check_ffmpeg():
        raise click.ClickException(" ".join(problems))


def _open_with_redis() -> Settings:
    settings = open_site().settings
    if not settings.redis_url:
        raise SettingError(
            "REDIS_URL must be set for `web` and `worker`. `onereel run` starts its own Redis."
        )
    return settings
