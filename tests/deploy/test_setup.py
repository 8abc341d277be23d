"""scripts/setup on a machine that lacks things: a copy of it, with a PATH of the test's making."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def setup(tmp_path):
    for folder in ("scripts", "bin"):
        (tmp_path / folder).mkdir()
    script = shutil.copy(Path(__file__).parents[2] / "scripts/setup", tmp_path / "scripts")
    for tool in ("dirname", "grep", "seq"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))

    def setup(programs):
        """`programs` are shell scripts by name. Returns what setup says as it gives up."""
        for name, body in {"id": "echo 1000", "python3": "exit 1", **programs}.items():
            (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / "bin" / name).chmod(0o755)
        result = subprocess.run([script], env={"PATH": tmp_path / "bin"}, capture_output=True, text=True)
        assert result.returncode == 1
        assert not (tmp_path / ".venv").exists()
        return result.stderr

    return setup


PYTHON = {"python3.12": f'exec "{sys.executable}" "$@"'}


def test_it_says_when_python_is_too_old(setup):
    assert "needs Python 3.11 or newer" in setup({})


def test_without_a_package_manager_it_names_only_what_is_missing(setup):
    assert "Missing: Redis." in setup(PYTHON | {"ffmpeg": "", "ffprobe": ""})


@pytest.mark.parametrize("sudo", [{}, {"sudo": "exit 1"}])
def test_a_user_who_cannot_install_gets_the_command(setup, sudo):
    assert setup(PYTHON | {"apt-get": ""} | sudo).endswith("apt-get install ffmpeg redis-server\n")


def test_it_says_what_it_will_install_before_it_does(setup):
    said = setup(PYTHON | {"brew": 'echo "brew was told: $*"; exit 1'})
    assert said.splitlines() == [
        "setup: Missing: FFmpeg, Redis. Installing with: brew install ffmpeg redis",
        "brew was told: install ffmpeg redis",
    ]
