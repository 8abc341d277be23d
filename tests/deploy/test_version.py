"""The version that a build finds, in each kind of copy of the project."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.version import Version

FILES = ("pyproject.toml", "README.md", "LICENSE", ".gitattributes", ".git_archival.txt")
LAST_FIXED = Version("0.1.0")


def git(folder, *arguments):
    settings = ["-c", "user.name=Tests", "-c", "user.email=tests@example.com"]
    environment = {"GIT_CONFIG_GLOBAL": "/dev/null"}
    subprocess.run([shutil.which("git"), *settings, *arguments], cwd=folder, env=environment, check=True)


def version(folder, env=None):
    command = [sys.executable, "-m", "hatchling", "version"]
    return Version(subprocess.check_output(command, cwd=folder, env=env, text=True))


def archived(repository, name):
    git(repository, "archive", "--output", f"../{name}.zip", "HEAD")
    shutil.unpack_archive(repository.parent / f"{name}.zip", folder := repository.parent / name)
    return folder


@pytest.fixture
def repository(tmp_path):
    git(tmp_path, "init", "repository")
    for name in FILES:
        shutil.copy(Path(__file__).parents[2] / name, tmp_path / "repository")
    git(folder := tmp_path / "repository", "add", ".")
    git(folder, "commit", "-m", "First")
    return folder


def test_it_rises_with_each_commit_and_follows_a_tag(repository):
    first = version(repository)
    git(repository, "commit", "--allow-empty", "-m", "Second")
    second = version(repository)
    git(repository, "tag", "v0.1.1")
    assert LAST_FIXED < Version(first.public) < Version(second.public) < Version("0.1.1")
    assert version(repository) == version(archived(repository, "tagged")) == Version("0.1.1")


def test_a_copy_with_no_history_still_has_one(repository, tmp_path):
    git(tmp_path, "clone", "--depth=1", repository.as_uri(), "shallow")
    assert version(tmp_path / "shallow") > LAST_FIXED
    assert version(archived(repository, "untagged")) > LAST_FIXED
    shutil.rmtree(repository / ".git")
    assert version(repository, env={"PATH": str(tmp_path)}) > LAST_FIXED  # As in the Dockerfile, with no git.
