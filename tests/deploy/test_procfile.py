import os
import subprocess
from pathlib import Path

import psutil

from tests.support.clips import make_clip
from tests.support.operating import frames_played
from tests.support.rig import are_gone
from tests.support.site import ONEREEL
from tests.support.waiting import is_listening, wait_for

PROCFILE = Path(__file__).parents[2] / "Procfile"


def test_the_procfile_runs_under_honcho(make_site, tmp_path):
    site = make_site(PATH=f"{ONEREEL.parent}{os.pathsep}{os.environ['PATH']}")
    command = [ONEREEL.with_name("honcho"), "--procfile", PROCFILE, "--app-root", site.folder, "start"]
    with (site.folder / "log").open("wb") as log:
        honcho = subprocess.Popen(command, env=site.environ(), stdout=log, stderr=log)
    site.processes.append(honcho)
    wait_for(lambda: is_listening(site.port) or honcho.poll() is not None)

    status = site.finished(site.upload(make_clip(tmp_path / "clip.mp4", seconds=1, size="256x144")))
    assert frames_played(site.url + status["manifest_url"]) == 24
    children = psutil.Process(honcho.pid).children(recursive=True)
    [web] = [child for child in children if child.cmdline()[-2:] == [str(ONEREEL), "web"]]
    listening = [socket.laddr for socket in web.net_connections() if socket.status == psutil.CONN_LISTEN]
    assert listening == [("0.0.0.0", site.port)]  # A container's proxy comes from outside its loopback.

    honcho.terminate()
    honcho.wait(30)
    assert are_gone(children)
