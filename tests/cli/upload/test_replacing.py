"""`onereel upload --replace`, run in this process. Rows stand in for the worker's part."""

import json
import os

import pytest
from click.testing import CliRunner

from cli.upload import upload


@pytest.fixture
def replace(web, tmp_path):
    def replace(video_id, name, *options):
        """Gives the report."""
        if not (path := tmp_path / name).exists():
            path.write_text(name)
        env = {"ONEREEL_URL": web.url, "ONEREEL_TOKEN": web.token, "XDG_CACHE_HOME": str(tmp_path)}
        result = CliRunner().invoke(upload, ["--json", "--replace", video_id, str(path), *options], env=env)
        [report] = json.loads(result.stdout)
        assert result.exit_code == bool(report["errors"])
        return report

    return replace


def test_a_wrong_id_is_told_before_the_file_is_read(replace, tmp_path):
    os.mkfifo(tmp_path / "unreadable.mp4")
    assert replace("wrong", "unreadable.mp4")["errors"] == ["There is no such video."]
