import itertools
import os
import shutil

import pytest

from tests.support import streams
from tests.support.clips import ffmpeg


@pytest.fixture
def make(tmp_path):
    """Make a file with FFmpeg. Like an upload, it has no extension."""
    numbers = itertools.count()

    def make(arguments, container="mp4"):
        path = tmp_path / f"source{next(numbers)}"
        ffmpeg(f"{arguments} -f {container}", path)
        return path

    return make


@pytest.fixture
def join(make):
    """Files end to end, as `cat` joins them."""

    def join(container, *parts):
        paths = [make(arguments, container) for arguments in parts]
        paths[0].write_bytes(b"".join(path.read_bytes() for path in paths))
        return paths[0]

    return join


@pytest.fixture
def publish(tmp_path):
    return lambda source, **options: streams.publish(source, tmp_path / "stream", **options)


@pytest.fixture
def wrap_ffmpeg(tmp_path, monkeypatch):
    """Put a script on PATH that runs some shell before it becomes the real FFmpeg."""

    def wrap(shell):
        script = tmp_path / "bin" / "ffmpeg"
        script.parent.mkdir()
        script.write_text(f'#!/bin/sh\n{shell}\nexec {shutil.which("ffmpeg")} "$@"\n')
        script.chmod(0o755)
        monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")

    return wrap
