import functools
import itertools
import os
import shutil

import pytest

from tests.support import streams
from tests.support.clips import ffmpeg


@pytest.fixture(autouse=True)
def cores(request, monkeypatch):
    """One by default: passing such small frames between threads costs more than coding them."""
    monkeypatch.setattr("media.ffmpeg.machine.cores", lambda: getattr(request.module, "CORES", 1))


@pytest.fixture(scope="session")
def shared_clip(tmp_path_factory):
    """A file that FFmpeg makes once for all who ask with the same arguments. It is not to be changed."""

    @functools.cache
    def shared_clip(arguments, container="mp4"):
        path = tmp_path_factory.mktemp("clip") / "clip"
        ffmpeg(f"{arguments} -aac_coder fast -threads 1 -f {container}", path)
        return path

    return shared_clip


@pytest.fixture
def make(tmp_path, shared_clip):
    """A test's own copy. Like an upload, it has no extension."""
    paths = (tmp_path / f"source{number}" for number in itertools.count())
    return lambda *recipe: shutil.copyfile(shared_clip(*recipe), next(paths))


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
