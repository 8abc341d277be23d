"""The two processes of the Procfile, and the encoder that may help them."""

import os

import click

from cli.main import importing
from cli.startup import open_site, opening
from config import SettingError, Settings
from media.ffmpeg.capabilities import check_ffmpeg
from runtime.logs import start_logging
from runtime.services import services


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


@click.command()
def encoder() -> None:
    """Make spans for a worker on another machine. It needs the worker's Redis and storage."""
    with importing():
        from tasks.encoders.consumer import TurnedAway, this_encoder

    start_logging()
    os.environ.pop("DATABASE_URL", None)  # It may be given the worker's, and must not even make its folder.
    with opening():
        if not services().settings.redis_url:
            raise SettingError("REDIS_URL must name the worker's Redis.")
        require_ffmpeg()
        process = this_encoder()
    try:
        process.run()
    except TurnedAway as refusal:
        raise click.ClickException(f"This encoder was turned away. {refusal}") from None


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
