import json
import os

import httpx
import pytest

from cli.upload import server as asking
from cli.upload.original import Changed, Original
from cli.upload.sending import Sender
from cli.upload.server import Failure, Server, Unreachable
from tests.support.clips import as_srt, make_clip
from tests.support.node import https_proxy
from tests.support.released import released
from tests.support.tus import MIB, Tus, noise
from tests.support.waiting import free_port

CUE = "1\n00:00:00,100 --> 00:00:00,900\nHello\n"


@pytest.fixture(scope="module")
def tus(make_module_site, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    site = make_module_site("sqlite", XDG_CACHE_HOME=cache, ONEREEL_UPLOAD_SLOTS=1, ONEREEL_RUNGS=144)
    site.start("web")
    return Tus(site)


@pytest.fixture
def sender(tus, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    sender = Sender(Server(tus.api, print))
    sender.chunk = MIB
    return sender


def upload(tus, *arguments, **env):
    """The exit code and the reports."""
    env = {"ONEREEL_URL": tus.site.url, "ONEREEL_TOKEN": tus.site.token, **env}
    result = tus.site.invoke("upload", "--json", *arguments, check=False, **env)
    return result.returncode, json.loads(result.stdout)


def send(sender, path, show=lambda done: None, visibility=b"unlisted"):
    with path.open("rb") as file:
        return sender.send(Original(file), {"import_key": os.fsencode(path), "visibility": visibility}, show)


def stop_at_two_chunks(done):
    if done == 2 * MIB:
        raise KeyboardInterrupt


def test_a_folder_is_imported_once_and_only_the_same_content_is_skipped(tus, tmp_path):
    (talk := tmp_path / "talk.mp4").write_bytes(noise(2 * MIB, seed=1))
    (tmp_path / "talk.en.srt").write_text(CUE)
    code, [first] = upload(tus, tmp_path, "--visibility", "private")
    assert (code, first["action"], first["visibility"], first["captions"]) == (
        0,
        "uploaded",
        "private",
        ["en"],
    )
    assert first["watch_url"] == f"{tus.site.url}/watch/{first['video_id']}"
    assert tus.original(first["video_id"]) == talk.read_bytes()

    # The first moves and gains captions. In its place, one that differs by a byte and has its name and time.
    data, times = bytearray(talk.read_bytes()), talk.stat()
    (tmp_path / "moved.mp4").write_bytes(data)
    (tmp_path / "moved.de.srt").write_text(CUE)
    data[MIB + 5] ^= 1
    talk.write_bytes(data)
    os.utime(talk, ns=(times.st_atime_ns, times.st_mtime_ns))
    code, [moved, changed] = upload(tus, tmp_path)
    assert (code, moved["action"], changed["action"]) == (0, "skipped", "uploaded")
    assert (moved["video_id"], moved["visibility"]) == (first["video_id"], "private")
    languages = tus.site.sql(
        "SELECT language FROM captions WHERE video_id = %s ORDER BY 1", first["video_id"]
    )
    assert languages == [("de",), ("en",)]
    assert tus.original(changed["video_id"]) == data


def test_edited_captions_are_kept_however_the_language_is_spelt(tus, tmp_path):
    (tmp_path / "rede.mp4").write_text("rede")
    (tmp_path / "rede.srt").write_text(CUE)
    _, [report] = upload(tus, tmp_path, "--language", "DEU")
    tus.site.sql("UPDATE captions SET vtt = 'edited' WHERE video_id = %s", report["video_id"])
    _, [again] = upload(tus, tmp_path, "--language", "DEU")
    assert tus.api.get(f"/media/{report['video_id']}/captions/de.vtt").text.startswith("edited")
    assert report["captions"] == again["captions"] == ["de"]


def test_copies_of_a_video_do_not_overwrite_each_others_captions(tus, tmp_path):
    for name in ("first", "second"):
        (tmp_path / f"{name}.mp4").write_text("the same bytes")
        (tmp_path / f"{name}.en.srt").write_text(f"{CUE.strip()} {name}")
    _, [first, second] = upload(tus, tmp_path)
    assert (first["captions"], second["captions"]) == (["en"], [])
    assert tus.api.get(f"/media/{second['video_id']}/captions/en.vtt").text.endswith("first\n")


def test_a_folder_that_the_last_release_imported_follows_its_corrected_captions(make_site, tmp_path):
    def captions():
        rows = site.sql("SELECT language, vtt FROM captions ORDER BY language")
        return [vtt.split()[-1] for _, vtt in rows]

    site = make_site("sqlite", XDG_CACHE_HOME=tmp_path / ".cache")
    (week := tmp_path / "Week 1").mkdir()
    (week / "talk.mp4").write_text("talk")
    for language in ("de", "en"):
        (week / f"talk.{language}.srt").write_text(CUE)
    with released(site):
        site.start("web")
        site.cli("upload", tmp_path, ONEREEL_URL=site.url, ONEREEL_TOKEN=site.token)
        site.api.put(
            f"/api/videos/{site.sql('SELECT id FROM videos')[0][0]}/captions/de", content=CUE + "Hallo"
        )
    site.start("web")
    (week / "walk.mp4").write_text("walk")
    result = site.invoke("upload", tmp_path)
    assert "talk.de.srt" in result.stderr and "--replace-captions" in result.stderr
    assert site.sql("SELECT title FROM videos ORDER BY created_at") == [("talk",), ("Week 1 / walk",)]

    for language in ("de", "en"):
        (week / f"talk.{language}.srt").write_text(CUE + "Corrected")
    upload(Tus(site), tmp_path)
    assert captions() == ["Hallo", "Corrected"]
    upload(Tus(site), tmp_path, "--replace-captions")
    assert captions() == ["Corrected", "Corrected"]


def test_a_remembered_digest_is_not_used_for_a_changed_file(sender, tmp_path):
    def key():
        with path.open("rb") as file:
            original, reads = Original(file), []
            original.is_settled = True
            return original.import_key(reads.append), bool(reads)

    (path := tmp_path / "talk.mp4").write_text("one")
    (first, _), times = key(), path.stat()
    assert key() == (first, False)
    while path.stat().st_ctime_ns == times.st_ctime_ns:
        path.write_text("two")
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert key()[0] != first


def test_on_the_servers_machine_it_needs_no_address_or_token(tus, tmp_path):
    (file := tmp_path / "local [red].mp4").write_text("local")
    tus.api.get("/api/videos")
    tokens = tus.site.sql("SELECT id FROM tokens")
    link, path = tus.site.cli("upload", file).stdout.rstrip("\n").split("\t")
    assert (tus.original(link.removeprefix(f"{tus.site.url}/watch/")), path) == (b"local", str(file))
    assert tus.site.sql("SELECT id FROM tokens") == tokens


@pytest.mark.parametrize(("visibility", "resumes"), [(b"unlisted", True), (b"private", False)])
def test_an_interrupted_upload_resumes_unless_it_was_to_be_seen_by_others(
    tus, sender, tmp_path, visibility, resumes
):
    (path := tmp_path / "long.mp4").write_bytes(data := noise(3 * MIB))
    with pytest.raises(KeyboardInterrupt):
        send(sender, path, stop_at_two_chunks)
    shown = []
    video_id = send(sender, path, shown.append, visibility)
    assert (shown[0] >= MIB) == resumes
    assert tus.original(video_id) == data
    assert tus.site.sql("SELECT visibility FROM videos WHERE id = %s", video_id) == [(visibility.decode(),)]


def test_an_upload_that_the_admin_cancels_is_not_begun_again(tus, sender, tmp_path):
    def cancel(done):
        if done == MIB:
            for each in tus.api.get("/api/uploads").json()["uploads"]:
                tus.api.delete(f"/api/uploads/{each['id']}")

    (path := tmp_path / "unwanted.mp4").write_bytes(noise(3 * MIB))
    with pytest.raises(Failure, match=r"cancelled|no such upload"):
        send(sender, path, cancel)
    assert not tus.site.sql("SELECT id FROM uploads WHERE state = 'receiving'")


def test_a_file_that_grows_meanwhile_is_not_passed_off_as_whole(tus, sender, tmp_path):
    (path := tmp_path / "recording.mp4").write_bytes(noise(3 * MIB))
    with pytest.raises(Changed):
        send(sender, path, lambda done: done and os.truncate(path, 4 * MIB))
    assert not tus.site.sql("SELECT id FROM videos WHERE import_key = %s", str(path))
    assert not tus.site.sql("SELECT id FROM uploads WHERE state = 'receiving'")


def test_it_waits_for_a_slot_as_long_as_it_is_told_to(tus, sender, tmp_path, monkeypatch):
    (path := tmp_path / "patient.mp4").write_text("patient")
    occupant, waits = tus.create(1), []

    def sleep(seconds):
        waits.append(seconds)
        if len(waits) == 3:
            tus.delete(occupant)

    monkeypatch.setattr(asking, "GIVE_UP_SECONDS", 1)
    monkeypatch.setattr(asking.time, "sleep", sleep)
    assert tus.original(send(sender, path)) == b"patient"
    assert waits == [5, 5, 5]


def test_it_gives_up_on_a_server_that_stays_away(monkeypatch):
    monkeypatch.setattr(asking.time, "sleep", lambda seconds: None)
    http = httpx.Client(base_url=f"http://127.0.0.1:{free_port()}", trust_env=False, verify=False)
    with http, pytest.raises(Unreachable, match="Run this again"):
        Server(http, print).json("GET", "/api/videos")


def test_it_goes_on_through_a_restart(make_site, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    site = make_site("sqlite")
    running = [site.start("web")]
    sender = Sender(Server(site.api, say=lambda _: len(site.processes) == 1 and site.start("web")))
    sender.chunk = MIB
    (path := tmp_path / "long.mp4").write_bytes(data := noise(4 * MIB))
    video_id = send(sender, path, lambda done: done == 2 * MIB and running and running.pop().kill())
    assert (len(site.processes), Tus(site).original(video_id)) == (2, data)


def test_it_finds_a_chunk_size_that_a_proxy_allows(tus, tmp_path):
    (file := tmp_path / "proxied.mp4").write_bytes(data := noise(5 * MIB, seed=2))
    with https_proxy(tus.site, cap=MIB) as (url, pem):
        code, [report] = upload(tus, file, ONEREEL_URL=url, SSL_CERT_FILE=pem)
    assert (code, tus.original(report["video_id"])) == (0, data)
    assert report["watch_url"].startswith(f"{url}/watch/")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--token", "wrong"], "refused the token"),
        (["--url", "video.example", "--token", "any"], "must start with"),
        (["--url", "https://video.example"], "Give --token"),
    ],
)
def test_a_wrong_address_or_token_is_named(tus, options, cause):
    result = tus.site.invoke("upload", __file__, *options, check=False)
    assert result.returncode and cause in result.stderr


def test_waiting_reports_each_ending_and_fails_if_any_did(make_site, tmp_path):
    site = make_site("sqlite", XDG_CACHE_HOME=tmp_path / ".cache", ONEREEL_RUNGS=144)
    site.start("web")
    site.start("worker")
    (tmp_path / "a empty.mp4").touch()
    make_clip(tmp_path / "b good.mp4", seconds=1, size="64x36")
    make_clip(tmp_path / "c bad captions.mp4", seconds=0.5, size="64x36")
    (tmp_path / "c bad captions.en.srt").write_text("No times here.")
    code, [empty, good, captioned] = upload(Tus(site), tmp_path, "--wait")
    assert (code, empty["status"], good["status"], good["errors"]) == (1, "failed", "completed", [])
    assert "empty" in empty["errors"][0]
    assert (captioned["status"], "en.srt" in captioned["errors"][0]) == ("completed", True)


def test_a_drones_log_beside_its_video_is_not_taken_for_captions(tus, tmp_path):
    (tmp_path / "DJI_0001.MP4").write_bytes(noise(1000, seed=9))
    log = as_srt(f"[iso: 100] [latitude: 12.34567{n}] [longitude: 45.678000]" for n in range(3))
    (tmp_path / "DJI_0001.SRT").write_text(log, newline="\r\n")
    code, [report] = upload(tus, tmp_path)
    assert (code, report["captions"]) == (0, [])
    assert tus.api.get(f"/api/videos/{report['video_id']}").json()["captions"] == []
