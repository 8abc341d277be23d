"""`onereel upload --replace`, run in this process. Rows stand in for the worker's part."""

import json
import os
from functools import partial
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from cli.upload import upload, waiting
from tests.support.library import SRT, add_completed
from tests.support.tus import Tus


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


@pytest.fixture
def meanwhile(monkeypatch):
    """Takes what happens on the server while the command waits."""
    return lambda event: monkeypatch.setattr(waiting, "time", SimpleNamespace(sleep=lambda _: event()))


def swap(site, video_id):
    site.sql(
        "UPDATE videos SET previous_source_id = source_id, source_id = next_source_id, "
        "next_source_id = NULL, processing_status = 'completed' WHERE id = %s",
        video_id,
    )


def fail(site, video_id):
    site.sql(
        "UPDATE videos SET processing_status = 'failed', processing_error = 'Bad.' WHERE id = %s", video_id
    )


def test_a_wrong_id_is_told_before_the_file_is_read(replace, tmp_path):
    os.mkfifo(tmp_path / "unreadable.mp4")
    assert replace("wrong", "unreadable.mp4")["errors"] == ["There is no such video."]


def test_captions_wait_for_the_file_that_they_are_timed_to(web, replace, meanwhile, tmp_path):
    video_id, _ = add_completed(web)
    web.api.put(f"/api/videos/{video_id}/captions/en", content=SRT).raise_for_status()
    (tmp_path / "new.en.srt").write_text(SRT.replace("Hello", "New"))
    for ending, word in ((fail, "Hello"), (swap, "New")):
        meanwhile(partial(ending, web, video_id))
        report = replace(video_id, "new.mp4", "--replace-captions")
        assert web.api.get(f"/media/{video_id}/captions/en.vtt").text.split()[-1] == word
    assert web.sql("SELECT source_id FROM captions WHERE video_id = %s", video_id) == [(report["source_id"],)]


def test_a_wait_does_not_take_a_later_replacements_ending_for_its_own(web, replace, meanwhile):
    video_id, _ = add_completed(web)
    meanwhile(lambda: (Tus(web).create(0, replaces=video_id), fail(web, video_id)))
    report = replace(video_id, "new.mp4", "--wait")
    assert report["status"] == "failed" and "a later one took its place" in report["errors"][0]


def test_the_file_that_plays_supersedes_a_replacement_and_spares_the_previous_one(web, replace):
    video_id, _ = add_completed(web)
    api, source_id = f"/api/videos/{video_id}", replace(video_id, "good.mp4")["source_id"]
    swap(web, video_id)
    for begin in (
        lambda: (replace(video_id, "bad.mp4"), fail(web, video_id)),
        lambda: web.api.post(f"{api}/sources/{video_id}/restore").raise_for_status(),
    ):
        begin()
        report, video = replace(video_id, "good.mp4"), web.api.get(api).json()
        assert (report["action"], report["source_id"], report["status"]) == (
            "skipped",
            source_id,
            "completed",
        )
        assert (video["next_source"], video["previous_source"]["id"]) == (None, video_id)
