import shutil

import pytest

from media.ffmpeg.capabilities import check_ffmpeg


def test_the_installed_ffmpeg_will_do():
    assert check_ffmpeg() == []


def test_missing_programs_are_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert [problem.split()[0] for problem in check_ffmpeg()] == ["ffmpeg", "ffprobe"]


@pytest.mark.parametrize(
    ("edit", "problem"),
    [
        ("s/version [^ ]*/version 4.4.2/", "older than 5.1"),
        ("/ libx264/d", "libx264"),
        ("/lut3d/d", "tone-map"),
    ],
)
def test_each_lack_comes_with_its_remedy(wrap_ffmpeg, edit, problem):
    wrap_ffmpeg(f"""{shutil.which("ffmpeg")} "$@" | sed '{edit}'; exit""")
    (found,) = check_ffmpeg()
    assert problem in found
    assert "apt install" in found
