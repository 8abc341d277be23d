import os
import re
import subprocess
from pathlib import Path

from PIL import Image

from tests.support.clips import ffmpeg, make_clip
from tests.support.library import SRT
from web.api import OPERATIONS

MANUAL = (Path(__file__).parents[3] / "docs/api.md").read_text()


def test_the_manual_lists_exactly_the_routes():
    rows = re.findall(r"((?:`[A-Z]+`,\s)*`[A-Z]+) (/api/\S+)`", MANUAL)
    listed = {(method, path) for methods, path in rows for method in re.findall(r"\w+", methods)}
    assert listed == {(each.method.upper(), re.sub(r"{\w+_id}", "{id}", each.path)) for each in OPERATIONS}


def test_the_examples_run_and_their_private_video_plays_by_a_signed_link(make_site, tmp_path):
    site = make_site("sqlite")
    site.start("worker")
    site.start("web")
    clip = make_clip(tmp_path / "clip.mp4", seconds=2, size="64x36")
    (tmp_path / "clip.srt").write_text(SRT)
    Image.new("RGB", (16, 9)).save(tmp_path / "poster.png")

    script = "\n".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL))
    env = {"PATH": os.environ["PATH"], "ONEREEL": site.url, "TOKEN": site.token}
    run = subprocess.run(["bash", "-euc", script], cwd=tmp_path, env=env, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stdout + run.stderr
    assert b'"total":1' in run.stdout and (tmp_path / "original.mp4").read_bytes() == clip.read_bytes()

    (listed,) = site.api.get("/api/videos").json()["videos"]
    video = site.api.get(f"/api/videos/{listed['id']}").json()
    assert (video["title"], video["visibility"], video["has_custom_poster"]) == ("My clip", "private", True)
    (attempt,) = video["attempts"]
    assert attempt["outcome"] == "completed" and attempt["timings"]["transcoding"] > 0

    signed = re.search(r'"manifest_url":"(http[^"]+)"', run.stdout.decode())[1]
    frames = ffmpeg(f"-i {signed} -map 0:v:0 -s 2x2 -pix_fmt gray -fps_mode passthrough -f rawvideo -")
    assert len(frames) == 48 * 4
