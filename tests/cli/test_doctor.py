import re
import shutil

from tests.support.operating import add_video, store, stored_files
from tests.support.waiting import free_port


def examine(site, **env):
    """The exit status, and each subject's findings with the lines under them."""
    result = site.invoke("doctor", check=False, **env)
    findings = {}
    for finding in re.split(r"\n(?=\S)", result.stdout.strip()):
        findings.setdefault(finding.split()[1], []).append(finding)
    return result.returncode, findings


def test_it_names_each_missing_and_unknown_file_and_removes_none(make_site):
    site = make_site("sqlite")
    site.invoke("token")
    site.sql("UPDATE queue_state SET lease_until = 1e12")
    streams = {name: add_video(site, name) for name in ("whole", "no-original", "no-segment", "no-init")}
    add_video(site, "encoding", status="transcoding")
    site.sql("INSERT INTO discards VALUES ('videos/deleted/', 'deleted')")
    for key in ("videos/deleted/original", "incoming/half", "videos/stray/1/144p/0.m4s", "notes.txt"):
        store(site, key, b"12345")
    status, findings = examine(site)
    assert status == 0
    assert re.findall(r"(\S+) \(5 bytes\)", *findings["Files"]) == ["notes.txt", "videos/stray/1/"]

    (site.stored("no-original") / "original").unlink()
    (site.stored("no-segment") / streams["no-segment"] / "144p/1.m4s").unlink()
    (site.stored("no-init") / streams["no-init"] / "144p/init.mp4").unlink()
    site.sql("UPDATE videos SET custom_poster = 'posters/1.jpg' WHERE id = 'encoding'")
    before = stored_files(site)
    status, findings = examine(site)
    named = [sorted(line.strip() for line in finding.splitlines()[1:-1]) for finding in findings["Files"]]
    assert (status, named[:3]) == (1, [["no-original"], ["no-init", "no-segment"], ["encoding"]])
    assert stored_files(site) == before


def test_each_broken_part_fails_with_a_remedy(make_site):
    site = make_site("sqlite")
    site.invoke("token")
    shutil.rmtree(site.data / "storage")
    (site.data / "storage").write_text("A file where the folder belongs.")
    status, findings = examine(
        site,
        PATH=site.folder,
        REDIS_URL=f"redis://:secret@127.0.0.1:{free_port()}",
        ONEREEL_DISK_RESERVE=10**18,
    )
    assert status == 1
    remedies = {
        "FFmpeg": "install ffmpeg",
        "Redis": "REDIS_URL",
        "Storage": "ONEREEL_DATA_DIR",
        "Disk": "Delete videos",
        "Worker": "onereel worker",
    }
    for subject, remedy in remedies.items():
        [finding] = findings[subject]
        assert finding.startswith("FAIL")
        assert remedy in finding
        assert "secret" not in finding


def test_a_held_queue_fails_with_its_reason(make_site):
    site = make_site()
    site.invoke("token")
    site.sql("UPDATE queue_state SET lease_until = 1e12, hold_reason = 'Storage is away.'")
    status, findings = examine(site)
    assert status == 1
    assert "Storage is away." in findings["Worker"][0]
