"""Small clips, made with FFmpeg."""

import shlex
import subprocess
from pathlib import Path

from imageio_ffmpeg import get_ffmpeg_exe


def ffmpeg(arguments, *more) -> bytes:
    """Run FFmpeg with a string of arguments, split as a shell would, then any others. Returns its output."""
    return run_ffmpeg("-v", "error", "-filter_threads", 1, *shlex.split(arguments), *more).stdout


def run_ffmpeg(*words):
    """The static build, which starts quickly."""
    command = [get_ffmpeg_exe(), "-nostdin", "-y", *map(str, words)]
    done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done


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


def as_srt(cues) -> str:
    """A second for each text."""
    return "".join(
        f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{cue}\n\n" for n, cue in enumerate(cues)
    )


def subtitled_clip(path, codec, *tracks) -> Path:
    """Four silent seconds, with a subtitle track for each list of texts."""
    inputs = []
    for number, cues in enumerate(tracks):
        (file := Path(f"{path}.track{number}")).write_text(as_srt(cues))
        inputs.append(f"-f srt -i {file}")
    maps = " ".join(f"-map {number}" for number in range(len(tracks) + 1))
    ffmpeg(f"-f lavfi -i color=s=64x36:r=10:d=4 {' '.join(inputs)} {maps} -c:v libx264 -c:s {codec}", path)
    return Path(path)
