"""Playing a video through the web app."""

import re
from functools import cache
from tempfile import NamedTemporaryFile
from urllib.parse import urljoin

from tests.support.clips import ffmpeg


def play(site, video_id):
    """Fetch and decode every rendition. Returns each rung's number of frames, and the segments' URLs."""

    def get(url):
        return site.api.get(url).raise_for_status()

    master, frames, segments = f"/media/{video_id}/master.m3u8", [], []
    for name in sorted(set(re.findall(r'[^"\s]+/index\.m3u8', get(master).text))):
        playlist = urljoin(master, name)
        urls = [urljoin(playlist, each) for each in re.findall(r'[^"\s]+\.m(?:p4|4s)', get(playlist).text)]
        frames.append(_decode(b"".join(get(url).content for url in urls)))
        segments += urls
    return [count for count in frames if count is not None], segments


def download(site, video_id):
    """Allow that, and decode the file. Returns its number of frames."""
    site.api.patch(f"/api/videos/{video_id}", json={"downloadable": True}).raise_for_status()
    response = site.api.get(f"/media/{video_id}/video.mp4")
    return _decode(response.content) if response.is_success else 0


@cache
def _decode(rendition):
    """Its number of frames: None for sound, and 0 if it is damaged."""
    with NamedTemporaryFile() as file:
        file.write(rendition)
        file.flush()
        try:
            report = ffmpeg(f"-xerror -i {file.name} -fps_mode passthrough -f framecrc -")
        except AssertionError:
            return 0
    return report.count(b"\n0,") if b"#media_type 0: video" in report else None
