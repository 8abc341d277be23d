"""Small clips, made with FFmpeg."""

import shlex
import subprocess
from pathlib import Path


def ffmpeg(arguments, *more) -> bytes:
    """Run FFmpeg with a string of arguments, split as a shell would, then any others. Returns its output."""
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", *shlex.split(arguments), *map(str, more)]
    done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout


def make_clip(path, seconds=2, size="320x180", rate=24, audio=True, *, copyable=False) -> Path:
    """An H.264 MP4 of a moving pattern and a tone, whatever the path's extension.

    Every rung of it is encoded, unless it is `copyable`: then its top rung is the source's own picture.
    """
    sound = f"-f lavfi -i sine=440:r=48000:d={seconds} -c:a aac -aac_coder fast -ac 2" if audio else ""
    picture = f"-pix_fmt yuv420p -crf 36 -g {2 * rate}" if copyable else "-pix_fmt yuv422p -crf 28"
    ffmpeg(
        f"-f lavfi -i testsrc2=s={size}:r={rate}:d={seconds} {sound} "
        f"-c:v libx264 -preset ultrafast {picture} -f mp4",
        path,
    )
    return Path(path)
