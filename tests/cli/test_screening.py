"""Telemetry that an earlier release published as captions is withdrawn."""

from tests.support.clips import as_srt, subtitled_clip
from tests.support.released import released

DRONE = [f"F/2.8, SS 500, ISO 100, GPS (12.345{n}, 45.6780, 19), H 30.1m" for n in range(4)]
TRAVEL = [f"Day {n}: my GPS says 12.5 km to Oslo." for n in range(4)]


def captions(site, video_id):
    """What a stranger is offered, by language."""
    master = site.api.get(f"/media/{video_id}/master.m3u8").text
    listed = site.api.get(f"/api/videos/{video_id}").json()["captions"]
    assert master.count("TYPE=SUBTITLES") == len(listed)
    texts = {each["language"]: site.api.get(each["url"]).raise_for_status().text for each in listed}
    return {language: text.partition("\n\n")[2] for language, text in texts.items()}  # The cues.


def test_only_embedded_telemetry_is_withdrawn_and_it_never_returns(make_site, tmp_path):
    upgraded, restored = make_site("postgres"), make_site("sqlite")
    with released(upgraded) as site:
        site.start("web")
        site.start("worker")
        video_id = site.upload(subtitled_clip(tmp_path / "flight.mp4", "mov_text", DRONE, TRAVEL))
        site.finished(video_id)
        site.api.put(f"/api/videos/{video_id}/captions/en", content=as_srt(DRONE)).raise_for_status()
        before = captions(site, video_id)
        assert "45.6780" in before.pop("und")
        site.cli("backup", tmp_path / "backup.tar")
    restored.invoke("restore", tmp_path / "backup.tar")
    assert before.keys() == {"und-x-2", "en"}

    for site in (restored, upgraded):
        site.start("web")
        assert captions(site, video_id) == before
        assert site.api.get(f"/media/{video_id}/captions/und.vtt").status_code == 404
        (warning,) = site.status(video_id)["warnings"]
        assert "machine data" in warning

    upgraded.sql("UPDATE videos SET processing_status = 'queued'")
    upgraded.start("worker")
    assert upgraded.finished(video_id)["warnings"] == [warning]
    assert captions(upgraded, video_id) == before
