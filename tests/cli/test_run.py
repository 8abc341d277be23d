import re
import signal
import stat

import psutil
import pytest

from tests.support.clips import make_clip
from tests.support.rig import Rig, are_gone
from tests.support.waiting import free_port, is_listening, wait_for


@pytest.fixture
def rig(make_site):
    """With no configuration but a port and a folder."""
    return Rig(make_site("sqlite", REDIS_URL="", ONEREEL_ADMIN_PASSWORD=""))


def start(site):
    greetings = site.log.count("Onereel is running")
    process = site.start("run")
    wait_for(lambda: site.log.count(f"Onereel is running at {site.url}/admin") > greetings)
    return process


def family(process):
    return psutil.Process(process.pid).children(recursive=True)


def test_it_needs_no_configuration_and_restarts_what_dies(rig, tmp_path):
    site = rig.site
    run = start(site)
    [redis] = [child for child in family(run) if child.name() == "redis-server"]
    assert redis.net_connections("inet") == []
    assert stat.S_IMODE((site.data / "redis.sock").resolve().parent.stat().st_mode) == 0o700
    assert "already running" in site.cli("run", check=False, PORT=free_port()).stderr
    assert f"Cannot listen on 127.0.0.1 port {site.port}" in site.cli("run", check=False).stderr

    victims = [redis, *rig.processes("cli web"), *rig.processes("cli worker")]
    for process in victims:
        process.kill()
    assert len(victims) == 3
    wait_for(lambda: site.log.count("Starting it again") == 3)
    wait_for(lambda: is_listening(site.port))
    clip = make_clip(tmp_path / "clip.mp4", seconds=1, size="64x36")
    assert site.finished(site.upload(clip))["is_completed"]


def test_it_leaves_no_process_and_loses_no_work(rig, tmp_path):
    site = rig.site
    rig.slow()
    video_id = rig.add(make_clip(tmp_path / "clip.mp4", seconds=60, size="64x36", rate=2, audio=False))
    for ending, status in ((signal.SIGINT, 0), (signal.SIGKILL, -signal.SIGKILL)):
        earlier = rig.segments(video_id)
        run = start(site)
        wait_for(lambda earlier=earlier: len(rig.segments(video_id)) > len(earlier))
        processes = family(run)
        run.send_signal(ending)
        assert run.wait(20) == status
        assert are_gone(processes)
        assert rig.status(video_id) == "queued"

    rig.full_speed()
    start(site)
    rig.completes(video_id)
    [password] = re.findall(r"Admin password: (\S+)", site.log)
    signed_in = site.client().post("/login", data={"password": password}, headers={"Origin": site.url})
    assert signed_in.status_code == 303
