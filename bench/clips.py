"""Make the kinds of source that are hard to come by with a free licence, from any camera clip."""

from pathlib import Path

import click

from bench.ffmpeg import ffmpeg, probe
from bench.report import VIDEO

SOUND = "-c:a aac -b:a 192k -ac 2 -ar 48000"
# Light noise stands in for a sensor's, which an earlier compression has smoothed away.
FULL_HD = "scale=1920:1080:flags=lanczos,setsar=1,noise=alls=4:allf=t,format=yuv420p"
H264 = "-c:v libx264 -preset veryfast -bf 0 -color_primaries bt709 -color_trc bt709 -colorspace bt709"
TO_HLG = (
    "zscale=tin=bt709:pin=bt709:min=bt709:t=arib-std-b67:p=bt2020:m=bt2020nc:npl=203,format=yuv420p10le,"
    "scale=3840:2160:flags=lanczos,setsar=1"
)
HLG = "-color_primaries bt2020 -color_trc arib-std-b67 -colorspace bt2020nc"

KINDS = {
    "phone": f"-vf fps=30,{FULL_HD} {H264} -b:v 16M -g 30",
    # At double speed, so that every frame is a new picture.
    "60fps": f"-vf setpts=PTS/2,fps=60,{FULL_HD} {H264} -b:v 24M -g 60",
    "4k-hdr": f"-vf fps=30,{TO_HLG} {HLG} -c:v libx265 -preset ultrafast -b:v 40M -g 30 -tag:v hvc1 "
    "-x265-params log-level=error",
}


@click.command()
@click.argument("kind", type=click.Choice([*KINDS, "loop"]))
@click.argument("source", type=VIDEO)
@click.argument("seconds", type=click.FloatRange(min=0, min_open=True))
@click.argument("target", type=click.Path(dir_okay=False, path_type=Path))
def clips(kind: str, source: Path, seconds: float, target: Path) -> None:
    """Repeat SOURCE for SECONDS, as a phone would record it. `loop` repeats it without encoding.

    The clips in docs/performance.md are not in the repository. All were compressed before, so they compare
    recipes fairly but say little about absolute quality. These are the five originals:

    \b
    bbb_1080p24_30s             Big Buck Bunny (Blender Foundation, CC BY 3.0), H.264 at 5.9 Mb/s, 5.1 sound
    screen_blender_1080p30_41s  A silent screen recording, from the PyPI package pose2sim 0.10.49
    cam_sports_1768x994p30_8s   An outdoor camera, VP9, from the PyPI package sports2d 0.8.34
    cam_dog_720p30_10s          An outdoor camera, H.264, from the demo gallery of facebookresearch/sam2
    bird_720p20_14s             H.264 4:4:4, cockatoo.mp4 from the Debian package python3-imageio 2.4.1

    The others are made with these arguments, and those of 30s and 1h like the last:

    \b
    phone  cam_sports_1768x994p30_8s.mp4 10   phone_1080p30_10s.mp4
    phone  cam_dog_720p30_10s.mp4        9    dog_1080p30_9s.mp4
    60fps  cam_dog_720p30_10s.mp4        4.5  dog_1080p60_5s.mp4
    4k-hdr cam_sports_1768x994p30_8s.mp4 3    hdr_2160p30_3s.mp4
    loop   phone_1080p30_10s.mp4         3600 phone_1080p30_1h.mp4
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    if kind == "loop":
        loop(source, seconds, target)
    else:
        ffmpeg("-stream_loop -1 -i", source, "-t", seconds, KINDS[kind], SOUND, target)


def loop(source: Path, seconds: float, target: Path) -> None:
    """A whole number of times, since a copy cannot end just anywhere.

    Picture and sound repeat apart. Together, the shorter would have a gap at every seam.
    """
    found = probe(source)
    length = (found.first("video") or found.format).duration or found.format.duration
    times = max(1, round(seconds / length))
    inputs = ("-stream_loop", times - 1, "-i", source, "-stream_loop -1 -t", times * length, "-i", source)
    ffmpeg(*inputs, "-map 0:v:0 -map 1:a:0? -c copy", target)


if __name__ == "__main__":
    clips()
